"""Whether a day is whole: what the archive listed for it, against what is held. `airdata status` shows the result."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import date, timedelta
from itertools import groupby
from typing import NamedTuple

from airdata_platform.lake.base import Lake, parse_json, read_json, write_json
from airdata_platform.lake.raw import Delivery, deliveries_by_partition, partition_path
from airdata_platform.sources.interface import Concern
from airdata_platform.sources.sensors.names import days_between
from airdata_platform.sources.sensors.networks.loaded import is_a_sensor
from airdata_platform.tables.ledger import LOADS
from airdata_platform.warehouse.base import Session

CUT_SHORT_NOTE = "cut short: the next load fetches it again"
_FROM_DISK = "from files on disk, not compared with the archive"
_COMPARISON = re.compile(r"raw/sensors/(\d{4}-\d\d-\d\d)/listing\.json")
_SPANS_SHOWN = 6
_KINDS_TO_LOAD_AGAIN = ("incomplete", "not known to be whole", "with a file")


@dataclass(frozen=True)
class Comparison:
    """The last comparison of a day's raw files with the archive's listing.

    It lies in raw, so that a backup of raw alone has it, and beside the deliveries, so that no load hash covers it.
    """

    listed: int = 0
    """The most files that the archive has listed. On record, none at all makes the day a gap."""
    missing: int = 0
    """Listed files that were not held."""
    filters: list[str] = field(default_factory=list)
    deliveries: list[int] = field(default_factory=list)
    """Those that were active. `missing` holds only while they all are."""
    moved_into: list[str] = field(default_factory=list)
    """Those of `filters` that passed over a sensor which was seen in their area on another day."""


def _key(day: str) -> str:
    return f"raw/{partition_path('sensors', day)}/listing.json"


def read_comparison(lake: Lake, day: str) -> Comparison:
    return Comparison(**read_json(lake, _key(day)) or {})


def _all_comparisons(lake: Lake) -> dict[str, Comparison]:
    return {
        match[1]: Comparison(**parse_json(lake, key, data))
        for key, data in lake.documents("raw/sensors").items()
        if (match := _COMPARISON.fullmatch(key))
    }


def record_comparison(lake: Lake, day: str, comparison: Comparison) -> None:
    if read_json(lake, _key(day)) != asdict(comparison):
        write_json(lake, _key(day), asdict(comparison))


def record_gap(lake: Lake, day: str) -> None:
    """Record that the archive was asked for the day and listed nothing. What it listed earlier stays on record."""
    record_comparison(lake, day, read_comparison(lake, day))


def record_move(lake: Lake, days: Iterable[str], filters: str) -> list[str]:
    """Record that a sensor may have passed these filters on these days. Returns those that were loaded without it."""
    lacking = []
    for day in days:
        comparison = read_comparison(lake, day)
        if comparison.missing and filters in comparison.filters:
            record_comparison(lake, day, replace(comparison, moved_into=sorted({*comparison.moved_into, filters})))
            lacking.append(day)
    return lacking


def spans_of(days: Iterable[str]) -> str:
    """Days in words, such as `2024-06-01 to 2024-06-03, 2024-06-07`."""
    numbered = enumerate(sorted(map(date.fromisoformat, days)))
    spans = []
    # Within a run of consecutive days, a day less its number is constant.
    for _, run in groupby(numbered, lambda pair: pair[1] - timedelta(days=pair[0])):
        first, *rest = (day for _, day in run)
        spans.append(f"{first} to {rest[-1]}" if rest else str(first))
    more = f" and {len(spans) - _SPANS_SHOWN} more" if len(spans) > _SPANS_SHOWN else ""
    return ", ".join(spans[:_SPANS_SHOWN]) + more


class _Published(NamedTuple):
    """Counts of one day's files in the warehouse."""

    files: int
    """Without the pieces of larger files, whose names end in `(sensor 123)`."""
    set_aside: int
    cut_short: int


def _published(session: Session) -> dict[str, _Published]:
    rows = session.rows(
        f"""select partition_key,
            count(distinct case when right(file, 1) <> ')' then replace(file, '.gz', '') end),
            sum(case when left(note, 9) = 'set aside' then 1 else 0 end),
            sum(case when left(note, 9) = 'cut short' then 1 else 0 end)
        from {session.name(LOADS)} where source = 'sensors' group by partition_key"""
    )
    return {day: _Published(*counts) for day, *counts in rows if not is_a_sensor(day)}


def _came_from_archive(deliveries: Sequence[Delivery]) -> bool:
    bundles = (file for delivery in deliveries for file in delivery.files if file.name.endswith(".zip"))
    return any("://" in bundle.address for bundle in bundles)


def _kind_of_day(published: _Published, comparison: Comparison, deliveries: Sequence[Delivery]) -> str:
    """How much of a published day is held, as `status` words it."""
    active = [delivery for delivery in deliveries if delivery.state == "active"]
    if not comparison.listed:
        return "not known to be whole (load it again to find out)" if _came_from_archive(active) else _FROM_DISK
    still_holds = set(comparison.deliveries) <= {delivery.number for delivery in active}
    if comparison.missing and comparison.moved_into:
        return f"incomplete (a sensor has moved: {'; '.join(comparison.moved_into)})"
    if not still_holds or comparison.missing or published.files < comparison.listed:
        return f"filtered ({'; '.join(comparison.filters)})" if comparison.filters else "incomplete"
    return "incomplete" if published.set_aside or published.cut_short else "whole"


def days_of_each_kind(lake: Lake, session: Session | None) -> dict[str, list[str]]:
    """The days that are whole, filtered, incomplete and so on. A day may be of several kinds."""
    published = _published(session) if session else {}
    comparisons = _all_comparisons(lake)
    delivered = deliveries_by_partition(lake, "sensors", published)
    days_by_kind: dict[str, list[str]] = defaultdict(list)
    for day, counts in sorted(published.items()):
        days_by_kind[_kind_of_day(counts, comparisons.get(day, Comparison()), delivered[day])].append(day)
    gaps = [day for day, comparison in comparisons.items() if not comparison.listed and day not in published]
    days_by_kind["gap in the source"] = gaps
    days_by_kind["with a file set aside"] = [day for day, counts in published.items() if counts.set_aside]
    days_by_kind["with a file cut short"] = [day for day, counts in published.items() if counts.cut_short]
    if published:
        between = days_between(date.fromisoformat(min(published)), date.fromisoformat(max(published)))
        days_by_kind["not loaded"] = list(set(between).difference(published, gaps))
    return {kind: sorted(days) for kind, days in days_by_kind.items() if days}


def coverage_lines(lake: Lake, session: Session | None) -> list[str]:
    """The lines of `airdata status`, each with a kind of day and the days of that kind."""
    lines = []
    for kind, days in days_of_each_kind(lake, session).items():
        line = f"{kind}: {len(days):,} {'days' if len(days) > 1 else 'day'}: {spans_of(days)}"
        lines.append(Concern(line) if kind.startswith(_KINDS_TO_LOAD_AGAIN) else line)
    return lines
