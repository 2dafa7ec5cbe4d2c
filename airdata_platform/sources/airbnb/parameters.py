"""The parameters of Inside Airbnb's named queries."""

from datetime import date

from airdata_platform.errors import AirdataError
from airdata_platform.reading.typed import as_date, as_number, choose, choose_city
from airdata_platform.sources.interface import Parameter, Values
from airdata_platform.warehouse.base import Session

MOST_ESTIMATED_NIGHTS = 255
"""The cap in `fact_listing_snapshot.estimated_nights`."""


def _city(session: Session, typed: str | None, _: Values) -> str:
    """The city that was named, or else the only one that is loaded."""
    cities: list[str] = session.column("select distinct city from dim_snapshot order by city")
    if typed is not None:
        return choose_city(typed, cities)
    if len(cities) != 1:
        raise AirdataError(f"Give --param city=NAME. Cities held: {', '.join(cities) or 'none'}.")
    return cities[0]


def _neighbourhood(session: Session, typed: str | None, values: Values) -> str | None:
    """The neighbourhood that was named. None stands for the whole city."""
    if not typed:
        return None
    known = session.column("select neighbourhood from dim_neighbourhood where city = :city", values)
    return choose(f"neighbourhood in {values['city']} named", typed, known)


def _snapshot(session: Session, typed: str | None, values: Values) -> date:
    """The snapshot of a date, the last of a month, or else the city's newest."""
    days: list[date] = session.column("select snapshot_date from dim_snapshot where city = :city order by 1", values)
    if not typed:
        return days[-1]
    in_month = [day for day in days if f"{day:%Y-%m}" == typed]
    day = in_month[-1] if in_month else as_date("snapshot", typed)
    if day not in days:
        raise AirdataError(f"{values['city']} has no snapshot of {day}. Held: {', '.join(map(str, days))}.")
    return day


def _nights(_: Session, typed: str | None, __: Values) -> int:
    """The nights a year that a home must exceed to count as busy."""
    nights = int(as_number("nights", typed or "90", 0, 366))
    if nights >= MOST_ESTIMATED_NIGHTS:
        raise AirdataError(
            f"Inside Airbnb's model stops at {MOST_ESTIMATED_NIGHTS} nights a year, so it cannot tell which homes are "
            f"let for more than {nights}. With nights={MOST_ESTIMATED_NIGHTS - 1} you get those that reach its limit."
        )
    return nights


PARAMETERS = (
    Parameter("city", _city),
    Parameter("neighbourhood", _neighbourhood),
    Parameter("snapshot", _snapshot),
    Parameter("nights", _nights),
)
