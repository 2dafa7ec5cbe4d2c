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
WORST_DAY = SIX_WEEKS.resample("D").mean().idxmax()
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
    towns.monitor("Unfit", "unfit", 0, OFFICIAL)
    towns.sensor("Unfit", 4, 0.5, SIX_WEEKS[:335] / 2)
    towns.sensor("Unfit", 5, 0.5, weather(7) / 2)
    towns.sensor("Unfit", 6, 0.5, OFFICIAL)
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
    towns.monitor("Pair", "pair-odd", 0, weather(8))
    towns.monitor("Pair", "pair-sound", 3, OFFICIAL)
    towns.sensor("Pair", 131, 1.5, noisy(SIX_WEEKS / 2, 13))
    towns.monitor("Dead", "dead", 0, OFFICIAL.mask(OFFICIAL.index.normalize() == WORST_DAY, 0.1))
    towns.monitor("Dead", "dead-peer", 3, OFFICIAL)
    # The third monitor closes after six still weeks, in which no monitor can correlate well with another.
    later = AIR[len(SIX_WEEKS) :]
    for number, km in enumerate((0, 3)):
        towns.monitor(
            "Brief", f"brief-peer-{number}", km, pd.concat([20 + SIX_WEEKS / 20, later]).pipe(noisy, number, 2)
        )
    towns.monitor("Brief", "brief", 6, noisy(20 + SIX_WEEKS / 20, 2, 2))


def _add_clocks(towns):
    for town, sensor_id, late in (("Slow", 132, "sensor"), ("Stray", 133, "monitor")):
        shift = {name: "1h" if name == late else "0h" for name in ("sensor", "monitor")}
        towns.monitor(town, town.lower(), 0, OFFICIAL.shift(freq=shift["monitor"]))
        towns.monitor(town, f"{town.lower()}-peer", 5, noisy(SIX_WEEKS, 14))
        towns.sensor(town, sensor_id, 0.5, noisy(SIX_WEEKS / 2, 13).shift(freq=shift["sensor"]))


def _add_pools(towns):
    for town, first, gains in (("Alike", 40, (0.5, 0.52, 0.48, 0.5)), ("Unlike", 50, (0.65, 1, 1.05, 0.8))):
        towns.monitor(town, town.lower(), 0, OFFICIAL)
        for number, (gain, km) in enumerate(zip(gains, (0.3, 0.6, 0.9, 8), strict=True)):
            towns.sensor(town, first + number, km, noisy(gain * SIX_WEEKS, first + number))
    towns.monitor("Mixed", "mixed", 0, OFFICIAL)
    for number in range(6):
        towns.sensor("Mixed", 160 + number, 0.1 * number, noisy(SIX_WEEKS / 2, 60 + number))
    towns.sensor("Mixed", 166, 0.7, noisy(SIX_WEEKS[:48] / 2, 66))
    towns.sensor("Mixed", 167, 0.8, noisy(0.7 * SIX_WEEKS, 67))
    towns.sensor("Mixed", 168, 0.9, noisy(SIX_WEEKS / 5, 68, 0.1))
    towns.sensor("Mixed", 169, 8, noisy(SIX_WEEKS / 5, 69, 0.1))
    towns.sensor("Mixed", 170, 9, noisy(SIX_WEEKS / np.where(SIX_WEEKS.index.month == 1, 2, 5), 70, 0.1))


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


def _home_with(adders, shared_project, demo, tmp_path_factory):
    towns = Towns()
    for add in adders:
        add(towns)
    shared_project.reset()
    built = shared_project.folder / "build" / "warehouse.duckdb"
    towns.write(built)
    statuses = shared_project.dbt(
        "build --select +calibrated_daily +calibrated_city_annual +sensor_scorecard dim_sensor --exclude tag:airbnb "
        "resource_type:unit_test --indirect-selection cautious"
    )
    assert {name: status for name, status in statuses.items() if status not in ("success", "pass")} == {}
    path = shutil.copytree(demo.path, tmp_path_factory.mktemp("towns") / "home")
    shutil.copyfile(built, path / "warehouse.duckdb")
    return Airdata(path)


