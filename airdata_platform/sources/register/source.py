"""Licence registers as a source. Dagster sees no partitions; the lake and the warehouse have one a city and date."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.raw import Delivery, RawPartition
from airdata_platform.sources.interface import Source
from airdata_platform.sources.register.deliveries import SOURCE_NAME, partition_of
from airdata_platform.sources.register.parameters import PARAMETERS
from airdata_platform.sources.register.tables import NUMBERS
from airdata_platform.warehouse.base import Session

_CITIES_SHOWN = 15
_COMPARISONS = """
    select
        city, register_city, register_date, snapshot_date, register_fits, days_apart,
        sum(case when is_short_let and register_status = 'found' then 1 else 0 end) as found,
        sum(case when register_status = 'not_found' then 1 else 0 end) as not_found,
        sum(case when is_short_let and register_status = 'unconfirmed' then 1 else 0 end) as unconfirmed,
        sum(case when reason = 'register too far in date' then 1 else 0 end) as too_far
    from (select *, max(snapshot_date) over (partition by city) as newest from listing_register) as listings
    where snapshot_date = newest
    group by city, register_city, register_date, snapshot_date, register_fits, days_apart
    order by city
"""


def _describe(comparison: Mapping[str, Any]) -> str:
    """How a city's newest snapshot compares with its register, and what to do if that is in doubt."""
    city, day = comparison["city"], comparison["register_date"]
    line = (
        f"{city} {comparison['snapshot_date']} against the register of {day}: of its short lets, "
        f"{comparison['found']:,} are found, {comparison['not_found']:,} not found and "
        f"{comparison['unconfirmed']:,} unconfirmed."
    )
    if not comparison["register_fits"]:
        return (
            f"{line} Too few match for any to be called unregistered. If the column or the city is wrong, load it "
            f"again with the right column, or run `airdata withdraw register {comparison['register_city']} {day}`."
        )
    if comparison["too_far"]:
        return f"{line} The dates are {comparison['days_apart']:,} days apart. Load a nearer register to confirm them."
    return line


def _comparison_lines(session: Session, *, only_doubts: bool = False) -> Iterator[str]:
    """A line for each city that has a register, or only for those that need something done."""
    columns = session.columns()
    if ("airbnb", "dim_register") not in columns:
        return
    comparisons = session.records(_COMPARISONS) if ("airbnb", "listing_register") in columns else []
    for comparison in comparisons:
        if not only_doubts or comparison["too_far"] or not comparison["register_fits"]:
            yield _describe(comparison)
    compared = {comparison[name].replace("-", "") for comparison in comparisons for name in ("city", "register_city")}
    for city in session.column("select distinct city from dim_register order by city"):
        if compared.isdisjoint({city.replace("-", ""), f"{city}city".replace("-", "")}):
            yield f"{city} has a register, but no snapshot of that name. Load one with `airdata load airbnb {city}`."


class Register(Source):
    name = dbt_source = SOURCE_NAME
    title = "Licence registers"
    credit = "Licence numbers from the registers that were loaded."
    schema = "airbnb"
    is_private = True
    version = 1
    tables = (NUMBERS,)
    parameters = PARAMETERS

    def named(self, home: Home, what: Sequence[str]) -> Mapping[str, Sequence[Delivery]]:
        *city, day = " ".join(what).replace("|", " ").split() or [""]
        if not city:
            raise AirdataError("Name a city and a date: `airdata withdraw register toronto 2026-06-03`.")
        raw = RawPartition(home.lake, self.name, partition_of(" ".join(city), day))
        deliveries = raw.active()
        return {raw.partition: deliveries} if deliveries else {}

    def coverage(self, home: Home, session: Session | None) -> Iterable[str]:
        if not session:
            return
        registers: dict[str, list[str]] = {}
        for city, day, numbers in session.rows("select city, register_date, numbers from dim_register order by 1, 2"):
            registers.setdefault(city, []).append(f"{day} ({numbers:,} numbers)")
        for city, dates in list(registers.items())[:_CITIES_SHOWN]:
            yield f"{city}: {', '.join(dates[-3:])}{f', and {len(dates) - 3:,} earlier' if dates[3:] else ''}"
        if len(registers) > _CITIES_SHOWN:
            yield f"and {len(registers) - _CITIES_SHOWN:,} more cities: see dim_register"
        yield from list(_comparison_lines(session))[:_CITIES_SHOWN]

    def advice(self, session: Session, loaded: str) -> Iterable[str]:
        if loaded not in (self.name, "airbnb"):
            return ()
        return list(_comparison_lines(session, only_doubts=loaded != self.name))[:_CITIES_SHOWN]


SOURCE = Register()
