"""Calibration from hourly means to answers. Each town holds one case, so that one dbt run serves them all."""

import shutil

import duckdb
import numpy as np
import pandas as pd
import pytest

from airdata_platform_tests.driver import REAL, Airdata, needs_real_files
from airdata_platform_tests.models.towns import Towns, noisy, weather

AIR = weather(1, weeks=16)
SIX_WEEKS = AIR[: 6 * 168]
HUMIDITY = pd.Series(np.random.default_rng(2).uniform(30, 90, len(SIX_WEEKS)), SIX_WEEKS.index)
BENT = noisy(0.05 * SIX_WEEKS**2, 3)
SERVICE_DAY, SPIKE, STUCK_DAY, SATURATED = "2024-01-10", "2024-02-20 12:00", "2024-01-17", "2024-01-24 12:00"
OFFICIAL = noisy(SIX_WEEKS, 4).drop(SIX_WEEKS[SERVICE_DAY:SERVICE_DAY].index)


def _add_single_sensors(towns):
    towns.monitor("Plain", "plain", 0, OFFICIAL)
    low = noisy(AIR / 2, 5)
    is_stuck, is_saturated = low.index.normalize() == STUCK_DAY, low.index == SATURATED
    faulty = low.mask(is_stuck | is_saturated, 300).mask(low.index == SPIKE, 60)
    towns.sensor("Plain", 1, 0.5, faulty, pm2_5_stuck=is_stuck, pm2_5_saturated=is_saturated.astype(int))
    damp = noisy(SIX_WEEKS / (2.5 - 2 * HUMIDITY / 100), 6)
    towns.sensor("Plain", 2, 0.5, damp, humidity_pct=HUMIDITY.mask(HUMIDITY.index.day == 20))
    towns.sensor("Plain", 3, 0.5, SIX_WEEKS / 2, is_indoor=True)
    towns.sensor("Plain", 4, 0.5, SIX_WEEKS[:335] / 2)
    towns.sensor("Plain", 5, 0.5, weather(7) / 2)
    towns.sensor("Plain", 6, 0.5, OFFICIAL)
    towns.monitor("Bent", "bent", 0, OFFICIAL)
    towns.sensor("Bent", 10, 1.99, BENT)
    towns.sensor("Bent", 11, 2.01, BENT)


def _add_faulty_monitors(towns):
    towns.monitor("Many", "many-odd", 0, weather(8))
    towns.monitor("Many", "many-odd-again", 0.01, weather(8))
    towns.monitor("Many", "many-north", 3, noisy(SIX_WEEKS, 9))
    towns.monitor("Many", "many-south", -3, noisy(SIX_WEEKS, 10))
    towns.monitor("Many", "many-scaled", 9, 5 * SIX_WEEKS)
    towns.sensor("Many", 20, 0.5, noisy(SIX_WEEKS / 2, 11))
    towns.sensor("Many", 21, 1.2, noisy(SIX_WEEKS / 2, 12))
    towns.monitor("Late", "late", 0, OFFICIAL.shift(freq="2h"))
    towns.sensor("Late", 30, 0.5, noisy(SIX_WEEKS / 2, 13))


def _add_pools(towns):
    for town, first, gains in (("Alike", 40, (0.5, 0.52, 0.48, 0.5)), ("Unlike", 50, (0.4, 1, 1.05, 0.5))):
        towns.monitor(town, town.lower(), 0, OFFICIAL)
        for number, (gain, km) in enumerate(zip(gains, (0.3, 0.6, 0.9, 8), strict=True)):
            towns.sensor(town, first + number, km, noisy(gain * SIX_WEEKS, first + number))


def real_monitor(name):
    rows = pd.read_csv(REAL / "aberdeen" / "monitors" / f"aberdeen-{name}.csv", sep=";", parse_dates=["DateTime"])
    return rows.set_index(rows["DateTime"] - pd.Timedelta(hours=1))


def _add_aberdeen(towns):
    """Sensor 7789 with Wellington Road's even weeks, with its odd weeks, and beside Union Street in spring 2019."""

    def hourly(sensor, means):
        files = REAL / "aberdeen" / "sensors" / "*" / f"*_sensor_{sensor}.csv*"
        sql = f"select date_trunc('hour', timestamp) as hour, {means} from read_csv('{files}', delim = ';') group by 1"
        with duckdb.connect() as engine:
            return engine.execute(sql).df().set_index("hour")

    hours = hourly(7789, "avg(P2) as pm2_5, avg(P1) as pm10, count(*) >= 18 as is_complete")
    hours = hours.join(hourly(7790, "avg(nullif(humidity, 99.9)) as humidity_pct"))
    wellington = real_monitor("wellington-road")
    for town, sensor_id, parity in (("Even", 7789, 0), ("Odd", 77891, 1)):
        given = wellington[wellington.index.isocalendar().week % 2 == parity]
        towns.monitor(town, town.lower(), 0, given["PM2.5"], given["PM10"])
        towns.sensor(town, sensor_id, 0.61, **hours)
    towns.sensor("Spring", 77892, 0.1, **hours.sort_index().loc["2019-03":])
    for name, km in (("union-street-roadside", 0), ("wellington-road", -1.4), ("errol-place", 1.9)):
        spring = real_monitor(name).loc["2019-03":"2019-05"]
        towns.monitor("Spring", name, km, spring["PM2.5"], spring["PM10"])


