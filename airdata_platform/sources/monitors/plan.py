"""Decide which monitor each offered file belongs to, complete its facts, check it, and keep it in raw."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

import pandas as pd

from airdata_platform.errors import AirdataError, BadInput
from airdata_platform.home import Home
from airdata_platform.lake.raw import Delivery, RawFile, RawPartition, sha256_of
from airdata_platform.reading.archives import Entry, naming_damage, open_entry
from airdata_platform.reading.geography import km_between
from airdata_platform.reading.streams import on_disk
from airdata_platform.sources.interface import Request
from airdata_platform.sources.monitors.eea_file import EeaFile
from airdata_platform.sources.monitors.eea_stations import Stations
from airdata_platform.sources.monitors.facts import Facts, Given, Position, identity, monitor_id
from airdata_platform.sources.monitors.formats import open_monitor_file
from airdata_platform.sources.monitors.headings import NotForMonitors
from airdata_platform.sources.monitors.held import SOURCE_NAME, HeldFile, facts_as_json, held_files
from airdata_platform.sources.monitors.readings import MonitorFile
from airdata_platform.sources.monitors.tables import EEA
from airdata_platform.tables.account import Account

MAX_FILE_BYTES = 512 << 20
"""A year of UK-AIR's busiest site has 12 MB."""
_SAME_SITE_KM = 1
_WEEK_OF_HOURS = 168


@dataclass(frozen=True)
class MonitorRequest(Request):
    """Add a file that raw has kept to a monitor. With no facts, take the file from the monitor instead."""

    file: str = ""
    address: str = ""
    sha256: str = ""
    size: int = 0
    facts: str | None = None
    """As JSON."""


@dataclass(frozen=True)
class Offer:
    """A file to load."""

    entry: Entry
    address: str
    position: Position | None = None
    """Where its publisher says that the monitor stands."""


@dataclass
class Plan:
    requests: list[MonitorRequest] = field(default_factory=list)
    monitors: set[str] = field(default_factory=set)
    """Those that the files belong to, whether or not they bring anything new."""
    remarks: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """Why each file that holds no hourly particles was passed over."""
    faults: list[AirdataError] = field(default_factory=list)

    def raise_faults(self) -> None:
        if self.faults:
            in_ui = "\n".join(fault.in_ui for fault in self.faults)
            raise AirdataError("\n".join(map(str, self.faults)), in_ui=in_ui)


@dataclass
class _Candidate:
    """A file that has been recognised, in a copy of its own."""

    copy: Path
    file: RawFile
    stated: Facts
    monitor: str = ""
    facts: Facts = field(default_factory=Facts)
    takes_position: bool = True
    """False if the position that was given is meant for another monitor of the load."""
    values: pd.Series | None = None
    """By hour and pollutant, for a file that names no station."""


def _missing(name: str, facts: Facts) -> BadInput | None:
    """The error for a file whose position or clock nobody has stated."""
    lacking = {}
    if not facts.position:
        lacking["where the monitor stands"] = "at LAT,LON"
    if not facts.timezone and facts.network != EEA:
        lacking["its time zone"] = "timezone ZONE (such as UTC, UTC+1 or Europe/London)"
    if not facts.hours:
        lacking["whether a time is its hour's end or beginning"] = "hours ending|beginning"
    if not lacking:
        return None
    cause = f"{name} does not say {', or '.join(lacking)}."
    other_way = ", or load a folder that also holds the EEA's DataExtract.csv" if facts.network == EEA else ""
    return BadInput(
        f"{cause} Give {' '.join(f'--{option}' for option in lacking.values())}{other_way}.",
        in_ui=f"{cause} Give {' and '.join(lacking.values())} in a run of the job `monitors`{other_way}.",
    )


