"""The publishers' own files, read in place."""

import csv
import statistics

import pandas as pd
import pytest

from airdata_platform.errors import AirdataError
from airdata_platform.reading.stations.lists import read_list
from airdata_platform.reading.streams import on_disk
from airdata_platform.sources.monitors.loaded import loaded_monitors
from airdata_platform_tests.driver import REAL, needs_real_files
from airdata_platform_tests.monitors.files import AT, PLAIN, load, staged, values

pytestmark = needs_real_files
EEA, NETWORKS, CASES = REAL / "monitors" / "eea", REAL / "networks", REAL / "cases"


def hours(airdata, monitor="road"):
    return pd.DataFrame(staged(airdata, monitor)["hours"]).rename(columns=lambda name: name.removesuffix("_ugm3"))


def count_and_mean(airdata, monitor, quantity):
    numbers = values(airdata, monitor, quantity).values()
    return len(numbers), round(statistics.mean(numbers), 2) if numbers else None


def test_uk_airs_aberdeen_in_2016(airdata):
    load(airdata, REAL / "monitors" / "uk-air" / "ABD_2016.csv", at="57.157360,-2.094278")
    fine = values(airdata, "aberdeen")
    assert staged(airdata, "aberdeen")["loads"][0]["rows_kept"] == 8784
    assert (len(fine), round(statistics.mean(fine.values()), 3), min(fine.values())) == (8338, 5.372, -4)
    assert (min(fine), max(fine)) == ("2016-01-01 00", "2016-12-31 23")


@pytest.mark.parametrize("path", sorted((REAL / "aberdeen" / "monitors").glob("*.csv")), ids=lambda path: path.stem)
def test_aberdeens_plain_files_keep_every_value(airdata, path):
    load(airdata, path, **PLAIN | {"hours": "ending"})
    hours, rows = staged(airdata)["hours"], list(csv.DictReader(path.read_text().splitlines(), delimiter=";"))
    assert str(hours[0]["hour_utc"]) == "2017-10-01 00:00:00"
    for column, heading in (("pm2_5_ugm3", "PM2.5"), ("pm10_ugm3", "PM10")):
        assert [hour[column] for hour in hours] == [float(row[heading]) if row.get(heading) else None for row in rows]


def test_the_eeas_files_load_or_say_why_not(airdata):
    with pytest.raises(AirdataError, match=r"^SPO_NO0110A_5_2064\.parquet does not say where the monitor stands"):
        load(airdata, EEA)
    luxembourg = values(airdata, "lu0101a", "pm10")
    assert (len(luxembourg), min(luxembourg.values()), luxembourg["2013-01-01 00"]) == (81_996, 0, 82)
    assert staged(airdata, "lu0101a")["sites"][0]["city"] == "Luxembourg"

    search = load(airdata, EEA, at=AT)
    assert [offer.partition for offer in search.offers] == ["no0110a"]
    assert len(values(airdata, "no0110a", "pm10")) == 98
    reasons = ["Valletta.csv has no heading", "101.parquet has only daily", "1572.parquet has only daily"]
    assert all(reason in line for reason, line in zip(reasons, search.left_out[-3:], strict=True))


def test_the_eeas_list_of_stations():
    stations = read_list("list", on_disk(EEA / "MT_metadata.csv.zip"))
    assert stations["MT/SPO-MT00005_06001_100"] == ("MT00005", "Msida Station", (35.8958, 14.4899), None)
    assert "MT/SPO-MT00003_05012_100" not in stations


@pytest.mark.parametrize(("site", "mean", "over_200"), [("wellington-road", 39.36, 0), ("errol-place", 20.39, 1)])
def test_aberdeens_no2_in_2018_comes_with_its_unit(airdata, site, mean, over_200):
    path = REAL / "aberdeen" / "monitors" / f"aberdeen-{site}.csv"
    load(airdata, path, **PLAIN | {"hours": "ending"})
    assert not values(airdata, size="no2")
    load(airdata, path, units=["no2=ug/m3"])
    rows = hours(airdata)
    rows = rows[[day.year == 2018 for day in rows["local_date"]]]
    assert round(rows["no2"].mean(), 2) == mean
    assert (rows["no2"] > 200).sum() == over_200