@pytest.fixture(scope="module")
def home(shared_project, demo, tmp_path_factory):
    towns = Towns()
    for add in (_add_single_sensors, _add_faulty_monitors, _add_pools, *([_add_aberdeen] if REAL.is_dir() else [])):
        add(towns)
    shared_project.reset()
    built = shared_project.folder / "build" / "warehouse.duckdb"
    towns.write(built)
    statuses = shared_project.dbt(
        "build --select +calibrated_daily +calibrated_city_annual --exclude tag:airbnb "
        "resource_type:unit_test --indirect-selection cautious"
    )
    assert set(statuses.values()) == {"success", "pass"}, statuses
    path = shutil.copytree(demo.path, tmp_path_factory.mktemp("towns") / "home")
    shutil.copyfile(built, path / "warehouse.duckdb")
    return Airdata(path)


def frame(home, sql):
    with home.home.warehouse.reader() as session:
        return pd.DataFrame(session.records(sql))


def model(home, sensor, pollutant="pm2_5"):
    return frame(home, f"select * from calibration where sensor_id = {sensor} and pollutant = '{pollutant}'").iloc[0]


def hours_of(home, sensor):
    return frame(home, f"select * from calibrated_hourly where sensor_id = {sensor} order by 3").set_index("hour_utc")


def rmse(errors):
    return np.sqrt((errors**2).mean())


def test_the_held_out_error_is_that_of_fitting_again_without_each_week(home):
    x, y = np.sqrt(BENT[OFFICIAL.index]), OFFICIAL
    weeks = y.index.isocalendar().week.to_numpy()
    errors = pd.concat(
        np.polyval(np.polyfit(x[weeks != week], y[weeks != week], 1), x[weeks == week]) - y[weeks == week]
        for week in set(weeks)
    )
    fitted = model(home, 10)
    assert (fitted.form, fitted.hours, fitted.weeks, fitted.distance_km) == ("square root", len(y), 6, 1.99)
    wanted = [rmse(errors), errors.mean(), rmse(x**2 - y), *np.polyfit(x, y, 1)]
    assert list(fitted[["rmse", "bias", "raw_rmse", "slope", "intercept"]]) == pytest.approx(wanted, abs=0.001)


def test_faulty_hours_are_neither_fitted_nor_calibrated(home):
    assert model(home, 1).hours == len(OFFICIAL) - 25
    reasons = hours_of(home, 1).pm2_5_why_uncalibrated
    assert (reasons[f"{STUCK_DAY} 12:00"], reasons[SATURATED]) == ("stuck", "saturated")
    assert home.value("select count(*) from calibrated_hourly where sensor_id = 3") == 0


def test_hours_that_the_monitor_lacks_are_calibrated_within_the_models_reach(home):
    hours = hours_of(home, 1)
    for lacking in (hours.loc[SERVICE_DAY], hours.loc["2024-03-01":"2024-03-24"]):
        assert lacking.pm2_5_official.isna().all() and lacking.pm2_5_calibrated.notna().all()
        assert rmse(lacking.pm2_5_calibrated - AIR[lacking.index]) < 1
    assert set(hours.loc["2024-03-25":].pm2_5_why_uncalibrated) == {"outside the fitted period"}
    assert hours.pm2_5_why_uncalibrated[SPIKE] == "outside the fitted range"
    assert (hours.pm2_5_calibrated.isna() == hours.pm2_5_why_uncalibrated.notna()).all()


def test_humidity_is_used_where_it_helps_and_hours_without_it_are_calibrated_too(home):
    assert (model(home, 1).form, model(home, 2).form) == ("line", "line with humidity")
    hours = hours_of(home, 2)
    errors, has_humidity = hours.pm2_5_calibrated - SIX_WEEKS, hours.humidity_pct.notna()
    assert errors.notna().all() and rmse(errors[has_humidity]) < 0.6
    assert rmse(errors[~has_humidity]) < rmse((hours.pm2_5 - SIX_WEEKS)[~has_humidity])


