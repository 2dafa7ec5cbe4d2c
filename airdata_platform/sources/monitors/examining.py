"""Read a load's files, and tell for each station in them which monitor it is and how its file is to be read."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from airdata_platform.errors import BadInput
from airdata_platform.intake.files import File
from airdata_platform.intake.offer import deliveries_that_took
from airdata_platform.intake.search import Search
from airdata_platform.lake.raw import Delivery, deliveries_by_partition
from airdata_platform.pipeline.workers import worker_count, working_ahead
from airdata_platform.reading.geography import km_between
from airdata_platform.reading.stations.columns import LeftOut
from airdata_platform.reading.stations.file import NoReadings, Station, StationFile, left_out_lines
from airdata_platform.reading.stations.given import Given
from airdata_platform.reading.stations.layouts import OTHER
from airdata_platform.sources.monitors.facts import Facts, Position, monitor_id
from airdata_platform.sources.monitors.hours import COLUMNS, hourly
from airdata_platform.sources.monitors.loaded import SOURCE_NAME, LoadedFile, Monitor
from airdata_platform.sources.stations.finding import Found, Part, open_file, parts_of, stem

SAME_SITE_KM = 0.1
_MANY_BYTES = 100_000_000
"""They take a few seconds to read, which repays the start of workers."""


@dataclass(frozen=True)
class Wishes:
    """What the user has given for a load."""

    how: Given
    name: str | None
    position: Position | None
    credit: str | None
    is_chosen: Callable[[Station], bool]
    folder: str | None
    """The name of the inbox's folder that the files lie in."""


class Candidate(NamedTuple):
    """A station's file that has been read, with the monitor that it is meant for."""

    file: File
    monitor: str
    facts: Facts
    lacks: list[str]
    """The options of its clock that must still be given."""
    is_one_of_many: bool
    sample: pd.Series | None
    """The values of its first quantity by their hours, if it names no station."""


class _Taken:
    """The files that have been delivered, whatever was corrected or withdrawn since."""

    def __init__(self, delivered: Mapping[str, list[Delivery]]) -> None:
        self._by_hash, self._by_address = defaultdict(list), {}
        for monitor, deliveries in delivered.items():
            for delivery in (each for each in deliveries if each.state in ("active", "withdrawn")):
                self._by_hash[delivery.files[0].sha256].append((monitor, delivery))
                self._by_address[monitor, delivery.files[0].address] = delivery

    def monitors_of(self, file: File) -> set[str]:
        return {
            monitor
            for monitor, delivery in (self._by_hash.get(file.sha256, ()) if self._by_hash else ())
            if deliveries_that_took(file, [self._by_address.get((monitor, file.address), delivery)])
        }


@dataclass
class Examined:
    candidates: list[Candidate] = field(default_factory=list)
    unchanged: set[str] = field(default_factory=set)
    """The monitors of the inbox's files that were delivered before, which are not offered again."""
    left_out: dict[str, list[LeftOut]] = field(default_factory=dict)
    """By file."""


class _Batch(NamedTuple):
    search: Search
    found: Found
    wishes: Wishes
    loaded: Mapping[str, Monitor]
    into: str | None


def _examine(batch: _Batch) -> tuple[Examined, Search]:
    return _Examination(*batch).run(), batch.search


def _side_by_side(batch: _Batch, workers: int) -> Examined:
    search, files = batch.search, batch.found.files
    size, shares, whole = math.ceil(len(files) / workers), [], Examined()
    for start in range(0, len(files), size):
        # A worker has a search of its own, in which it hands back what it has to say.
        own = Search(search.home, dropped=search.dropped)
        own.scratch = search.scratch
        shares.append(batch._replace(search=own, found=replace(batch.found, files=files[start : start + size])))
    with working_ahead(_examine, shares, workers) as calls:
        for examined, said in (call() for call in calls):
            whole.candidates += examined.candidates
            whole.unchanged |= examined.unchanged
            whole.left_out |= examined.left_out
            search.remarks += said.remarks
            search.left_out += said.left_out
            search.faults += said.faults
    return whole


def examine(search: Search, found: Found, wishes: Wishes, loaded: Mapping[str, Monitor], into: str | None) -> Examined:
    """Read every file, side by side if they are many. A faulty file or station holds up no other.

    Files in the inbox's folder of a loaded monitor go `into` that one.
    """
    files, is_much_work = found.files, sum(file.size for file in found.files) >= _MANY_BYTES
    workers = worker_count(search.home.settings, len(files), is_much_work=True) if is_much_work else 1
    batch = _Batch(search, found, wishes, loaded, into)
    whole = _examine(batch)[0] if workers == 1 else _side_by_side(batch, workers)
    # What the user can act on goes first, since a long list is cut short.
    search.left_out[:0] = left_out_lines(whole.left_out)
    return whole


