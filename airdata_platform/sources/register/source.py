"""Licence registers as a source. Dagster sees no partitions; the lake and the warehouse have one a city and date."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, groupby
from typing import Any

from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.raw import Delivery, RawPartition
from airdata_platform.reading.cities import is_same_city
from airdata_platform.sources.interface import Concern, Rules, Source
from airdata_platform.sources.register.names import SOURCE_NAME, city_and_date, register_date, registers_of_day
from airdata_platform.sources.register.parameters import PARAMETERS
from airdata_platform.sources.register.tables import NUMBERS
from airdata_platform.tables.ledger import LOADS
from airdata_platform.warehouse.base import Session

_CITIES_SHOWN = 15
_PLACES_NAMED = 20
_COMPARISONS = """
    select
        city, register_city, register_date, snapshot_date, register_fits, days_apart,
        count(case when is_short_let and register_status = 'found' then 1 end) as found,
        count(case when register_status = 'not_found' then 1 end) as not_found,
        count(case when is_short_let and register_status = 'unconfirmed' then 1 end) as unconfirmed,
        count(case when reason = 'register too far in date' then 1 end) as too_far
    from (select *, max(snapshot_date) over (partition by city) as newest from listing_register) as listings
    where snapshot_date = newest
    group by city, register_city, register_date, snapshot_date, register_fits, days_apart
    order by city
"""


def _places_left_out(session: Session, city: str) -> list[str]:
    """The districts or neighbourhoods that the city's register does not seem to cover, the largest first."""
    return session.column(
        "select place_not_covered from listing_register where city = :city and place_not_covered is not null "
        "group by place_not_covered order by count(*) desc, place_not_covered",
        {"city": city},
    )


def _describe(session: Session, comparison: Mapping[str, Any]) -> str:
    """How a city's newest snapshot compares with its register, and what to do if that is in doubt."""
    city, day = comparison["city"], comparison["register_date"]
    line = (
        f"{city} {comparison['snapshot_date']} against the register of {day}: of its short lets, "
        f"{comparison['found']:,} are found, {comparison['not_found']:,} not found and "
        f"{comparison['unconfirmed']:,} unconfirmed."
    )
    if not comparison["register_fits"]:
        return Concern(
            f"{line} Too few match for any to be called unregistered. If the column or the city is wrong, load it "
            f"again with the right column, or run `airdata withdraw register {comparison['register_city']} {day}`."
        )
    if left_out := _places_left_out(session, city):
        more = f" and {len(left_out) - _PLACES_NAMED:,} more" if left_out[_PLACES_NAMED:] else ""
        line += (
            f" It does not seem to cover {', '.join(left_out[:_PLACES_NAMED])}{more}, "
            "so nobody there is called unregistered."
        )
    if comparison["too_far"]:
        days = comparison["days_apart"]
        return Concern(f"{line} The dates are {days:,} days apart. Load a nearer register to confirm them.")
    return Concern(line) if left_out else line


def _twice_loaded(session: Session) -> Iterator[str]:
    """A line for each city that has two registers of one date, under two spellings."""
    registers = session.rows("select register_date, city from dim_register order by register_date, city")
    for day, of_day in groupby(registers, key=lambda register: register[0]):
        for (_, one), (_, other) in combinations(of_day, 2):
            if is_same_city(one, other):
                yield Concern(
                    f"{one} and {other} both have a register of {day}, and only one is used. "
                    "Load the right one again, which takes out the other."
                )


def _comparison_lines(session: Session) -> Iterator[str]:
    """A line for each city that has a register."""
    tables = session.columns()
    if ("airbnb", "dim_register") not in tables:
        return
    comparisons = session.records(_COMPARISONS) if ("airbnb", "listing_register") in tables else []
    yield from _twice_loaded(session)
    yield from (_describe(session, comparison) for comparison in comparisons)
    for city in session.column("select distinct city from dim_register order by city"):
        if not any(is_same_city(city, comparison["city"]) for comparison in comparisons):
            yield Concern(f"{city} has a register, but no snapshot of that name. Run `airdata load airbnb {city}`.")


class Register(Source):
    name = dbt_source = SOURCE_NAME
    title = "Licence registers"
    credit = "Licence numbers from the registers that were loaded."
    schema = "airbnb"
    is_private = True
    version = 3
    tables = (NUMBERS,)
    parameters = PARAMETERS

    def rules(self, home: Home, session: Session, built_with: Sequence[tuple[str, str, str]]) -> Rules:
        """The column that each published register was read from."""
        sql = f"select partition_key, sha256 from {session.name(LOADS)} where source = :source"
        lines = []
        for partition, sha256 in sorted(session.rows(sql, {"source": self.name})):
            raw = RawPartition(home.lake, self.name, partition)
            if published := [delivery for delivery in raw.active() if delivery.files[0].sha256 == sha256]:
                column, sheets = published[-1].options["column"], published[-1].options.get("sheets")
                where = f" of the sheets {', '.join(sheets)}" if sheets else ""
                lines.append(f"{partition.replace('|', ' ')} is the column {column!r}{where}")
        return Rules({}, lines)

    def named(self, home: Home, what: Sequence[str]) -> Mapping[str, Sequence[Delivery]]:
        *city, day = " ".join(what).replace("|", " ").split() or [""]
        if not city:
            raise AirdataError("Name a city and a date: `airdata withdraw register toronto 2026-06-03`.")
        spellings = registers_of_day(home.lake, " ".join(city), register_date(day))
        return {raw.partition: active for raw in spellings if (active := raw.active())}

    def first_question(self, partition: str) -> str:
        return f"airdata query unregistered --param city={city_and_date(partition)[0]}"

    def holdings(self, home: Home, session: Session) -> Iterable[Mapping[str, Any]]:
        return session.records("select city, register_date, numbers from dim_register order by city, register_date")

    def coverage(self, home: Home, session: Session | None) -> Iterable[str]:
        if session:
            for row in self.holdings(home, session):
                yield f"{row['city']} {row['register_date']}: {row['numbers']:,} numbers"
            yield from _comparison_lines(session)

    def summary(self, home: Home, session: Session) -> Iterable[str]:
        sql = "select city, count(*), max(register_date) from dim_register group by city order by city"
        return [f"{city}: the newest of {count:,} is of {day}" for city, count, day in session.rows(sql)]

    def advice(self, session: Session, loaded: str) -> Iterable[str]:
        """After a register, how each city compares. After a snapshot, only what needs something done."""
        if loaded not in (self.name, "airbnb"):
            return ()
        lines = [line for line in _comparison_lines(session) if loaded == self.name or isinstance(line, Concern)]
        return lines[:_CITIES_SHOWN]


SOURCE = Register()
