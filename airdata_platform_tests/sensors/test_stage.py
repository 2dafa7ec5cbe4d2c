import gzip
import random
from collections import defaultdict
from datetime import date, datetime

import pytest

from airdata_platform.sources.sensors.gazetteer import city_names, place_at
from airdata_platform_tests.sensors.files import STUTTGART, file, stage, wobbling, write


@pytest.fixture
def staged(airdata, tmp_path):
    return lambda files: stage(airdata, write(tmp_path / "in", files))


def pick(rows, *names):
    return [tuple(row[name] for name in names) if len(names) > 1 else row[names[0]] for row in rows]


def edited(files, change):
    return {name: change(data) for name, data in files.items()}


def test_p1_is_pm10_and_an_unknown_type_loads_by_its_columns(staged):
    found = staged(file(1, ["1;30;20"], kind="next_pm-2", columns="P0;P1;P2"))
    assert pick(found["concentration"], "pm10", "pm2_5", "pm1") == [(30, 20, 1)]
    assert pick(found["sightings"], "sensor_type") == ["NEXT_PM-2"]


def test_a_value_that_is_not_valid_is_null_and_the_rest_of_its_row_stays(staged):
    found = staged(file(1, ["10;nan", "1999.90;999.90", "-1;4", "unavailable;0,8", "20;"]))
    names = ("pm10", "pm2_5", "readings", "pm10_readings", "pm10_saturated", "pm2_5_saturated")
    assert pick(found["concentration"], *names) == [(15, 2.4, 5, 2, 1, 1)]
    assert pick(found["loads"], "values_nulled") == [1]


def test_an_impossible_temperature_voids_its_row_and_frost_does_not(staged):
    found = staged(file(1, ["63039.44;-143.18;100", "101325;-12.5;80", "9;-13.5;101"], kind="bme280"))
    assert pick(found["climate"], "temperature_c", "humidity_pct", "pressure_hpa") == [(-13, 80, 1013.25)]


def test_repeats_count_once_and_a_row_cut_short_is_rejected(staged):
    def spoil(data):
        header, first, second = data.splitlines(keepends=True)
        return header + second + first + second + first.replace(b"06-01", b"06-02") + b"1;SDS011;5;"

    found = staged(edited(file(1, ["10;1", "20;2"]), spoil))
    assert pick(found["concentration"], "pm10", "readings") == [(15, 2)]
    assert pick(found["loads"], "rows_read", "rows_kept", "rows_duplicate", "rows_rejected") == [(5, 2, 1, 2)]
    assert pick(found["rejects"], "line") == [5, 6]


def test_times_with_an_offset_are_utc(staged):
    found = staged(edited(file(1, ["10;1"]), lambda data: data.replace(b"T00:00:00", b"T03:59:59.999999+02:00")))
    assert pick(found["concentration"], "hour_utc", "time_id") == [(datetime(2023, 6, 1, 1), 2023060101)]


def test_a_location_is_taken_per_row(staged):
    moved = edited(file(1, ["10;1", "30;3"]), lambda data: data.replace(b"57.150;-2.108", STUTTGART.encode(), 1))
    found = staged(moved | file(2, ["1;1"], at=";", location=6) | file(3, ["1;1"], at="0.000;0.000", location=6))
    assert len(found["concentration"]) == 4
    assert pick(found["locations"], "location_id", "city", "state", "timezone", "geocoded_by") == [
        (5, "Stuttgart", "Baden-Wurttemberg", "Europe/Berlin", "offline"),
        (5, "Aberdeen", "Scotland", "Europe/London", "offline"),
        (6, None, None, None, "none"),
    ]


def test_the_local_date_follows_summer_time(staged):
    found = staged(file(1, wobbling(9, 5), at=STUTTGART))
    assert pick(found["concentration"], "local_date") == [date(2023, 6, 1)] * 22 + [date(2023, 6, 2)] * 2


def test_an_hour_is_complete_with_three_quarters_of_its_readings(staged):
    values = wobbling(9, 5, 3)
    values[24:30], values[48:55] = [None] * 6, [None] * 7
    assert pick(staged(file(1, values))["concentration"], "readings", "is_complete") == [
        (24, True),
        (18, True),
        (17, False),
    ]


