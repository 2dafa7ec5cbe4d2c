"""The air's real models and queries, on hours that are written straight into the tables that they read."""

from decimal import Decimal

import duckdb
import pandas as pd

from airdata_platform.answers.queries import find_query
from airdata_platform.settings import Settings
from airdata_platform.warehouse.duckdb import DuckDBSession
from airdata_platform_tests.air.rendering import rendered

_PLACE = "city varchar, state varchar, country varchar, country_code varchar, latitude double, longitude double"
_HOUR = "hour_utc timestamp, local_date date, local_hour bigint"
_INPUTS = {
    "sensors": {
        "dim_location": f"location_key bigint primary key, location_id bigint, {_PLACE}",
        "fact_concentration": f"""
            sensor_id bigint, location_key bigint, {_HOUR}, pm2_5 double, pm10 double, humidity_pct double,
            is_complete boolean default true, is_indoor boolean default false, is_lower_bound boolean default false,
            pm2_5_stuck boolean default false, pm10_stuck boolean default false""",
        "dim_sensor": "sensor_id bigint, network varchar, own_id varchar, name varchar",
        "int_sensor_days": "sensor_id bigint, location_key bigint",
        "sensor_flag": "sensor_id bigint, location_key bigint, local_date date, pollutant varchar, flag varchar",
        "sensor_health": """
            location_key bigint, month date, pm2_5_is_wrong boolean, pm10_is_wrong boolean, sensor_id bigint""",
    },
    "monitors": {
        "dim_monitor": f"""
            monitor_id varchar, name varchar, {_PLACE},
            pm2_5_hours bigint, pm10_hours bigint, no2_hours bigint, o3_hours bigint, wind_hours bigint""",
        "fact_monitor_hour": f"""
            monitor_id varchar, {_HOUR}, pm2_5 double, pm10 double, no2 double, o3 double,
            wind_speed_ms double, wind_direction_deg double""",
        "monitor_flag": "monitor_id varchar, pollutant varchar, local_date date, flag varchar",
    },
    "both": {
        "monitor_check": "monitor_id varchar, pollutant varchar, year integer, hours_late integer",
    },
    "models": {
        "calibration": """
            sensor_id bigint, location_key bigint, pollutant varchar, model_key varchar, monitor_id varchar,
            is_used boolean, reason varchar default 'poor fit', is_mostly_wrong boolean default false,
            exponent double default 1, intercept double default 0, slope double,
            humid_intercept double, humid_slope double, humidity_slope double,
            lowest_humidity_pct double, highest_humidity_pct double, valid_from_raw double default 0,
            valid_to_raw double default 50""",
        "int_model_periods": "model_key varchar, pollutant varchar, valid_from date, valid_to date",
        "int_trusted_values": "monitor_id varchar, pollutant varchar, hour_utc timestamp, official double",
    },
}
_TABLES = ("dim_place", "int_station_days", "place_daily", "place_annual", "limit_check")
_MODELS = (
    "int_sensor_hours",
    "int_sensor_lots",
    "calibrated_hourly",
    "dim_place",
    "fact_station_hour",
    *_TABLES[1:],
    "int_city_days",
    "city_daily",
    "calibrated_city_daily",
    "int_years_side_by_side",
    "city_annual",
)
_NEEDS = {"int_sensor_hours": "sensors", "int_sensor_lots": "models", "calibrated_hourly": "models"}
_GIVEN_HOUR = "moment - interval 2 hour as hour_utc, moment::date as local_date, hour(moment) as local_hour"


def series(first, last, value, every="D"):
    """`value` is a constant, an array, or a function of the index."""
    index = pd.date_range(first, last, freq=every)
    return pd.Series(value(index) if callable(value) else value, index, dtype=float)


def by_hour(days):
    """Each day's value, in each of its hours."""
    hours = pd.date_range(days.index[0], periods=24 * len(days), freq="h")
    return pd.Series(days.to_numpy().repeat(24), hours)


