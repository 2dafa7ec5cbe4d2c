"""No shifted position and no faulty sensor changes what a city, a neighbourhood or a listing is said to breathe."""

import shutil

import pytest

from airdata_platform_tests.airbnb.files import listing, snapshot, square
from airdata_platform_tests.driver import REAL, Airdata, needs_real_files
from airdata_platform_tests.sensors.files import DAY, file, wobbling, write

EARLIER = "2023-05-20"
CENTRES = {"Milan": (45.464, 9.19), "Stuttgart": (48.778, 9.18), "Madrid": (40.417, -3.704), "Paris": (48.857, 2.352)}
DEAD_FAN = ["0.1;0.1", "0.2;0.1", "0.2;0.2", "0.1;0.2"] * 144


def sensors_in(city, first_id, readings, day=DAY, north=0):
    """A sensor for each of `readings`, in a row to the east of the centre. Each has its own id as its location's."""
    latitude, longitude = CENTRES[city]
    files = {}
    for number, values in enumerate(readings):
        position = f"{latitude + north:.3f};{longitude + 0.002 * number:.3f}"
        files |= file(first_id + number, values, day=day, at=position, location=first_id + number)
    return files


@pytest.fixture(scope="module")
def cities(tmp_path_factory):
    """Five cities on one day, and a listing at Stuttgart's faulty sensor."""
    root = tmp_path_factory.mktemp("figures")
    files = (
        sensors_in("Milan", 41, [wobbling(40, 24), DEAD_FAN])
        | sensors_in("Stuttgart", 1, [wobbling(900, 600), *[wobbling(30, 21)] * 6])
        | sensors_in("Madrid", 11, [wobbling(2 * level, level) for level in (200, 300, 400)])
        | sensors_in("Paris", 21, [wobbling(900, 600), wobbling(30, 21)])
        | file(31, wobbling(40, 20, 20), location=31)
        | file(32, wobbling(20, 10, 10), location=31)
        | file(33, wobbling(8, 4, 20), location=33)
        | file(34, DEAD_FAN, location=33)
    )
    airdata = Airdata(root / "home")
    airdata("load", "sensors", "--from", write(root / "air", files))
    listings = [listing(1, neighbourhood_cleansed="Centre", latitude=48.778, longitude=9.18)]
    folder = snapshot(root / DAY, listings=listings, boundaries=[square("Centre", 9.17, 48.77, 0.03)])
    airdata("load", "airbnb", "stuttgart", "--from", folder)
    return airdata


def city_day(airdata, city, day=DAY):
    [row] = airdata.ask("city-pm", city=city, start=day, end=day)
    return row["pm2_5"], row["pm2_5_over_who"], row["left_out"], row["why_null"]


def test_a_dead_sensor_does_not_halve_its_city(cities):
    assert city_day(cities, "Milan") == (24, True, "42 (dead)", None)


def test_one_sensor_at_600_among_six_at_21_is_left_out_and_named(cities):
    assert city_day(cities, "Stuttgart") == (21, True, "1 (too_high)", None)
    rows = cities.ask("sensors-left-out", city="Stuttgart")
    assert [(row["sensor_id"], row["pollutant"], row["own_mean"], row["city_median"]) for row in rows] == [
        ("1", "pm10", 900, 30),
        ("1", "pm2_5", 600, 21),
    ]


def test_it_reaches_no_listing_neighbourhood_or_year_but_keeps_its_hours(cities):
    assert cities.rows("select pm2_5, sensors from listing_air") == [(21, 5)]
    assert cities.rows("select pm2_5, sensors from neighbourhood_air") == [(21, 6)]
    assert cities.value("select pm2_5_of_days_held from city_annual where city = 'Stuttgart'") == 21
    assert cities.rows("select count(*), avg(pm2_5) from fact_concentration where sensor_id = 1") == [(24, 600)]


def test_the_verdicts_of_health_are_those_of_the_flags(cities):
    rows = {int(row["sensor_id"]): row for row in cities.ask("sensor-health", start=DAY)}
    assert [(rows[sensor]["verdict"], rows[sensor]["reason"]) for sensor in (1, 2, 21, 42)] == [
        ("faulty", "PM2.5 is far too high on 1 of 1 days"),
        ("cannot judge", "too few days to compare: 1 of the 7 needed"),
        ("cannot judge", "PM2.5 differs from its only neighbour, and nothing shows which is right"),
        ("faulty", "PM2.5 is dead on 1 of 1 days"),
    ]
    assert (rows[1]["pm2_5_ratio"], rows[1]["pm10_ratio"], rows[1]["coverage"]) == (28.57, 30, 1)


def test_a_peak_across_a_city_stays(cities):
    assert city_day(cities, "Madrid") == (300, True, None, None)


def test_two_sensors_that_contradict_each_other_give_no_value(cities):
    assert city_day(cities, "Paris") == (None, None, "21 and 22", "no sound sensor is left")


def test_two_sensors_at_one_location_make_one_hour_unless_one_is_dead(cities):
    sql = "select location_id, pm2_5, pm2_5_hours from location_daily join dim_location using (location_key)"
    assert cities.rows(f"{sql} where city = 'Aberdeen' and local_date = '{DAY}' order by 1") == [
        (31, (10 * 15 + 10 * 20) / 20, 20),
        (33, 4, 20),
    ]


def test_an_earlier_day_at_a_shifted_position_joins_the_same_locations_until_it_is_withdrawn(cities, tmp_path):
    before = cities.tables(["air"])
    earlier = sensors_in("Stuttgart", 1, [wobbling(30, 21)] * 3, day=EARLIER, north=0.001)
    cities("load", "sensors", "--from", write(tmp_path / "earlier", earlier))
    located = "from location_daily join dim_location using (location_key) where location_id = 2"
    assert cities.rows(f"select latitude, count(pm2_5) {located} group by location_key, latitude") == [(48.779, 2)]
    nearest = "select count(distinct location_id) from listing_sensor join dim_location using (location_key)"
    assert cities.value(nearest) == 5
    assert city_day(cities, "Stuttgart") == (21, True, "1 (too_high)", None)
    assert [row["month"] for row in cities.ask("sensor-health", sensor=2)] == ["2023-05-01", "2023-06-01"]

    cities("withdraw", "sensors", EARLIER)
    assert cities.tables(["air"]) == before


@needs_real_files
def test_real_files(airdata, tmp_path):
    """Aberdeen's days hold 25 positions, a real move, its cleanest day, and one sensor's PM10 at 209."""
    shutil.copytree(REAL / "cases" / "dead-fan" / "input", tmp_path / "files")
    for day in ("2019-03-06", "2019-05-07", "2019-05-13", "2019-05-22", "2019-05-28"):
        shutil.copytree(REAL / "aberdeen" / "sensors" / day, tmp_path / "files" / day)
    shutil.copytree(REAL / "sensors" / "2017-10-08", tmp_path / "files" / "2017-10-08")
    airdata("load", "sensors", "--from", tmp_path / "files")

    assert airdata.value("select count(*) from landing.int_positions where latitude > 57") == 25
    assert airdata.rows("select count(*), count(distinct location_id) from dim_location where latitude > 57") == [
        (17, 17)
    ]
    assert city_day(airdata, "Milan", "2024-05-14") == (24, True, "42 (dead)", None)
    assert airdata.rows("select sensor_id, local_date::varchar, pollutant from sensor_flag where sensor_id != 42") == [
        (17079, "2019-03-06", "pm10")
    ]