class Planner:
    """Plans one load. A faulty file holds up no other.

    With `usual_clock`, a new file of a monitor is read with the zone and hours of that monitor's last file.
    """

    def __init__(self, home: Home, given: Given, stations: Stations, *, usual_clock: bool = False) -> None:
        self._home, self._given, self._stations, self._usual_clock = home, given, stations, usual_clock
        self._held = held_files(home.lake)
        self._plan = Plan()

    def plan(self, offers: Sequence[Offer]) -> Plan:
        with self._home.scratch() as scratch:
            candidates = []
            for number, offer in enumerate(offers):
                try:
                    candidates.append(self._examine(offer, scratch / str(number)))
                except NotForMonitors as reason:
                    self._plan.left_out.append(str(reason))
                except BadInput as fault:
                    self._plan.faults.append(fault)
            self._refuse_mixed_monitors(candidates)
            # A file that states the monitor's position goes first, so that its others need none.
            for candidate in sorted(candidates, key=lambda candidate: candidate.stated.position is None):
                try:
                    self._add(candidate)
                except BadInput as fault:
                    self._plan.faults.append(fault)
        return self._plan

    def _examine(self, offer: Offer, copy: Path) -> _Candidate:
        """Copy a file and read all of it, so that what raw keeps is known to be sound."""
        name = offer.entry.name
        with naming_damage(name), open_entry(offer.entry) as source, copy.open("wb") as target:
            if source.seek(0, 2) > MAX_FILE_BYTES:
                raise BadInput(f"{name} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB.")
            source.seek(0)
            shutil.copyfileobj(source, target)
        opened = open_monitor_file(name, on_disk(copy))
        file = RawFile(name, offer.address, sha256_of(copy), copy.stat().st_size)
        candidate = _Candidate(copy, file, self._stated(opened, offer))
        candidate.monitor = self._monitor_of(candidate)
        candidate.facts = self._with_clock(candidate)
        if candidate.facts.hours and (candidate.facts.timezone or candidate.facts.network == EEA):
            readings = opened.readings(candidate.facts, Account("", name, file.sha256))
            if not candidate.stated.code:
                candidate.values = readings.groupby(["hour_utc", "pollutant", "verified"])["value"].first().dropna()
        return candidate

    def _stated(self, opened: MonitorFile, offer: Offer) -> Facts:
        """What the file and its publisher say."""
        if isinstance(opened, EeaFile) and (station := self._stations.get(opened.points[0])):
            return replace(opened.stated, code=station.code, name=station.name, position=station.position)
        return replace(opened.stated, position=opened.stated.position or offer.position)

    def _monitor_of(self, candidate: _Candidate) -> str:
        """The monitor that was named, or else the one that has this file or this station, or else a new one."""
        if self._given.name:
            return monitor_id(self._given.name)
        code, position = candidate.stated.code, self._given.position
        holders = [monitor for monitor, held in self._held.items() if _same_bytes(held, candidate)]
        holders += [monitor for monitor, held in self._held.items() if code and any(f.facts.code == code for f in held)]
        own = monitor_id(code or _stem(candidate.file.name)) or "monitor"
        if own in holders or not holders:
            return own
        # The same values under another file name and at another place are another monitor's.
        is_elsewhere = position and not code and not _is_near(position, self._position_of(holders[0]))
        is_renamed = all(held.file.name != candidate.file.name for held in self._held[holders[0]])
        return own if is_elsewhere and is_renamed else holders[0]

    def _position_of(self, monitor: str) -> Position:
        return identity([held.facts for held in self._held[monitor]]).position

    def _with_clock(self, candidate: _Candidate) -> Facts:
        """The stated facts with a zone and hours: the file's own, the given ones, or those of its earlier version."""
        stated, given, held = candidate.stated, self._given, self._held.get(candidate.monitor, [])
        earlier = _same_bytes(held, candidate) or [file for file in held if file.file.name == candidate.file.name]
        if not earlier and self._usual_clock:
            earlier = [file for file in held if file.facts.network == stated.network]
        timezone, hours = earlier[-1].facts.clock if earlier else (None, None)
        facts = replace(
            stated, timezone=stated.timezone or given.timezone or timezone, hours=stated.hours or given.hours or hours
        )
        if given.timezone not in (None, facts.timezone) or given.hours not in (None, facts.hours):
            self._plan.remarks.append(f"{candidate.file.name} states its own clock, which is used.")
        return facts

    def _refuse_mixed_monitors(self, candidates: Sequence[_Candidate]) -> None:
        """A name or a position is one monitor's, so the files that get it must not be of several."""
        if self._given.name:
            codes = sorted(
                {each.stated.code for each in candidates if each.stated.code and "/" not in each.stated.code}
            )
            mixed = codes[:2] if codes[1:] else _disagreeing(candidates)
        else:
            monitors = sorted({candidate.monitor for candidate in candidates})
            unplaced = {candidate.monitor for candidate in candidates if not candidate.stated.position}
            mixed = monitors[:2] if self._given.position and monitors[1:] and len(unplaced) != 1 else []
            if not mixed and monitors[1:]:
                for candidate in candidates:
                    candidate.takes_position = candidate.monitor in unplaced
        if mixed:
            cause = f"{mixed[0]} and {mixed[1]} seem to be different monitors, so they cannot share a name or position."
            one_monitor = "" if self._given.name else " If the files are one monitor's, give it a name."
            raise AirdataError(f"{cause} Load each monitor's files apart.{one_monitor}")

    def _completed(self, candidate: _Candidate) -> Facts:
        """The file's facts with a name and a position: the given ones, its own, or those of the monitor."""
        facts, held = candidate.facts, self._held.get(candidate.monitor, [])
        if self._given.name:
            facts = replace(facts, name=self._given.name, name_was_given=True)
        elif not facts.name:
            facts = replace(facts, name=identity([f.facts for f in held]).name if held else _stem(candidate.file.name))
        if self._given.position and candidate.takes_position:
            return replace(facts, position=self._given.position, position_was_given=True)
        if held and not facts.position:
            return replace(facts, position=self._position_of(candidate.monitor))
        return facts

    def _add(self, candidate: _Candidate) -> None:
        monitor, facts = candidate.monitor, self._completed(candidate)
        if error := _missing(candidate.file.name, facts):
            raise error
        assert facts.position
        held = self._held.get(monitor, [])
        same = _same_bytes(held, candidate)
        is_its_station = facts.code and any(file.facts.code == facts.code for file in held)
        if held and not (same or is_its_station or _is_near(facts.position, self._position_of(monitor))):
            latitude, longitude = self._position_of(monitor)
            raise BadInput(
                f"{candidate.file.name}: the monitor {monitor} stands elsewhere, at {latitude},{longitude}. Give this "
                "one another name, or first correct that position by loading one of its files again."
            )
        self._plan.monitors.add(monitor)
        self._take_from_other_names(candidate, facts.position)
        if same and not _changes_anything(held, candidate, facts):
            return
        raw = RawPartition(self._home.lake, SOURCE_NAME, monitor)
        self._home.create()
        file = raw.keep(candidate.copy, same[-1].file.name if same else candidate.file.name, candidate.file.address)
        request = MonitorRequest(monitor, file.name, file.address, file.sha256, file.size, facts_as_json(facts))
        self._plan.requests.append(request)
        self._held[monitor] = [*held, HeldFile(Delivery(0, file.name, (file,), ""), facts)]

    def _take_from_other_names(self, candidate: _Candidate, position: Position) -> None:
        """The same file at the same place under a new name corrects the name."""
        for monitor, held in self._held.items():
            is_other = self._given.name and monitor != candidate.monitor
            if is_other and _same_bytes(held, candidate) and self._position_of(monitor) == position:
                self._plan.requests.append(MonitorRequest(monitor, sha256=candidate.file.sha256))
                self._plan.remarks.append(f"{candidate.file.name} moves from {monitor} to {candidate.monitor}.")


