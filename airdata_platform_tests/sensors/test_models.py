import shutil
from datetime import date

import dagster as dg
import pytest

from airdata_platform.defs.instance import open_instance
from airdata_platform_tests.airbnb.files import listing, snapshot, square
from airdata_platform_tests.driver import Airdata
from airdata_platform_tests.sensors.files import DAY, STUTTGART, file, wobbling, write

NEXT = "2023-06-02"


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    """The later day first, so that the local day which spans both is redone."""
    root = tmp_path_factory.mktemp("air")
    airdata = Airdata(root / "home")
    airdata("load", "sensors", "--from", write(root / "b", file(1, wobbling(70, 40), day=NEXT, at=STUTTGART)))
    first = (
        file(1, wobbling(46, 16), at=STUTTGART)
        | file(2, [f"15;{80 + step}" for step in (-1, 1) * 288], kind="dht22", at=STUTTGART)
        | file(3, wobbling(10, 4, 18), at="48.790;9.200", location=6)
        | file(4, wobbling(900, 800, 17), at="48.790;9.210", location=7)
        | file(5, wobbling(900, 800), at="48.790;9.200", location=6, suffix="_indoor.csv")
        | file(6, ["500;400"] * 576, at="48.790;9.220", location=8)
        | file(7, ["15;5", "1999.9;999.9"], location=9)
    )
    airdata("load", "sensors", "--from", write(root / "a", first))
    return airdata


def test_a_local_day_takes_its_hours_from_two_utc_days(loaded):
    sql = "select local_date, pm2_5, pm2_5_hours from location_daily join dim_location using (location_key)"
    assert loaded.rows(f"{sql} where location_id = 5 order by 1") == [
        (date(2023, 6, 1), 16, 22),
        (date(2023, 6, 2), (2 * 16 + 22 * 40) / 24, 24),
        (date(2023, 6, 3), None, 2),
    ]


def test_a_city_leaves_out_indoor_stuck_and_short_days(loaded):
    [day] = loaded.ask("city-pm", city="stuttgart", end=DAY)
    assert (day["pm2_5"], day["pm10"], day["locations"], day["pm2_5_over_who"]) == (10, 28, 2, False)
    assert (day["left_out"], day["why_null"]) == ("6 (stuck)", None)


def test_a_day_that_is_null_for_lack_of_hours_says_so(loaded):
    [day] = loaded.ask("city-pm", city="stuttgart", start="2023-06-03")
    assert (day["pm2_5"], day["why_null"]) == (None, "too few hours: 2 of the 18 needed")


def test_a_year_needs_three_quarters_of_its_days(loaded):
    names = "pm2_5, pm2_5_over_who, pm2_5_of_days_held, pm2_5_days, pm2_5_days_over_who, pm10_days_over_eu"
    assert loaded.rows(f"select {names} from city_annual where city = 'Stuttgart'") == [(None, None, 24, 2, 1, 1)]


def test_an_hour_has_its_humidity_its_local_hour_and_the_index(loaded):
    sql = "select humidity_pct, local_hour, aqi_band, is_lower_bound from fact_concentration where"
    assert loaded.rows(f"{sql} sensor_id = 1 and time_id = 2023060100") == [(80, 2, "moderate", False)]
    assert loaded.rows(f"{sql} sensor_id = 7") == [(None, 1, "good", True)]
    assert loaded.rows("select local_hour from fact_temperature where time_id = 2023060123") == [(1,)]
    assert loaded.rows("select table_name from information_schema.columns where column_name like '%corrected'") == []


def test_named_queries(loaded):
    assert [(row["country"], row["locations"]) for row in loaded.ask("locations-per-country")] == [
        ("Germany", 4),
        ("United Kingdom", 1),
    ]
    assert [row["city"] for row in loaded.ask("locations-per-city", country="gb")] == ["Aberdeen"]
    assert len(loaded.ask("sensors-in-city", city="Stuttgart", day=DAY)) == 6
    hours = loaded.ask("location-hours", location=5, end=DAY)
    assert len(hours) == 24 and (hours[0]["pm10"], hours[0]["humidity_pct"]) == (46, 80)
    near = loaded.ask("near", lat=48.778, lon=9.18, km=2)
    assert [(row["sensor_id"], row["km"]) for row in near] == [("1", 0), ("2", 0), ("3", 1.98), ("5", 1.98)]


def test_a_loaded_boundary_overrules_the_offline_city_until_it_is_withdrawn(loaded, tmp_path):
    shapes = [square("Hill", 9.195, 48.785, 0.02), square("Far", 9.3, 48.8)]
    folder = snapshot(tmp_path / DAY, listings=[listing(1, latitude=48.79, longitude=9.2)], boundaries=shapes)
    loaded("load", "airbnb", "Bad Cannstatt", "--from", folder)
    sql = "select location_id, city from dim_location where geocoded_by = 'boundary' order by 1"
    assert loaded.rows(sql) == [(6, "Bad Cannstatt"), (7, "Bad Cannstatt")]
    loaded("withdraw", "airbnb", "bad-cannstatt", DAY)
    assert loaded.rows(sql) == []


@pytest.mark.operations
def test_a_snapshot_builds_the_air_again_only_if_it_redraws_a_boundary(loaded, tmp_path):
    airdata = Airdata(shutil.copytree(loaded.path, tmp_path / "home"))
    sql = "select location_id from dim_location where geocoded_by = 'boundary' order by 1"

    def built_by(day, west):
        shapes, listings = [square("Hill", west, 48.785, 0.02)], [listing(1, latitude=48.79, longitude=9.21)]
        airdata("load", "airbnb", "cannstatt", "--from", snapshot(tmp_path / day, listings=listings, boundaries=shapes))
        with open_instance(airdata.home) as instance:
            kinds = {dg.DagsterEventType.ASSET_MATERIALIZATION, dg.DagsterEventType.ASSET_OBSERVATION}
            events = instance.all_logs(instance.get_run_ids(limit=1)[0], of_type=kinds)
        return {event.dagster_event.asset_key.path[-1] for event in events} & {"place_daily", "listing_air"}

    assert built_by("2023-06-01", 9.195) == {"place_daily", "listing_air"}
    assert built_by("2023-09-01", 9.195) == {"listing_air"}
    assert airdata.rows(sql) == [(6,), (7,)]
    assert built_by("2023-12-01", 9.205) == {"place_daily", "listing_air"}
    assert airdata.rows(sql) == [(7,), (8,)]
    # An earlier snapshot has this boundary, but not the newest.
    built_by("2024-03-01", 9.195)
    assert airdata.rows(sql) == [(6,), (7,)]


def test_a_boundary_makes_one_city_though_its_edge_is_nearer_to_another_region(airdata, tmp_path):
    places = ("52.520;13.400", "52.500;13.350", "52.400;13.270")
    files = [file(n, wobbling(9, 3 * n), at=at, location=n) for n, at in enumerate(places, 1)]
    airdata("load", "sensors", "--from", write(tmp_path / "air", files[0] | files[1] | files[2]))
    assert airdata.rows("select state from dim_location where location_id = 3") == [("Brandenburg",)]
    listings, shapes = [listing(1, latitude=52.5, longitude=13.4)], [square("All", 13.2, 52.35, 0.3)]
    airdata("load", "airbnb", "berlin", "--from", snapshot(tmp_path / DAY, listings=listings, boundaries=shapes))
    assert airdata.rows(f"select city, pm2_5, pm2_5_locations from city_daily where local_date = '{DAY}'") == [
        ("Berlin", 6, 3)
    ]