@pytest.fixture(scope="module")
def home(shared_project, demo, tmp_path_factory):
    generated = (_add_single_sensors, _add_faulty_monitors, _add_clocks, _add_pools)
    return _home_with(generated, shared_project, demo, tmp_path_factory)


@pytest.fixture(scope="module")
def aberdeen(shared_project, demo, tmp_path_factory):
    return _home_with([_add_aberdeen], shared_project, demo, tmp_path_factory)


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
        51: "no better than raw",
        53: "pooled model does not help",
    }
    explanations = {
        row["sensor_id"]: row["explanation"] for row in home.ask("calibration") if row["pollutant"] != "pm10"
    }
    assert None not in explanations.values()
    assert explanations["4"].startswith("It shares 311 sound hours with unfit, 500 m away.")


def test_a_faulty_monitor_calibrates_nothing(home):
    sql = "select monitor_id from monitor_check where verdict = 'disagrees' and year = 2024 order by 1"
    assert home.rows(sql) == [("many-odd",), ("many-odd-again",), ("many-scaled",), ("pair-odd",)]
    fitted = model(home, 21)
    assert (fitted.is_used, fitted.monitor_id) == (True, "many-north")
    assert fitted.baseline_rmse == pytest.approx(rmse(noisy(SIX_WEEKS, 9) - noisy(SIX_WEEKS, 10)), abs=0.001)


def test_monitors_are_compared_on_the_same_days(home):
    sql = "select verdict, correlation_among_peers < 0.7 from monitor_check where monitor_id = 'brief'"
    assert home.rows(sql) == [("unconfirmed", True)]


def test_only_a_day_on_which_a_monitor_reads_next_to_nothing_is_flagged(home):
    sql = "select monitor_id, local_date from monitor_flag where local_date >= '2024-01-01'"
    assert home.rows(sql) == [("dead", WORST_DAY.date())]


def test_a_lag_is_the_sensors_if_the_monitor_keeps_time_with_its_peers(home):
    sql = "select monitor_id, is_trusted, hours_late, sensors_hours_late from monitor_check"
    assert home.rows(f"{sql} where coalesce(hours_late, sensors_hours_late) is not null order by 1") == [
        ("late", False, 2, None),
        ("slow", True, None, 1),
        ("stray", False, 1, None),
    ]
    status = " ".join(home("status").out.split())
    assert "late seems 2 hours late in 2024" in status and "The sensors near slow seem 1 hour late in 2024" in status


def test_a_sensor_far_from_any_monitor_takes_the_pooled_model(home):
    fitted = model(home, 43)
    assert (fitted.is_used, fitted.is_pooled, fitted.stations) == (True, True, 3)
    assert rmse(hours_of(home, 43).pm2_5_calibrated - SIX_WEEKS) < 1


def test_a_sensor_takes_the_pooled_model_unless_its_own_is_clearly_better(home):
    few_hours, like_the_pool, unlike_it = model(home, 166), model(home, 40), model(home, 167)
    assert [(each.is_used, each.is_pooled) for each in (few_hours, like_the_pool, unlike_it)] == [
        (True, True),
        (True, True),
        (True, False),
    ]
    assert few_hours.monitor_id == "mixed"


def test_a_sensor_that_reads_low_is_calibrated_only_by_a_model_that_corrects_that(home):
    assert rmse(hours_of(home, 168).pm2_5_calibrated - SIX_WEEKS) < 1
    assert set(hours_of(home, 169).pm2_5_why_uncalibrated) == {"reads unlike its neighbours"}
    fades = hours_of(home, 170)
    assert fades.loc["2024-01"].pm2_5_calibrated.notna().all()
    assert set(fades.loc["2024-02"].pm2_5_why_uncalibrated) == {"reads unlike its neighbours"}


