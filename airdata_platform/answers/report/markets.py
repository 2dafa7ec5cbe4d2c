"""The market tables' figures for a city or a layer, in every segment and snapshot."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from airdata_platform.answers.disclosure.arrays import Numbers
from airdata_platform.answers.report import airbnb_sql
from airdata_platform.answers.report.packing import listed, pack_columns
from airdata_platform.warehouse.base import Session

ROOM_TYPES = ("Entire home/apt", "Private room", "Shared room", "Hotel room")
STAYS = ("short", "long")
SEGMENTS = [f"{room}|{stay}" for stay in ("all", *STAYS) for room in ("all", *ROOM_TYPES)]
"""The first has every listing. Where not all can be shown, the earlier ones are."""
KINDS = [(room, stay) for stay in STAYS for room in ("unknown", *ROOM_TYPES)]
KINDS_OF_SEGMENTS = np.array(
    [
        [all(part in ("all", own) for part, own in zip(segment.split("|"), kind, strict=True)) for kind in KINDS]
        for segment in SEGMENTS
    ]
)

COUNTS = (
    "listings",
    "short_let_homes",
    "entire_homes",
    "private_rooms",
    "shared_rooms",
    "hotel_rooms",
    "priced_listings",
    "matched_listings",
    "short_term",
)
"""These only say how many listings there are, and are always shown."""
SUMS = {
    "listings": (
        "estimated_nights",
        "multi_host_listings",
        "minimum_30_nights_or_more",
        "license_blank",
        "license_exempt",
        "license_given",
        "price_outliers",
        "long_quotes",
    ),
    "short_let_homes": ("short_let_homes_over_90_nights", "entire_homes_over_90_nights", "commercial_homes"),
    "priced_listings": ("estimated_revenue",),
    "short_term": ("unlicensed_short_term",),
}
"""The figures that add up, by their base: the count of the listings that they describe."""
PRICES = ("median_price", "price_index", "price_index_since")
_TURNOVER = ("listings_arrived", "listings_found_late", "listings_returned", "listings_left")
_ADDING_UP = (*COUNTS, *(name for names in SUMS.values() for name in names))
_OF_SEGMENTS = tuple(name for name in (*_ADDING_UP, *PRICES) if name != "long_quotes")
# Commercial homes have no range here. Its ends differ from the count by the few homes near a boundary.
_OF_LAYERS = (
    "dwellings",
    "commercial_homes_per_1000",
    *(
        count + ending
        for count in ("listings", "short_let_homes", "entire_homes")
        for ending in ("_low", "_high", "_per_1000", "_per_1000_low", "_per_1000_high")
    ),
)

Figures = dict[str, Numbers]
"""By name, an array by area, segment and snapshot. NaN is no figure, and a date is the number of its snapshot."""


@dataclass(frozen=True)
class Level:
    """A city as a whole, by neighbourhood, or by the areas of one of the user's layers."""

    session: Session
    city: str
    days: Sequence[date]
    division: airbnb_sql.Division
    layer: str | None = None
    areas: Sequence[str] = ("",)
    """The ids of its areas. The last is empty, and stands for the listings that lie in none."""

    def records(self, sql: str, **params: Any) -> list[dict[str, Any]]:
        return self.session.records(sql, params | {"city": self.city, "layer": self.layer})

    def arrow(self, sql: str, **params: Any) -> pa.Table:
        return self.session.arrow(sql, params | {"city": self.city, "layer": self.layer})


def positions(column: pa.ChunkedArray, among: Sequence[Any]) -> Numbers:
    """Where each value stands in a list, or NaN."""
    wanted = pa.array(among)
    found: Numbers = pc.index_in(column.cast(wanted.type), wanted).cast(pa.float64()).to_numpy()
    return found


