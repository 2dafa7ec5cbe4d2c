from datetime import date

import pytest

from airdata_platform_tests.driver import REAL, expected, needs_real_files
from airdata_platform_tests.sensors.loads import Loads

pytestmark = needs_real_files


def test_every_day_matches_in_any_time_zone(airdata):
    airdata.environment["TZ"] = "Pacific/Auckland"
    assert airdata.start("load", "sensors", "--from", REAL / "sensors").wait() == 0
    wanted = expected()["sensor_days"]
    for table, name in (("concentration", "pm10"), ("concentration", "pm2_5"), ("temperature", "temperature_c")):
        rows = airdata.rows(f"select hour_utc::date::varchar, count({name}), avg({name}) from fact_{table} group by 1")
        assert {day: hours for day, hours, _ in rows if hours} == {
            day: row[f"hours_with_{name}"] for day, row in wanted.items() if row[f"hours_with_{name}"]
        }
        assert {day: mean for day, hours, mean in rows if hours} == pytest.approx(
            {day: row[f"mean_hourly_{name}"] for day, row in wanted.items() if row[f"hours_with_{name}"]}, abs=6e-5
        )
    # The stations within the city's limits, as against those of Aberdeenshire around it.
    limits = "latitude between 57.09 and 57.2 and longitude between -2.25 and -2.05"
    inside = airdata.rows(
        "select sensor_id from fact_sensor_day join dim_location using (location_key) "
        f"where day = '2019-05-11' and {limits}"
    )
    found = airdata.ask("sensors-in-city", city="Aberdeen", day="2019-05-11")
    assert {row["sensor_id"] for row in found} == {str(sensor) for (sensor,) in inside} != set()
    assert airdata.rows("select subject, reason from ops.rejects") == [("2019-01-17", "4 cells, not 12")]


def test_a_real_monthly_zip_gives_the_hours_of_the_real_daily_files(tmp_path):
    daily, monthly = Loads(tmp_path / "daily"), Loads(tmp_path / "monthly")
    daily.path(REAL / "sensors" / "2015-10-01")
    monthly.path(REAL / "sensor-months", date(2015, 10, 1), ids=[27, 37])
    assert monthly.hours() == daily.hours() != []


def test_every_row_of_a_real_monthly_zip_is_read(tmp_path):
    load = Loads(tmp_path)
    assert "11 sensors" in load.path(REAL / "sensor-months")
    assert len(load.requested) == 21
    assert sum(row["rows_read"] for row in load.rows("loads")) == 83_978
