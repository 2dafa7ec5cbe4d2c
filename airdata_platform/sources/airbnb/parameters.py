"""The parameters of Inside Airbnb's named queries."""

from datetime import date

from airdata_platform.errors import AirdataError
from airdata_platform.reading.typed import as_date, as_number, choose
from airdata_platform.sources.interface import Parameter, Values
from airdata_platform.warehouse.base import Session


def _city(session: Session, typed: str | None, _: Values) -> str:
    cities: list[str] = session.column("select distinct city from dim_snapshot order by city")
    if typed is None and len(cities) == 1:
        return cities[0]
    if typed is None:
        raise AirdataError(f"Give --param city=NAME. Cities held: {', '.join(cities) or 'none'}.")
    return choose("city", typed, cities)


def _neighbourhood(session: Session, typed: str | None, values: Values) -> str | None:
    sql = "select neighbourhood from dim_neighbourhood where city = :city"
    return choose(f"neighbourhood in {values['city']} named", typed, session.column(sql, values)) if typed else None


def _snapshot(session: Session, typed: str | None, values: Values) -> date:
    days: list[date] = session.column("select snapshot_date from dim_snapshot where city = :city order by 1", values)
    in_month = [day for day in days if f"{day:%Y-%m}" == typed]
    day = in_month[-1] if in_month else as_date("snapshot", typed) if typed else days[-1]
    if day not in days:
        raise AirdataError(f"{values['city']} has no snapshot of {day}. Held: {', '.join(map(str, days))}.")
    return day


PARAMETERS = (
    Parameter("city", _city),
    Parameter("neighbourhood", _neighbourhood),
    Parameter("snapshot", _snapshot),
    Parameter("nights", lambda _, typed, __: int(as_number("nights", typed or "90", 0, 365))),
)
