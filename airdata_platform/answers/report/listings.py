"""What the report needs of single listings: where sums would expose them, the largest hosts, and the long quotes.

Each snapshot is read once, for all of a city's levels and segments.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from airdata_platform.answers.disclosure import FEWEST_LISTINGS
from airdata_platform.answers.disclosure.arrays import Flags, Indexes, Layer, Numbers, sums_by_place_and_kind
from airdata_platform.answers.report import airbnb_sql
from airdata_platform.answers.report.hosts import Hosts, Ranking
from airdata_platform.answers.report.markets import KINDS, KINDS_OF_SEGMENTS, ROOM_TYPES, STAYS, Level, positions
from airdata_platform.answers.report.withholding import hidden_sums

_SNAPSHOTS_A_QUERY = 5
"""More would take too much memory. Fewer would take too long, since each query may scan all of `listing_area`."""


@dataclass
class FromListings:
    """What one level takes from the listings."""

    long_quotes: list[Numbers] = field(default_factory=list)
    """For each snapshot, by area and segment, the quotes that are no price, since they are for over a month."""
    hidden: list[dict[str, Flags]] = field(default_factory=list)
    """For each snapshot, what `hidden_sums` gives. It is empty in a private report."""
    hosts: dict[str, list[Ranking]] = field(default_factory=lambda: defaultdict(list))
    """By segment, its largest hosts in each snapshot."""


def _positions_or(column: pa.ChunkedArray, among: Sequence[Any], otherwise: int) -> Indexes:
    return np.nan_to_num(positions(column, among), nan=otherwise).astype(np.intp)


def _floats(column: pa.ChunkedArray) -> Numbers:
    values: Numbers = column.cast(pa.float64()).fill_null(0).to_numpy()
    return values


def _snapshots(levels: Sequence[Level], is_shared: bool) -> Iterator[tuple[date, pa.Table, list[Layer]]]:
    """Each snapshot's day and listings, and the areas that they lie in at each level."""
    whole, *divided = levels
    layers = {f"layer_{number}": level.layer for number, level in enumerate(levels) if level.layer}
    # An area's revenue less that of its largest host can be a single listing's.
    sql = airbnb_sql.listings(layers, [] if is_shared else ["estimated_revenue"])
    for start in range(0, len(whole.days), _SNAPSHOTS_A_QUERY):
        days = whole.days[start : start + _SNAPSHOTS_A_QUERY]
        of_days = whole.arrow(sql, first=days[0], last=days[-1], **layers)
        for day in days:
            listings = of_days.filter(pc.equal(of_days["snapshot_date"], day))
            areas = [
                Layer(_positions_or(listings[column], level.areas, len(level.areas) - 1), len(level.areas))
                for level, column in zip(divided, ("neighbourhood", *layers), strict=True)
            ]
            yield day, listings, [Layer(np.zeros(len(listings), np.intp), 1), *areas]


def _kinds(listings: pa.Table) -> Indexes:
    """Each listing's position in `KINDS`."""
    stays, rooms = _positions_or(listings["stay"], STAYS, 0), _positions_or(listings["room_type"], ROOM_TYPES, -1)
    return stays * (1 + len(ROOM_TYPES)) + 1 + rooms


def read_listings(levels: Sequence[Level], is_shared: bool) -> list[FromListings]:
    """What each of the `levels` takes. They are the whole city, its neighbourhoods, and any layers."""
    found = [FromListings() for _ in levels]
    for day, listings, layers in _snapshots(levels, is_shared):
        kinds = _kinds(listings)
        hosts = Hosts(day, listings, kinds, FEWEST_LISTINGS if is_shared else 2)
        for level, layer, its in zip(levels, layers, found, strict=True):
            long_quotes = sums_by_place_and_kind(layer, kinds, _floats(listings["is_long_quote"]), len(KINDS))
            its.long_quotes.append(long_quotes @ KINDS_OF_SEGMENTS.T)
            for segment, ranking in hosts.largest(layer, level.areas):
                its.hosts[segment].append(ranking)
        if is_shared:
            hidden = hidden_sums(kinds, _floats(listings["is_priced"]), _floats(listings["is_short_term"]), layers)
            for its, of_level in zip(found, hidden, strict=True):
                its.hidden.append(of_level)
    return found
