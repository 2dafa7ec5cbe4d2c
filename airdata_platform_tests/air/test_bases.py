"""A place has one verdict, on its best basis, in every table and query."""

import numpy as np
import pytest

from airdata_platform_tests.air.hours import Air, by_hour, series
from airdata_platform_tests.sensors.files import pick


def in_2023(value, last="12-31"):
    return series("2023-01-01", f"2023-{last} 23:00", value, "h")


@pytest.fixture(scope="module")
def ulm():
    """The sensors peak at night, and on ten damp days. The monitor peaks at 14:00, and on three other days."""
    air = Air()
    damp = in_2023(lambda hours: 4 + 12 * (hours.hour == 1) + 30 * (hours.dayofyear <= 10))
    for location in (1, 2):
        air.hours(location, damp[:"2023-11-30"])
    dusty = in_2023(lambda hours: 16 + 24 * (hours.hour == 14) + 40 * hours.dayofyear.isin([100, 200, 350]))
    air.monitor("Kerb", pm10=dusty.drop(dusty["2023-01-01":"2023-01-01"].index), no2=dusty)
    return air


def test_a_pattern_is_on_the_best_basis_and_says_so(ulm):
    def worst_hour(**given):
        return pick([max(ulm.ask("diurnal", **given), key=lambda row: row["mean"])], "local_hour", "basis")[0]

    assert worst_hour(pollutant="PM10") == worst_hour(monitor="Kerb") == worst_hour(pollutant="no2") == (14, "official")
    assert worst_hour(pollutant="PM10", basis="raw") == worst_hour(pollutant="PM10", location=1) == (1, "raw")
    assert worst_hour() == (1, "raw")
    for query in ("weekly", "peaks", "years", "trend", "worst-places"):
        assert ulm.ask(query, pollutant="pm10")[0]["basis"] == "official"
        assert ulm.ask(query, pollutant="pm10", basis="raw")[0]["basis"] == "raw"


def test_the_official_count_is_the_citys_everywhere_though_no_sensor_ran_in_december(ulm):
    assert ulm.rows("select pm10_days, pm10_days_over_eu, pm10_days_over_who, pm10_basis from city_annual") == [
        (364, 3, 3, "official")
    ]
    assert pick(ulm.ask("years", pollutant="pm10"), "annual_mean", "days", "days_over_who") == [(17.33, 364, 3)]
    assert pick(ulm.ask("years", pollutant="pm10", basis="raw"), "days", "days_over_who") == [(334, 10)]
    limits = [row for row in ulm.ask("limits", pollutant="pm10", standard="EU") if row["period"] == "day"]
    assert pick(limits, "place", "measured", "is_breached") == [("Ulm", 3, False), ("Kerb", 3, False)]


def test_a_day_that_the_monitor_lacks_is_judged_by_the_sensors(ulm):
    over = [day for day in ulm.ask("city-pm") if day["pm10_over_who"]]
    assert pick(over, "pm10", "pm10_official", "pm10_verdict_from") == [
        (69, None, "raw"),
        (9, 57, "official"),
        (9, 57, "official"),
        (None, 57, "official"),
    ]
    assert ulm.rows("select count(*) from place_daily where place = 'Ulm' and pollutant = 'pm10' and is_best") == [
        (365,)
    ]


def test_monitors_and_sensors_are_ranked_apart(ulm):
    assert pick(
        ulm.ask("worst-places", city="Ulm", pollutant="pm10"), "monitor_id", "location_id", "basis", "place"
    ) == [
        ("kerb", None, "official", None),
        (None, 1, "raw", 1),
        (None, 2, "raw", 1),
    ]