class _Examination:
    def __init__(
        self, search: Search, found: Found, wishes: Wishes, loaded: Mapping[str, Monitor], into: str | None
    ) -> None:
        self._search, self._found, self._wishes, self._loaded, self._into = search, found, wishes, loaded, into
        self._result = Examined()
        # In a monitor's folder only that monitor counts, so a file that was dropped in the wrong one can be moved.
        lake, within = search.home.lake, [into] if into else None
        self._taken = _Taken(deliveries_by_partition(lake, SOURCE_NAME, within) if search.dropped else {})

    def run(self) -> Examined:
        for file in filter(self._is_waiting, self._found.files):
            with self._attempt():
                reader, how = self._opened(file)
                for part in parts_of(self._search, self._found, file, reader, self._wishes.is_chosen):
                    with self._attempt():
                        if self._is_waiting(part.file):
                            self._result.candidates.append(self._examined(part, how))
                            self._result.left_out[file.label] = reader.left_out
        return self._result

    @contextmanager
    def _attempt(self) -> Iterator[None]:
        with self._search.attempt():
            try:
                yield
            except NoReadings as reason:
                self._search.leave_out(str(reason))

    def _is_waiting(self, file: File) -> bool:
        monitors = self._taken.monitors_of(file)
        self._result.unchanged |= monitors
        return not monitors

    def _opened(self, file: File) -> tuple[StationFile, Given]:
        """The file with the given columns, or else with those of its earlier version, if they still fit."""
        how, monitors = self._wishes.how, self._loaded.values()
        earlier = [each.by_hash.get(file.sha256) for each in monitors] + [
            each.by_name.get(file.name) for each in monitors
        ]
        earlier += self._loaded[self._into].files[::-1] if self._into else []
        remembered = next((each.facts.columns for each in earlier if each and each.facts.columns), ())
        if remembered and not how.columns:
            with suppress(BadInput):
                return open_file(file, COLUMNS, remembered), replace(how, columns=remembered)
        return open_file(file, COLUMNS, how.columns), how

    def _examined(self, part: Part, how: Given) -> Candidate:
        file, reader, is_one_of_many = part.file, part.reader, len(part.reader.stations) > 1
        monitor = self._into if self._into and not is_one_of_many else self._monitor_of(part)
        given = self._with_earlier(part, monitor, how)
        code, name, position, _ = part.station
        facts = Facts(reader.network, code, name, False, position, part.position_was_given, *reader.clock(given))
        facts = replace(facts, given_timezone=given.timezone, given_hours=given.hours, credit=self._wishes.credit)
        facts = replace(facts, columns=given.columns, units=given.units)
        if lacks := reader.lacks(given):
            return Candidate(file, monitor, facts, lacks, is_one_of_many, None)
        readings = part.read(given)
        hours_by_quantity = ((quantity, hourly(each)) for quantity, each in readings.items())
        quantity, hours = next(
            ((quantity, each) for quantity, each in hours_by_quantity if len(each.values)), ("", None)
        )
        if hours is None:
            raise NoReadings(f"{file.name} has no hour of which its readings cover 45 minutes.")
        if period := self._found.period:
            days = np.concatenate([each.time_utc[each.has_value] for each in readings.values()]).astype("datetime64[D]")
            if not ((days >= period[0]) & (days <= period[1])).any():
                raise NoReadings(f"{file.name} has no value from {period[0]} to {period[1]}.")
        sample = None if code else pd.Series(hours.values, hours.numbers, name=quantity).groupby(level=0).first()
        return Candidate(file, monitor, facts, [], is_one_of_many, sample)

    def _monitor_of(self, part: Part) -> str:
        """The monitor that was named, or else the one that has this file or this station, or else a new one."""
        if self._wishes.name:
            return monitor_id(self._wishes.name)
        file, code, network = part.file, part.station.code, part.reader.network
        # A bare number is an id only within its network.
        called = f"{network} {code}" if code and code.isdigit() and network != OTHER else code or stem(file)
        own = monitor_id(called) or "monitor"
        copies = {name: each.by_hash[file.sha256] for name, each in self._loaded.items() if file.sha256 in each.by_hash}
        holders = [name for name, copy in copies.items() if copy.facts.code == code or not part.reader.stations[1:]]
        holders += [name for name, each in self._loaded.items() if has_station(each, network, code)]
        if own in holders or not holders:
            return own
        # A copy under another file name and with a position of its own is meant as another monitor.
        holder, position = self._loaded[holders[0]], self._wishes.position
        is_copy = not code and file.name not in holder.by_name
        return own if is_copy and position and not is_at(holder, position) else holders[0]

    def _earlier(self, part: Part, monitor: Monitor) -> LoadedFile | None:
        """The file's earlier version. In the inbox, any file of the same kind for which options were given will do."""
        if earlier := monitor.by_hash.get(part.file.sha256) or monitor.by_name.get(part.file.name):
            return earlier
        alike = (each for each in reversed(monitor.files) if each.facts.network == part.reader.network)
        is_dropped = self._into or (self._search.dropped and part.station.code)
        return (
            next((each for each in alike if each.facts.given_clock or each.facts.units), None) if is_dropped else None
        )

    def _with_earlier(self, part: Part, monitor: str, how: Given) -> Given:
        """What the user gives now or gave for the file's earlier version, less what the file states itself."""
        earlier = self._earlier(part, self._loaded.get(monitor) or Monitor())
        before, reader = earlier.facts if earlier else Facts(), part.reader
        clock = [how.timezone or before.given_timezone, how.hours or before.given_hours]
        for index, now in enumerate((how.timezone, how.hours)):
            stated, usual = reader.timing.stated[index], reader.timing.usual[index]
            if now and stated and now != stated:
                self._search.say(f"{reader.name} states its own clock, which is used.")
            elif now and usual and not stated and now != usual:
                self._search.say(f"The times of {reader.name} are read as {now}, though its publisher's are {usual}.")
            clock[index] = None if stated else clock[index]
        return Given(clock[0], clock[1], how.columns, tuple(sorted(dict(before.units + how.units).items())))


def has_station(monitor: Monitor, network: str, code: str | None) -> bool:
    return code is not None and any((facts.network, facts.code) == (network, code) for facts in monitor.facts)


def is_at(monitor: Monitor, position: Position, km: float = SAME_SITE_KM) -> bool:
    return bool(km_between(*position, *monitor.identity.position) <= km)
