"""The parameters of the sensors' named queries. Each function turns what was typed into the query's value."""

from datetime import date

from airdata_platform.errors import AirdataError
from airdata_platform.reading.typed import as_date, as_number, as_period, choose, choose_city
from airdata_platform.sources.interface import Parameter, Values
from airdata_platform.warehouse.base import Session


def _needed(name: str, typed: str | None) -> str:
    if not typed:
        raise AirdataError(f"Give --param {name}=VALUE.")
    return typed


def _country(session: Session, typed: str | None, _: Values) -> str | None:
    """The code of a country that was given by its name or its code."""
    codes = dict(session.rows("select distinct country, country_code from dim_location where country is not null"))
    codes |= {code: code for code in codes.values()}
    return codes[choose("country", typed, codes)] if typed else None


def _city(session: Session, typed: str | None, _: Values) -> str:
    return choose_city(_needed("city", typed), session.column("select distinct city from dim_location"))


def _day(session: Session, typed: str | None, values: Values) -> date:
    """By default, the city's latest day."""
    if typed:
        return as_date("day", typed)
    sql = "select max(day) from fact_sensor_day inner join dim_location using (location_key) where city = :city"
    latest: date = session.column(sql, values)[0]
    return latest


def _location(session: Session, typed: str | None, _: Values) -> int:
    known = map(str, session.column("select distinct location_id from dim_location"))
    return int(choose("location", _needed("location", typed), known))


def _number(name: str, low: float, high: float, default: str | None = None) -> Parameter:
    def resolve(_session: Session, typed: str | None, _values: Values) -> float:
        return as_number(name, _needed(name, typed or default), low, high)

    return Parameter(name, resolve)


def _start(_session: Session, typed: str | None, _values: Values) -> date:
    """The first day of the year, month or date that was given."""
    return as_period("start", typed or "2015")[0]


def _end(_session: Session, typed: str | None, values: Values) -> date:
    """The last day of the year, month or date that was given."""
    end = as_period("end", typed or "2199")[1]
    if end < values.get("start", end):
        raise AirdataError(f"end, {end}, is before start, {values['start']}.")
    return end


PARAMETERS = (
    Parameter("country", _country),
    Parameter("city", _city),
    Parameter("day", _day),
    Parameter("location", _location),
    _number("lat", -90, 90),
    _number("lon", -180, 180),
    _number("km", 0, 20_000, "5"),
    Parameter("start", _start),
    Parameter("end", _end),
)