def test_marylebone_in_openairs_layout(airdata):
    load(airdata, NETWORKS / "marylebone.csv.gz", **PLAIN | {"at": "51.5225,-0.1546"}, units=["no2=ppb", "o3=ppb"])
    rows = hours(airdata)
    year = rows[rows["hour_utc"].dt.year == 2003]
    by_day = year.groupby(year["hour_utc"].dt.date)
    days = by_day["pm10"].mean()[by_day["pm10"].count() >= 18]
    assert (round(year["pm10"].mean(), 2), (days > 50).sum()) == (37.01, 59)
    assert (round(year["no2"].mean(), 2), (year["no2"] > 200).sum()) == (107.03, 464)
    windy = rows[rows["wind_speed_ms"] > 0]
    by_sector = windy.groupby((windy["wind_direction_deg"] + 22.5) % 360 // 45)["no2"].mean().round(1)
    assert (by_sector[5], by_sector[0]) == (112.2, 63.9)


def test_openaqs_export_needs_no_option(airdata):
    load(airdata, NETWORKS / "openaq" / "monitors")
    assert staged(airdata, "openaq-7570")["sites"][0]["name"] == "Toronto Downtown"
    assert count_and_mean(airdata, "openaq-7570", "pm2_5") == (774, 11.86)


def test_airnow_techs_valid_hours(airdata):
    load(airdata, NETWORKS / "epa" / "airnowtech_example_reference_data.csv.gz", at="35.8894,-78.8747")
    counts = hours(airdata, "airnow-370630099").count()
    assert (counts["pm2_5"], counts["no2"], counts["o3"]) == (730, 704, 685)


def test_rivms_monitors_and_weather_stations(airdata):
    options = {"timezone": "UTC", "hours": "ending", "stations": str(NETWORKS / "rivm" / "stations.csv")}
    for name in ("luchtmeetnet", "knmi"):
        load(airdata, NETWORKS / "rivm" / f"Voorbeeld_{name}.csv.gz", units=["no2=ug/m3"], **options)
    assert len(loaded_monitors(airdata.home.lake)) == 13 + 6
    assert count_and_mean(airdata, "nl49007", "no2") == (498, 24.95)
    assert len(values(airdata, "240", "wind_speed")) == 360


def test_purpleairs_day_of_smoke(airdata):
    load(airdata, NETWORKS / "purpleair" / "sensor-87173", at="42.73,-73.69")
    rows = hours(airdata, "purpleair-87173")
    assert round(rows[rows["local_date"].astype(str) == "2023-06-07"]["pm2_5"].mean(), 1) == 98.2


@pytest.mark.parametrize("publisher", ["airnow", "eea-old", "epa", "london-air", "openaq"])
def test_a_row_per_quantity(airdata, publisher):
    load(airdata, CASES / "monitor-long-format" / f"{publisher}.csv", **PLAIN)
    assert count_and_mean(airdata, "road", "pm2_5") == (48, 15)


def test_a_running_mean_is_refused_as_one(airdata):
    with pytest.raises(AirdataError, match="this PM10 is a running mean"):
        load(airdata, CASES / "monitor-running-mean-message" / "station.csv", **PLAIN)


def test_the_data_selectors_sites_stay_apart(airdata):
    load(airdata, CASES / "uk-air-selector-same-file-name" / "first", at="56.47,-2.96")
    load(airdata, CASES / "uk-air-selector-same-file-name" / "second")
    assert count_and_mean(airdata, "made-up-road", "pm10") == (47, 14.89)
    assert count_and_mean(airdata, "invented-park", "pm10") == (47, 54.89)