def _enter(figures: Figures, rows: pa.Table, areas: Sequence[str], days: Sequence[date]) -> None:
    """Put a table's columns into the figures of their names. A table with no `room_type` is of all listings."""
    segments = np.zeros(len(rows))
    if "room_type" in rows.column_names:
        parts = (rows[name].cast(pa.string()) for name in ("room_type", "stay"))
        segments = positions(pc.binary_join_element_wise(*parts, "|"), SEGMENTS)
    cells = np.array([positions(rows["area"], areas), segments, positions(rows["snapshot_date"], days)])
    is_wanted = ~np.isnan(cells).any(axis=0)
    index = tuple(cells[:, is_wanted].astype(int))
    for name in figures.keys() & set(rows.column_names):
        values = positions(rows[name], days) if name == "price_index_since" else rows[name].cast(pa.float64())
        figures[name][index] = np.round(np.asarray(values), 2)[is_wanted]


def _fill_empty(figures: Figures, city: Figures) -> None:
    """Where there are no listings, a sum is zero if the snapshot gives it at all."""
    listings = figures["listings"]
    by_stay = np.nansum(listings[:, [SEGMENTS.index(f"all|{stay}") for stay in STAYS]], axis=1, keepdims=True)
    # This is false for an area that is not covered, and for the listings of no neighbourhood, which have no segments.
    is_counted = listings[:, :1] == by_stay
    is_empty = is_counted & ~(listings > 0)
    for name in (*_ADDING_UP, *_TURNOVER):
        is_given = ~np.isnan(city[name][:, :1])
        figures[name][is_empty & is_given & np.isnan(figures[name])] = 0


def read_segments(levels: Sequence[Level]) -> Iterator[pa.Table]:
    """The rows of each level's segments. The levels are the whole city, its neighbourhoods, and any layers."""
    whole, _, *layers = levels
    columns = ("area", "snapshot_date", "room_type", "stay", *_OF_SEGMENTS)
    rows = whole.arrow(airbnb_sql.columns_of(airbnb_sql.SEGMENTS, columns))
    is_whole = pc.equal(rows["area"], "")
    yield rows.filter(is_whole)
    yield rows.filter(pc.invert(is_whole))
    for level in layers:
        yield level.arrow(airbnb_sql.columns_of(airbnb_sql.LAYER_SEGMENTS, columns))


def read_figures(
    level: Level, segments: pa.Table, long_quotes: Sequence[Numbers], city: Figures | None = None
) -> Figures:
    """All that the tables say of the level's areas. `city` is the answer for the whole city, unless this is that."""
    of_all_listings = (*_OF_SEGMENTS, *_TURNOVER, *(_OF_LAYERS if level.layer else ()))
    shape = (len(level.areas), len(SEGMENTS), len(level.days))
    figures = {name: np.full(shape, np.nan) for name in of_all_listings}
    quotes = np.stack(long_quotes, axis=2)
    figures["long_quotes"] = np.where(quotes > 0, quotes, np.nan)
    figures["listings"][:, 0] = 0
    markets = level.arrow(airbnb_sql.columns_of(level.division.markets, ("area", "snapshot_date", *of_all_listings)))
    for rows in (markets, segments):
        _enter(figures, rows, level.areas, level.days)
    _fill_empty(figures, city or figures)
    return figures


def given(city: Figures, snapshot: int) -> list[str]:
    """The names of the figures that a snapshot's files can support."""
    return [name for name, values in city.items() if not np.isnan(values[0, 0, snapshot])]


def pack_figures(
    figures: Figures, city: Figures, areas: Sequence[str], more: Mapping[str, Sequence[Any]]
) -> dict[str, str]:
    """A packed table for each segment of the city's room types.

    A row is an area, and a cell lists a figure by snapshot. The table of all listings also has the turnover, a layer's
    rates, and the columns in `more`.
    """
    tables = {}
    for position, segment in enumerate(SEGMENTS):
        of_its_room_type = position % (1 + len(ROOM_TYPES))
        if of_its_room_type and not (city["listings"][0, of_its_room_type] > 0).any():
            continue
        names = [name for name in figures if name != "matched_listings"]
        if position:
            names = [name for name in names if name not in (*_TURNOVER, *_OF_LAYERS)]
        columns = {name: listed(values) for name in names if not np.isnan(values := figures[name][:, position]).all()}
        tables[segment] = pack_columns({"area": areas, **columns, **({} if position else more)})
    return tables