def _stem(name: str) -> str:
    return PurePath(name.removesuffix(".gz").removesuffix(".zip")).stem


def _is_near(position: Position, other: Position) -> bool:
    return bool(km_between(*position, *other) <= _SAME_SITE_KM)


def _same_bytes(held: Sequence[HeldFile], candidate: _Candidate) -> list[HeldFile]:
    return [file for file in held if file.file.sha256 == candidate.file.sha256]


def _changes_anything(held: Sequence[HeldFile], candidate: _Candidate, facts: Facts) -> bool:
    """Whether a file that the monitor has already now comes with other facts, or undoes a later version of itself."""
    from_there = [file for file in held if file.file.address == candidate.file.address]
    if from_there and from_there[-1].file.sha256 != candidate.file.sha256:
        return True
    known = [file.facts for file in held]
    return _same_bytes(held, candidate)[-1].facts.clock != facts.clock or identity([*known, facts]) != identity(known)


def _disagreeing(candidates: Sequence[_Candidate]) -> list[str]:
    """The names of two files that cover much the same hours, mostly with different values."""
    plain = [(candidate.file.name, candidate.values) for candidate in candidates if candidate.values is not None]
    for number, (name, values) in enumerate(plain):
        for other_name, other_values in plain[:number]:
            ours, theirs = values.align(other_values, join="inner")
            if (ours != theirs).sum() > max(_WEEK_OF_HOURS, len(values) / 2, len(other_values) / 2):
                return [other_name, name]
    return []
