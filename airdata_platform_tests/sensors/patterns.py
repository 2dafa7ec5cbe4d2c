"""The tables that the queries of patterns read, filled straight from generated values, with no load."""

from decimal import Decimal

import duckdb
import pandas as pd

from airdata_platform.answers.queries import find_query
from airdata_platform.settings import Settings
from airdata_platform.warehouse.duckdb import DuckDBSession

_TABLES = """
    create table dim_time as select range as hour from range(24);
    create table dim_location (
        location_key bigint, location_id bigint, city varchar, state varchar, country varchar, country_code varchar,
        latitude double, longitude double
    );
    create table sensor_flag (sensor_id bigint, location_key bigint, local_date date, pollutant varchar, flag varchar);
    create table fact_concentration (
        sensor_id bigint, location_key bigint, hour_utc timestamp, local_date date, local_hour bigint,
        pm2_5 double, pm10 double, is_complete boolean default true, is_indoor boolean,
        pm2_5_stuck boolean default false, pm10_stuck boolean default false, is_lower_bound boolean default false
    );
    create table location_daily (
        location_key bigint, local_date date, pm2_5 double, pm10 double,
        pm2_5_is_local_peak boolean default false, pm10_is_local_peak boolean default false,
        pm2_5_over_who boolean, pm10_over_who boolean
    );
    create view city_daily as
    select city, state, country_code, local_date, avg(pm2_5) as pm2_5, avg(pm10) as pm10,
        avg(pm2_5) > 15 as pm2_5_over_who, avg(pm10) > 45 as pm10_over_who
    from location_daily join dim_location using (location_key) group by all;
"""


def series(first, last, value, every="D"):
    """`value` is a constant, an array, or a function of the index."""
    index = pd.date_range(first, last, freq=every)
    return pd.Series(value(index) if callable(value) else value, index, dtype=float)


class Air:
    """A location has one sensor of the same id, unless another is named. PM10 is twice PM2.5."""

    def __init__(self):
        self.sql = (connection := duckdb.connect()).execute
        self.sql(_TABLES)
        self._connection, self._session = connection, DuckDBSession(connection, Settings.model_construct())

    def _place(self, location, city, state):
        self.sql("delete from dim_location where location_key = ?", [location])
        self.sql("insert into dim_location values ($1, $1, $2, $3, 'Germany', 'DE', 0, 0)", [location, city, state])

    def _given(self, values):
        self._connection.register("given", pd.DataFrame({"moment": values.index, "pm": values.to_numpy()}).dropna())

    def days(self, location, values, city="Ulm", state="Swabia"):
        self._place(location, city, state)
        self._given(values)
        self.sql(
            f"insert into location_daily by name select {location} as location_key, moment as local_date, "
            "pm as pm2_5, 2 * pm as pm10, pm > 15 as pm2_5_over_who, 2 * pm > 45 as pm10_over_who from given"
        )

    def hours(self, location, values, sensor=None, **marks):
        """`values` are by local time, two hours ahead of UTC. The location's first sensor gives its days too."""
        if sensor is None:
            by_day = values.resample("D")
            self.days(location, by_day.mean().where(by_day.count() >= 18).fillna(-1))
            self.sql("update location_daily set pm2_5 = null, pm10 = null where pm2_5 = -1")
        self._given(values)
        self.sql(
            f"insert into fact_concentration by name select {sensor or location} as sensor_id, "
            f"{location} as location_key, moment - interval 2 hour as hour_utc, moment::date as local_date, "
            f"hour(moment) as local_hour, pm as pm2_5, 2 * pm as pm10"
            f"{''.join(f', {value} as {name}' for name, value in marks.items())} from given"
        )

    def ask(self, name, **given):
        result = find_query(name).answer(self._session, {name: str(value) for name, value in given.items()}).result
        rows = [[float(value) if isinstance(value, Decimal) else value for value in row] for row in result.rows]
        return [dict(zip(result.columns, row, strict=True)) for row in rows]