def test_monitors_alone_answer_every_query(air):
    values = by_hour(series("2021-01-01", "2023-12-31", lambda days: 30 - (days.year - 2021)))
    air.monitor("Kerb", no2=values, wind_speed_ms=3, wind_direction_deg=90)
    air.monitor("Park", km=2, no2=values / 2, pm10=values)
    air.monitor("Airfield", city="Laupheim", km=20, wind_speed_ms=values, wind_direction_deg=values)
    assert pick(air.ask("trend", monitor="kerb"), "pollutant", "slope_per_year", "basis") == [("no2", -1, "official")]
    assert pick(air.ask("years", pollutant="no2"), "annual_mean", "locations") == [(22.5, 2), (21.75, 2), (21, 2)]
    assert pick(air.ask("worst-places", monitor="Park", pollutant="no2"), "place", "monitor_id") == [
        (1, "kerb"),
        (2, "park"),
    ]
    for query, column in (("diurnal", "mean"), ("weekly", "mean"), ("peaks", "peak"), ("city-pm", "pm10_official")):
        assert air.ask(query, start=2023)[0][column] == 28
    assert pick(air.ask("locations-per-city"), "city", "locations", "monitors") == [("Ulm", 0, 2)]


def test_a_day_needs_18_hours_and_a_year_three_quarters_of_its_days(air):
    """274 days are three quarters of 365, but not of 366."""
    for location, first in ((1, "2023-01-01"), (2, "2024-01-01")):
        hours = by_hour(series(first, f"{first[:4]}-12-31", 6)[:275])
        air.hours(location, hours[hours.index.hour < np.where(hours.index.dayofyear == 1, 17, 18)])
    assert air.rows(
        "select year, pm2_5_days, pm2_5_of_days_held, pm2_5, pm2_5_over_who from city_annual order by 1"
    ) == [
        (2023, 274, 6, 6, True),
        (2024, 274, 6, None, None),
    ]


def test_a_calibrated_day_that_lacks_its_peak_gives_way_to_the_raw_one(air):
    raw = in_2023(lambda hours: np.where((hours.day == 3) & (hours.hour == 12), 490, 10), "01-04")
    air.hours(1, raw)
    air.monitor("Far", city="Bonn", no2=raw)
    air.model(1, slope=2)
    assert air.rows("select pm2_5, pm2_5_basis, pm2_5_over_who from city_daily order by local_date") == [
        (20, "calibrated", True),
        (20, "calibrated", True),
        (30, "raw", True),
        (20, "calibrated", True),
    ]
    assert pick(air.ask("years", location=1), "basis", "days", "days_over_who") == [("calibrated", 3, 4)]
    daily = "place_kind = 'location' and pollutant = 'pm2_5' and standard = 'WHO 2021' and period = 'day'"
    assert air.rows(f"select measured, is_breached from limit_check where {daily}") == [(4, True)]
    assert pick(air.ask("peaks", location=1, top=1), "peak", "basis") == [(490, "raw")]
    assert pick(air.ask("peaks", location=1, top=1, end="2023-01-02"), "peak", "basis") == [(20, "calibrated")]


def test_a_calibrated_day_is_the_mean_of_its_hours_whatever_bears_on_them(air):
    """Some hours are raised to 0, too damp, without humidity, faulty, shared or out of a model's reach."""
    chance = np.random.default_rng(1)
    raw = in_2023(lambda hours: chance.uniform(1, 12, len(hours)) * (1 + hours.day % 5), "02-10")
    for location, sensor in ((1, 1), (2, 2), (3, 3), (4, 4), (4, 5)):
        air.hours(location, raw[30:400] / 2 if sensor == 5 else raw, sensor)
    air.sql("""
        update fact_concentration set
            humidity_pct = if(local_hour % 7 = 0, null, 30 + local_hour + day(local_date)),
            is_complete = local_hour >= day(local_date) % 9,
            is_lower_bound = local_date = '2023-01-06' and local_hour = 20
    """)
    air.sql("insert into sensor_health values (1, '2023-02-01', true, false, 1)")
    humid = {"humid_intercept": -3, "humid_slope": 3, "humidity_slope": -2}
    air.model(1, slope=2, intercept=1)
    air.model(2, exponent=0.5, slope=9, intercept=-16, until="2023-01-20")
    air.model(3, exponent=0.75, slope=3, lowest_humidity_pct=40, highest_humidity_pct=70, **humid)
    air.model(4, slope=2)
    air.model(4, 5, slope=7)
    days = air.rows("""
        with hours as (
            select location_key, local_date, avg(mean) as mean, bool_or(is_lower_bound) as is_cut
            from fact_station_hour where basis = 'calibrated' and pollutant = 'pm2_5'
            group by location_key, local_date, hour_utc
        )
        select
            any_value(days.mean), if(count(hours.mean) >= 18 and not bool_or(is_cut), avg(hours.mean), null), why_null
        from hours
        full join (from int_station_days where basis = 'calibrated' and pollutant = 'pm2_5') as days
            using (location_key, local_date)
        group by location_key, local_date, why_null
    """)
    stored, of_hours, reasons = zip(*days, strict=True)
    assert stored == pytest.approx(of_hours, abs=0.005) and len(days) == 4 * 41 and reasons.count(None) > 60
    assert set(reasons) == {
        None,
        "incomplete",
        "saturated",
        "outside the fitted range",
        "outside the fitted period",
        "reads unlike its neighbours",
    }