def test_stuck_humidity_is_not_used_and_does_not_touch_the_pm(staged):
    sound = [f"15;{80 + step}" for step in (-1, 1) * 12]
    found = staged(
        file(1, wobbling(20, 10, 1))
        | file(2, ["15;99.90", "15;1.0"] * 12, kind="dht22")
        | file(3, sound, kind="dht22")
        | file(4, ["7;3"] * 24, location=6)
        | file(5, sound, kind="dht22", location=6, suffix="_indoor.csv")
    )
    assert pick(found["climate"], "humidity_pct_stuck", "is_indoor") == [(True, False), (False, False), (False, True)]
    assert pick(found["concentration"], "humidity_pct", "pm10_stuck") == [(80, False), (None, True)]


def test_a_corrupt_file_is_set_aside_and_other_kinds_are_counted(staged):
    found = staged(
        file(1, ["10;1"])
        | edited(file(2, wobbling(9, 5), suffix=".csv.gz"), lambda data: data[:-50])
        | edited(file(3, []), lambda _: b"<html>Bad gateway</html>")
        | file(4, ["50", "51"], kind="laerm", columns="noise_LAeq")
        | file(5, ["3;3"], kind="ppd42ns", columns="P1;P2")
        | file(6, [])
        | edited(file(7, [], suffix=".csv.gz"), lambda _: gzip.compress(b"\n" * (80 << 20)))
    )
    assert sorted(pick(found["concentration"], "sensor_id", "is_comparable")) == [(1, True), (5, False)]
    reasons = " ".join(pick(found["rejects"], "reason"))
    assert "cut short" in reasons and "web page" in reasons and "the limit" in reasons
    assert sum(pick(found["loads"], "rows_skipped")) == 2


def test_both_suffixes_are_one_file_and_a_shorter_version_removes_nothing(airdata, tmp_path):
    stage(airdata, write(tmp_path / "a", file(1, ["10;1", "20;2"])))
    assert len(stage(airdata, write(tmp_path / "b", file(1, ["10;1", "20;2"], suffix=".csv.gz")))["loads"]) == 1
    assert pick(stage(airdata, write(tmp_path / "c", file(1, ["40;1"])))["concentration"], "pm10") == [30]


def test_means_equal_a_plain_calculation_when_some_files_are_untidy(staged):
    chance, files, wanted = random.Random(5), {}, defaultdict(list)
    for sensor in range(1, 60):
        values = [round(chance.uniform(0, 90), 2) for _ in range(chance.randrange(1, 80))]
        [(name, data)] = file(sensor, [f"{value};1" for value in values]).items()
        header, *rows = data.splitlines(keepends=True)
        rows = chance.sample(rows + rows[:2], len(rows + rows[:2])) + chance.choice([[], [], [b"\n"], [b"x;y\n"]])
        files[name] = (header + b"".join(rows)).replace(b"\n", chance.choice([b"\n", b"\r\n"]))
        for number, value in enumerate(values):
            wanted[sensor, number // 24].append(value)
    found = {(row["sensor_id"], row["hour_utc"].hour): row["pm10"] for row in staged(files)["concentration"]}
    assert found == pytest.approx({key: sum(values) / len(values) for key, values in wanted.items()})


@pytest.mark.parametrize(
    ("point", "named"),
    [
        ((52.481, 13.435), ("Berlin", "DE")),
        ((57.196, -2.17), ("Aberdeen", "GB")),
        ((48.573, 7.79), ("Strasbourg", "FR")),
        ((21.03, 105.85), ("Hanoi", "VN")),
        ((42.66, 21.17), ("Pristina", "XK")),
        ((30, -40), (None, None)),
    ],
)
def test_places_offline(point, named):
    assert (place_at(*point).city, place_at(*point).country_code) == named


@pytest.mark.parametrize(
    ("typed", "name"), [("aberdeen", "Aberdeen"), ("München", "Munich"), ("Cologne", "Köln"), ("koln", "Köln")]
)
def test_a_city_is_found_by_its_other_names(typed, name):
    assert city_names(typed) == [name]