class Air:
    """Values are by local time, two hours ahead of UTC. The models are built when they are first read."""

    def __init__(self):
        self._connection = duckdb.connect(config={"threads": 1})
        self._connection.execute("create schema air; create schema ops; create table ops.loads (source varchar)")
        self._session = DuckDBSession(self._connection, Settings.model_construct())
        self._connection.execute("use air")
        self._sources, self._built = set(), set()

    def sql(self, statement, values=None):
        self._built = set()
        self._connection.execute(statement, values)

    def _given(self, source, **columns):
        sources = {source, *(["both"] if self._sources - {source} else [])}
        for name in sources - self._sources:
            self.sql("insert into ops.loads values (?)", [name])
            for table, kinds in _INPUTS[name].items():
                self.sql(f"create table {table} ({kinds})")
        self._sources |= sources
        self._connection.register("given", pd.DataFrame(columns).dropna(how="all").reset_index(names="moment"))

    def hours(self, location, values, sensor=None, city="Ulm", state="Swabia", **marks):
        """A location has one sensor of the same id, unless another is named. PM10 is twice PM2.5."""
        self._given("sensors", pm=values)
        place = [location, city, state]
        self.sql("insert or ignore into dim_location values ($1, $1, $2, $3, 'Germany', 'DE', 48, 10)", place)
        self.sql("insert into int_sensor_days values (?, ?)", [sensor or location, location])
        self.sql(
            f"insert into fact_concentration by name select {sensor or location} as sensor_id, "
            f"{location} as location_key, {_GIVEN_HOUR}, pm as pm2_5, 2 * pm as pm10"
            f"{''.join(f', {value} as {name}' for name, value in marks.items())} from given"
        )

    def days(self, location, values, **place):
        self.hours(location, by_hour(values), **place)

    def model(self, location, sensor=None, until="2023-12-31", **formula):
        """A model of PM2.5, for raw values up to 50. PM10 has none."""
        self._given("models", none=pd.Series())
        sensor = sensor or location
        stay = f"{sensor} as sensor_id, {location} as location_key, {sensor} as model_key"
        terms = "".join(f", {value} as {name}" for name, value in formula.items())
        for row in (f"'pm2_5' as pollutant, true as is_used{terms}", "'pm10' as pollutant, false as is_used"):
            self.sql(f"insert into calibration by name select {stay}, {row}")
        self.sql("insert into int_model_periods values (?, 'pm2_5', '2023-01-01', ?)", [sensor, until])

    def monitor(self, name, city="Ulm", km=0, **columns):
        """`km` is how far north of the sensors it stands."""
        self._given("monitors", **columns)
        self.sql(
            f"insert into fact_monitor_hour by name select lower(?) as monitor_id, {_GIVEN_HOUR}, "
            "* exclude (moment) from given",
            [name],
        )
        self.sql(
            "insert into dim_monitor select lower($1), $1, $2, 'Swabia', 'Germany', 'DE', 48 + $3 / 111.2, 10, "
            "count(pm2_5), count(pm10), count(no2), count(o3), count(wind_direction_deg) "
            "from fact_monitor_hour where monitor_id = lower($1)",
            [name, city, km],
        )

    def _build(self, text):
        """Build the models as far as the last that `text` names, and at least as far as the years."""
        inputs = {table for source in self._sources for table in _INPUTS[source]}
        models = [model for model in _MODELS if _NEEDS.get(model) in (None, *self._sources)]
        last = max(place for place, model in enumerate(models) if model in f"{text} place_annual")
        for model in models[: last + 1]:
            if model not in self._built:
                kind, sql = "table" if model in _TABLES else "view", rendered(model, frozenset({*inputs, *models}))
                self._connection.execute(f"create or replace {kind} {model} as {sql}")
                self._built.add(model)

    def rows(self, sql):
        self._build(sql)
        return self._session.rows(sql)

    def ask(self, name, **given):
        query = find_query(name)
        self._build(query.sql)
        result = query.answer(self._session, {name: str(value) for name, value in given.items()}).result
        rows = [[float(value) if isinstance(value, Decimal) else value for value in row] for row in result.rows]
        return [dict(zip(result.columns, row, strict=True)) for row in rows]