def test_a_few_official_days_do_not_displace_the_sensors_pattern(air):
    air.hours(1, in_2023(10))
    air.monitor("Kerb", pm2_5=in_2023(20, "01-27"))
    assert [air.ask("weekly", end=end)[0]["basis"] for end in (2023, "2023-02-15")] == ["raw", "official"]
    assert pick(air.ask("years"), "basis", "annual_mean", "days_over_who") == [("raw", 10, 27)]


def test_a_sensor_that_is_known_to_be_wrong_keeps_its_mean_and_decides_nothing(air):
    air.days(1, series("2023-01-01", "2023-12-31", 4))
    air.days(2, series("2023-01-01", "2023-01-03", [12, 20, 40]))
    air.sql("insert into sensor_health select 1, make_date(2023, 1 + range, 1), true, false, 1 from range(12)")
    assert pick(air.ask("city-pm", end="2023-01-04"), "pm2_5", "pm2_5_over_who", "pm10_over_who") == [
        (8, False, False),
        (12, None, False),
        (22, None, False),
        (4, None, False),
    ]
    assert pick(air.ask("years", location=1), "annual_mean", "days_over_who") == [(4, None)]
    assert set(pick(air.ask("limits", location=1, pollutant="pm2_5"), "is_breached", "note")) == {
        (None, "a sensor is known to be wrong")
    }


def test_a_few_unjudged_days_of_a_wrong_sensor_do_not_make_a_year_with_none_over(air):
    air.days(1, series("2023-03-29", "2023-04-30", 4))
    air.sql("insert into sensor_health values (1, '2023-04-01', true, false, 1)")
    counts = air.ask("limits", location=1, standard="WHO 2021")
    assert {row["pollutant"]: row["measured"] for row in counts if row["period"] == "day"} == {"pm2_5": None, "pm10": 0}
    assert pick(air.ask("years", location=1) + air.ask("worst-places"), "days_over_who") == [None, None]


def test_a_flagged_day_of_a_monitor_is_left_out_and_a_shifted_clock_only_leaves_its_citys_hours(air):
    air.hours(1, in_2023(10, "01-02"))
    air.monitor("Kerb", pm2_5=in_2023(20, "01-02"))
    air.monitor("Late", pm2_5=in_2023(lambda hours: 30 + 240 * (hours.hour == 5), "01-02"))
    air.sql("insert into monitor_flag values ('kerb', 'pm2_5', '2023-01-02', 'dead')")
    air.sql("insert into monitor_check values ('late', 'pm2_5', 2022, 2), ('late', 'pm2_5', 2023, 2)")
    assert air.rows("select pm2_5 from city_daily order by local_date") == [(30,), (40,)]
    assert [air.ask("peaks", **place)[0]["peak"] for place in ({}, {"monitor": "late"})] == [20, 270]