@pytest.mark.parametrize(("period", "step"), [("hour", "h"), ("day", "D")])
@pytest.mark.parametrize("start", ["2024-01-01", "2024-01-15"])
def test_a_scorecard_is_the_line_of_the_sensor_on_the_monitor(home, period, step, start):
    x = OFFICIAL[start:].resample(step).mean().dropna()
    y = BENT.resample(step).mean()[x.index]
    [row] = (row for row in home.ask("scorecard", sensor=10, start=start) if row["period"] == period)
    wanted = [len(x), *np.polyfit(x, y, 1), x.corr(y) ** 2, rmse(y - x)]
    assert [row[name] for name in ("pairs", "slope", "intercept", "r2", "rmse")] == pytest.approx(wanted, abs=0.001)
    assert row["nrmse"] == pytest.approx(100 * rmse(y - x) / x.mean(), abs=0.06)


def test_the_scorecards_table_and_query_agree_and_say_which_target_is_missed(home):
    names = ["sensor_id", "monitor_id", "pollutant", "period", "pairs", "slope", "intercept", "r2", "rmse", "nrmse"]
    asked = home.ask("scorecard")
    table = home.rows(f"select sensor_id::varchar, {', '.join(names[1:])}, meets_targets from sensor_scorecard")
    assert {tuple(row[name] for name in (*names, "meets_targets")) for row in asked} == set(table)
    daily = {row["sensor_id"]: (row["meets_targets"], row["note"]) for row in asked if row["period"] == "day"}
    assert [daily[sensor] for sensor in ("6", "40", "166")] == [
        (True, None),
        (False, "misses slope"),
        (None, "too few pairs to judge"),
    ]


def test_answers_show_raw_calibrated_and_official_side_by_side(home):
    days = {day["local_date"]: day for day in home.ask("city-pm", city="Alike")}
    day = days[f"{WORST_DAY:%Y-%m-%d}"]
    assert day["pm2_5"] < 15 < day["pm2_5_calibrated"] == pytest.approx(day["pm2_5_official"], abs=0.5)
    assert (day["pm2_5_over_who"], day["pm2_5_verdict_from"]) == (True, "official")
    assert (days[SERVICE_DAY]["pm2_5_official"], days[SERVICE_DAY]["pm2_5_verdict_from"]) == (None, "calibrated")
    [late] = home.ask("city-pm", city="Late", start="2024-01-05", end="2024-01-05")
    assert (late["pm2_5_calibrated"], late["pm2_5_verdict_from"]) == (None, "official")
    counts = "pm2_5_days_from_official, pm2_5_days_from_calibrated, pm2_5_official"
    assert home.rows(f"select {counts} from calibrated_city_annual where city = 'Alike'") == [(41, 1, None)]


def test_the_demo_has_a_sensor_that_is_calibrated(demo):
    [fine, _] = demo.ask("calibration", location=1)
    assert fine["is_used"] and fine["rmse"] < fine["raw_rmse"] / 3
    [hour, *_] = demo.ask("location-hours", location=1, start="2024-06-12")
    [sensor] = (row for row in demo.ask("near", lat=48.78, lon=9.18) if row["sensor_id"] == fine["sensor_id"])
    for row in (hour, sensor):
        assert row["pm2_5"] < 0.8 * row["pm2_5_official"] < row["pm2_5_calibrated"] < 1.2 * row["pm2_5_official"]


