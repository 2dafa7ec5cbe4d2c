"""The hosts with the most listings in each area and segment of a snapshot."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from airdata_platform.answers.disclosure.arrays import Indexes, Layer, Numbers, numbered, sums_by_place_and_kind
from airdata_platform.answers.report.markets import KINDS, KINDS_OF_SEGMENTS, ROOM_TYPES, SEGMENTS
from airdata_platform.answers.report.packing import listed, pack_columns

_HOSTS_SHOWN = 10
_IS_HOME = np.array([room == ROOM_TYPES[0] for room, _ in KINDS])

Ranking = dict[str, NDArray[Any]]
"""Columns, with a row for each host that is shown in an area."""


class Hosts:
    """A snapshot's hosts that have at least `fewest` listings. Their revenue is ranked too if the listings have one."""

    def __init__(self, day: date, listings: pa.Table, kinds: Indexes, fewest: int) -> None:
        ids, hosts = numbered(listings["host_id"].cast(pa.int64()).fill_null(0).to_numpy())
        self._is_theirs = (np.bincount(hosts)[hosts] >= fewest) & listings["host_id"].is_valid().to_numpy()
        self._day, self._fewest, self._ids = day, fewest, ids
        self._hosts, self._kinds = hosts[self._is_theirs], kinds[self._is_theirs]

        names = pa.table({"host": self._hosts, "name": listings["host_name_then"].filter(self._is_theirs)})
        names = names.group_by("host", use_threads=False).aggregate([("name", "max")])
        self._names = np.full(len(ids), None, object)
        self._names[names["host"].to_numpy()] = names["name_max"].to_numpy()

        self._revenues: Numbers | None = None
        if "estimated_revenue" in listings.column_names:
            self._revenues = listings["estimated_revenue"].cast(pa.float64()).to_numpy()[self._is_theirs]

    def largest(self, layer: Layer, area_ids: Sequence[str]) -> Iterator[tuple[str, Ranking]]:
        """Each segment that has any such host in an area of the layer, and its ranking."""
        # A portfolio is what one host has in one area.
        pairs, of_listing = numbered(self._hosts * layer.size + layer.places[self._is_theirs])
        hosts, areas = np.divmod(pairs, layer.size)

        def by_portfolio_and_kind(values: Numbers) -> Numbers:
            return sums_by_place_and_kind(Layer(of_listing, len(pairs)), self._kinds, values, len(KINDS))

        counts = by_portfolio_and_kind(np.ones(len(of_listing)))
        if self._revenues is not None:
            revenues = by_portfolio_and_kind(np.nan_to_num(self._revenues))
            with_revenue = by_portfolio_and_kind(1.0 * ~np.isnan(self._revenues))
        large = np.flatnonzero(counts.sum(axis=1) >= self._fewest)
        for segment, its_kinds in zip(SEGMENTS, KINDS_OF_SEGMENTS, strict=True):
            totals = counts[large][:, its_kinds].sum(axis=1)
            chosen, totals = large[totals >= self._fewest], totals[totals >= self._fewest]
            in_order = chosen[np.lexsort((self._ids[hosts[chosen]], -totals, areas[chosen]))]
            ranks = np.arange(len(in_order)) - np.searchsorted(areas[in_order], areas[in_order])
            shown = in_order[ranks < _HOSTS_SHOWN]
            if not shown.size:
                continue
            ranking = {
                "area": np.array(area_ids, object)[areas[shown]],
                "snapshot_date": np.array([self._day.isoformat()], object).repeat(len(shown)),
                "host_id": self._ids[hosts[shown]],
                "host_name": self._names[hosts[shown]],
                "listings": counts[shown] @ its_kinds,
                "entire_homes": counts[shown] @ (its_kinds & _IS_HOME),
            }
            if self._revenues is not None:
                is_known = with_revenue[shown] @ its_kinds > 0
                ranking["estimated_revenue"] = np.where(is_known, revenues[shown] @ its_kinds, np.nan)
            yield segment, ranking


def _packed(rankings: Sequence[Ranking]) -> str:
    columns = {name: np.concatenate([each[name] for each in rankings]) for name in rankings[0]}
    lists = {name: listed(values) if values.dtype == float else values.tolist() for name, values in columns.items()}
    return pack_columns(lists | {"host_id": list(map(str, lists["host_id"]))})


def pack_hosts(by_segment: Mapping[str, Sequence[Ranking]]) -> dict[str, str]:
    """A packed table for each segment, from its rankings in every snapshot."""
    return {segment: _packed(rankings) for segment, rankings in by_segment.items()}
