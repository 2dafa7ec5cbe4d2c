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


def _in_city(values: Values) -> str:
    """SQL that keeps to the query's city. A user's query may have none."""
    return " where city = :city" if "city" in values else ""


def _neighbourhood(session: Session, typed: str | None, values: Values) -> str | None:
    """The neighbourhood that was named. None stands for the whole city."""
    if not typed:
        return None
    known = session.column(f"select neighbourhood from dim_neighbourhood{_in_city(values)}", values)
    return choose(f"neighbourhood in {values.get('city', 'any city')} named", typed, known)


def _snapshot(session: Session, typed: str | None, values: Values) -> date:
    """The snapshot of a date, the last of a month, or else the city's newest."""
    sql = f"select distinct snapshot_date from dim_snapshot{_in_city(values)} order by 1"
    days: list[date] = session.column(sql, values)
    if not days:
        raise AirdataError("No snapshot is loaded. Start with `airdata load airbnb CITY`.")
    if not typed:
        return days[-1]
    in_month = [day for day in days if f"{day:%Y-%m}" == typed]
    day = in_month[-1] if in_month else as_date("snapshot", typed)
    if day not in days:
        place = values.get("city", "The warehouse")
        raise AirdataError(f"{place} has no snapshot of {day}. Held: {', '.join(map(str, days))}.")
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
    Parameter("city", _city, "A city of Inside Airbnb.", default="the only city held", example="boston"),
    Parameter("neighbourhood", _neighbourhood, "A neighbourhood of that city.", default="the whole city"),
    Parameter("snapshot", _snapshot, "A snapshot's date, or its month, such as 2024-06.", default="the newest"),
    Parameter("nights", _nights, "The nights a year that a home must exceed.", default="90"),
)
