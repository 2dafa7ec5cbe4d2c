"""Find the cities that a user names, in each of the spellings that the tables have."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from airdata_platform.answers.export_content import ExportedTable
from airdata_platform.errors import AirdataError
from airdata_platform.reading.typed import among, choose, choose_city
from airdata_platform.warehouse.base import Session

PLACE_COLUMNS = ("city", "state", "country_code")


class Place(NamedTuple):
    """A city as one table has it. What the table does not say is empty."""

    city: str
    state: str
    country_code: str


Places = Mapping[str, set[Place]]
"""By the title of a table, the places in it."""


def place_expressions(table: ExportedTable) -> list[str]:
    """SQL for the parts of a row's `Place`."""
    columns = (table.columns.get(name) for name in PLACE_COLUMNS)
    return [f"coalesce(cast({column.sql} as varchar), '')" if column else "''" for column in columns]


def read_places(session: Session, tables: Sequence[ExportedTable]) -> Places:
    """The places of each table that has a `city`. Facts are large, so they are not read if a dimension lists them."""
    with_city = [table for table in tables if "city" in table.columns]
    listed = {table.schema for table in with_city if table.name.startswith("dim_") and not table.is_private}
    places = {}
    for table in with_city:
        if not (table.name.startswith("fact_") and table.schema in listed):
            rows = session.rows(f"select distinct {', '.join(place_expressions(table))} from {table.relation}")
            places[table.title] = {Place(*row) for row in rows}
    return places


def _spellings(typed: str, places: Places) -> set[str]:
    """What the tables call the typed city. As in queries, its other names count in a schema that lacks this one."""
    by_schema: dict[str, set[str]] = {}
    for title, of_table in places.items():
        by_schema.setdefault(title.partition(".")[0], set()).update(place.city for place in of_table if place.city)
    spellings = {typed}
    for cities in by_schema.values():
        if cities and not among([typed], cities):
            with suppress(AirdataError):
                spellings.add(choose_city(typed, cities))
    return set(among(spellings, set().union(*by_schema.values())))


def _in_region(namesakes: set[Place], region: str) -> set[Place]:
    """Those in this state or country. One that does not say where it is goes with the others of its spelling."""
    region = choose("state or country", region, {part for place in namesakes for part in place[1:] if part})
    inside = {place for place in namesakes if among([region], place[1:])}
    countries = {place.country_code for place in inside}
    inside |= {place for place in namesakes if not place.state and place.country_code in countries - {""}}
    elsewhere = {place.city for place in namesakes if place.country_code} - {place.city for place in inside}
    return inside | {place for place in namesakes if not any(place[1:]) and place.city not in elsewhere}


def _refuse_namesakes(typed: str, namesakes: set[Place], places: Places) -> None:
    """Raise if these are in several countries, or one table has them in several states."""
    located = {place for place in namesakes if place.country_code}
    in_states = [{place[1:] for place in located & of_table if place.state} for of_table in places.values()]
    has_several_countries = len({place.country_code for place in located}) > 1
    if has_several_countries or any(len(states) > 1 for states in in_states):
        regions = sorted({place.country_code if has_several_countries else place.state for place in located} - {""})
        name = typed.rpartition(",")[0] or typed
        options = " or ".join(f'--city "{name}, {region}"' for region in regions)
        raise AirdataError(f"Several cities are named {name}. Give {options}.")


def _find(typed: str, places: Places) -> set[Place]:
    known = set().union(*places.values())
    spellings, region = _spellings(typed, places), ""
    if not spellings and "," in typed:
        name, _, region = typed.rpartition(",")
        spellings = _spellings(name, places)
    if not spellings:
        spellings = {choose("city", typed, {place.city for place in known if place.city})}
    found = {place for place in known if place.city in spellings}
    if region.strip():
        found = _in_region(found, region.strip())
    _refuse_namesakes(typed, found, places)
    return found


def find_places(typed: Iterable[str], places: Places) -> set[Place]:
    """The places that are meant. A name may be followed by a comma and a state or a country's code."""
    return {place for name in typed for place in _find(name, places)}