def test_every_sensor_without_a_value_has_its_reason(home):
    sql = "select sensor_id, reason from calibration where pollutant = 'pm2_5' and not is_used and sensor_id < 100"
    assert dict(home.rows(sql)) == {
        3: "indoors",
        4: "too few hours",
        5: "poor fit",
        6: "no better than raw",
        11: "no monitor nearby",
        20: "monitor disagrees",
        30: "monitor is shifted in time",
        53: "pooled model does not help",
    }
    explanations = {
        row["sensor_id"]: row["explanation"] for row in home.ask("calibration") if row["pollutant"] != "pm10"
    }
    assert None not in explanations.values()
    assert explanations["4"].startswith("It shares 311 sound hours with plain, 500 m away.")


def test_a_faulty_monitor_calibrates_nothing_and_gives_no_official_value(home):
    sql = "select monitor_id from monitor_check where verdict = 'disagrees' and year = 2024 order by 1"
    assert home.rows(sql) == [("many-odd",), ("many-odd-again",), ("many-scaled",)]
    fitted = model(home, 21)
    assert (fitted.is_used, fitted.monitor_id) == (True, "many-north")
    assert fitted.baseline_rmse == pytest.approx(rmse(noisy(SIX_WEEKS, 9) - noisy(SIX_WEEKS, 10)), abs=0.001)
    assert home.rows("select distinct pm2_5_monitors from calibrated_city_daily where city = 'Many'") == [(2,)]


def test_status_names_a_monitor_that_is_shifted_in_time(home):
    assert "late seems 2 hours late in 2024" in " ".join(home("status").out.split())


def test_a_sensor_far_from_any_monitor_takes_the_pooled_model(home):
    fitted = model(home, 43)
    assert (fitted.is_used, fitted.is_pooled, fitted.stations) == (True, True, 3)
    assert rmse(hours_of(home, 43).pm2_5_calibrated - SIX_WEEKS) < 1


def test_answers_show_raw_calibrated_and_official_side_by_side(home):
    days = {day["local_date"]: day for day in home.ask("city-pm", city="Alike")}
    worst = SIX_WEEKS.resample("D").mean().idxmax()
    day = days[f"{worst:%Y-%m-%d}"]
    assert day["pm2_5"] < 15 < day["pm2_5_calibrated"] == pytest.approx(day["pm2_5_official"], abs=0.5)
    assert (day["pm2_5_over_who"], day["pm2_5_verdict_from"]) == (True, "official")
    assert (days[SERVICE_DAY]["pm2_5_official"], days[SERVICE_DAY]["pm2_5_verdict_from"]) == (None, "calibrated")
    assert {day["pm2_5_verdict_from"] for day in home.ask("city-pm", city="Late")} == {"raw"}
    counts = "pm2_5_days_from_official, pm2_5_days_from_calibrated, pm2_5_official"
    assert home.rows(f"select {counts} from calibrated_city_annual where city = 'Alike'") == [(41, 1, None)]


def test_the_demo_has_a_sensor_that_is_calibrated(demo):
    [fine, _] = demo.ask("calibration", location=1)
    assert fine["is_used"] and fine["rmse"] < fine["raw_rmse"] / 3
    [hour, *_] = demo.ask("location-hours", location=1, start="2024-06-12")
    [sensor] = (row for row in demo.ask("near", lat=48.78, lon=9.18) if row["sensor_id"] == fine["sensor_id"])
    for row in (hour, sensor):
        assert row["pm2_5"] < 0.8 * row["pm2_5_official"] < row["pm2_5_calibrated"] < 1.2 * row["pm2_5_official"]


@needs_real_files
@pytest.mark.parametrize(("sensor", "unseen_parity"), [(7789, 1), (77891, 0)])
def test_half_of_wellington_roads_weeks_calibrate_the_other_half(home, sensor, unseen_parity):
    hours = hours_of(home, sensor).join(real_monitor("wellington-road")["PM2.5"].dropna(), how="inner")
    hours = hours[
        (hours.index.isocalendar().week % 2 == unseen_parity) & (hours.pm2_5_why_uncalibrated != "incomplete")
    ]
    errors = hours.pm2_5_calibrated - hours["PM2.5"]
    assert len(hours) > 5000 and errors.notna().mean() > 0.99
    assert rmse(errors) <= 4 and abs(errors.mean()) <= 0.5
    assert model(home, sensor, "pm10").reason == "poor fit"


@needs_real_files
def test_union_street_calibrates_nothing_in_spring_2019(home):
    distrusted = home.rows("select distinct monitor_id from monitor_check where not is_trusted and year < 2024")
    assert distrusted == [("union-street-roadside",)]
    assert (model(home, 77892).monitor_id, model(home, 77892).is_used) == ("wellington-road", True)