def test_days_loaded_later_give_the_tables_of_one_build_and_leave_other_weeks_alone(home, project):
    """First come the days that show `pair-odd` to be wrong, and then a Monday, which changes every model a little."""
    stages = ("sensor_id = 131 and DAY >= '2024-01-13' and DAY != '2024-02-05'", "DAY = '2024-02-05'")
    landed = {"sensors_concentration": "local_date", "sensors_sightings": "day"}
    attach = f"attach '{home.path / 'warehouse.duckdb'}' as whole (read_only);"
    project.reset(home.path / "warehouse.duckdb")

    def build(models="int_monitor_stamps+ sensor_flag+ dim_time", *, only_changes=True):
        command = f"run --select {models} --exclude tag:airbnb tag:areas config.materialized:view"
        assert set(project.dbt(command, only_changes=only_changes).values()) == {"success"}
        project.sql("delete from landing.changes")

    def load(days):
        for table, day in landed.items():
            rows = f"from whole.landing.{table} where {days.replace('DAY', day)}"
            project.sql(f"{attach} insert into landing.{table} {rows}")
        project.sql(
            f"insert into landing.changes select distinct 'sensors', day::varchar, false, epoch(day) "
            f"from landing.sensors_sightings where {days.replace('DAY', 'day')}"
        )
        build()

    for table, day in landed.items():
        project.sql(f"delete from landing.{table} where {' or '.join(stages).replace('DAY', day)}")
    build(only_changes=False)
    assert project.sql("select is_trusted from air.monitor_check where monitor_id = 'pair-odd'") == [(True,)]
    load(stages[0])
    untouched = {
        "landing.int_calibration_weeks": ("lowest_humidity_pct", "sensor_id = 5 and day = '2024-01-01'"),
        "landing.int_sensor_lots": ("hours", "sensor_id = 11 and local_date = '2024-01-01' and pollutant = 'pm2_5'"),
        "air.sensor_scorecard_daily": ("sum_x", "sensor_id = 5 and day = '2024-01-01' and period = 'day'"),
        "air.place_daily": ("highest_8_hours", "monitor_id = 'late' and local_date = '2024-01-01'"),
    }
    for table, (column, row) in untouched.items():
        project.sql(f"update {table} set {column} = -1 where {row}")
    load(stages[1])

    def differing(table):
        """The rows that only the one build has, and those that only the steps have."""
        sides = (f"from whole.{table} except all from {table}", f"from {table} except all from whole.{table}")
        return [project.sql(f"{attach} select count(*) from ({side})")[0][0] for side in sides]

    for name in (
        "monitor_check",
        "calibration",
        "sensor_scorecard_daily",
        "place_daily",
        "place_annual",
        "limit_check",
    ):
        assert differing(f"air.{name}") == ([1, 1] if f"air.{name}" in untouched else [0, 0]), name
    pairs = "select distinct monitor_id from landing.int_calibration_weeks where sensor_id = 131"
    assert project.sql(pairs) == [("pair-sound",)]
    assert project.sql("select count(*) from landing.int_calibration_weeks where lowest_humidity_pct = -1") == [(1,)]
    assert project.sql("select count(*) from landing.int_sensor_lots where hours = -1") == [(1,)]

    # On a server, a monitor can be loaded while these models wait for the sensors, and is then not among the changes.
    project.sql("update landing.partitions set load_hash = 1 where source = 'monitors'")
    project.sql("insert into landing.changes values ('sensors', '2024-02-05', false, 1)")
    build("int_monitor_stamps sensor_scorecard_daily")
    assert differing("air.sensor_scorecard_daily") == [0, 0]


@needs_real_files
@pytest.mark.parametrize(("sensor", "unseen_parity"), [(7789, 1), (77891, 0)])
def test_half_of_wellington_roads_weeks_calibrate_the_other_half(aberdeen, sensor, unseen_parity):
    hours = hours_of(aberdeen, sensor).join(real_monitor("wellington-road")["PM2.5"].dropna(), how="inner")
    hours = hours[
        (hours.index.isocalendar().week % 2 == unseen_parity) & (hours.pm2_5_why_uncalibrated != "incomplete")
    ]
    errors = hours.pm2_5_calibrated - hours["PM2.5"]
    assert len(hours) > 5000 and errors.notna().mean() > 0.99
    assert rmse(errors) <= 4 and abs(errors.mean()) <= 0.5
    assert model(aberdeen, sensor, "pm10").reason == "poor fit"


@needs_real_files
def test_union_street_calibrates_nothing_in_spring_2019(aberdeen):
    distrusted = aberdeen.rows("select distinct monitor_id from monitor_check where not is_trusted and year < 2024")
    assert distrusted == [("union-street-roadside",)]
    assert (model(aberdeen, 77892).monitor_id, model(aberdeen, 77892).is_used) == ("wellington-road", True)
