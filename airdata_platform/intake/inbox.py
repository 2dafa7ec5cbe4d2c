"""A source's inbox: which of its files wait to be loaded, and which cannot be. The files stay where they are."""

import json
import math
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from airdata_platform.errors import explain
from airdata_platform.home import Home
from airdata_platform.intake.deliver import with_work
from airdata_platform.intake.offer import Offer
from airdata_platform.intake.search import Search
from airdata_platform.intake.walk import walk
from airdata_platform.lake.base import write_json
from airdata_platform.lake.raw import deliveries_by_partition, hash_of

_UNFINISHED = (".part", ".partial", ".crdownload", ".tmp", ".filepart")
_NOT_DATA = re.compile(r"~.*|thumbs\.db|desktop\.ini|(readme|licen[cs]e)\b.*|.*\.md", re.IGNORECASE)
_MOST_FILES_AT_A_GLANCE = 1000


@dataclass(frozen=True)
class Inbox:
    """How the files in `inbox/SOURCE` stand for the options of the source's command."""

    layout: str
    """Where files belong and how they are named. It is shown for a file that lies elsewhere."""
    unit_of: Callable[[Path], str | None]
    """Takes a path within the inbox, and names the unit: the group of files that load together. None is misplaced."""
    options_for: Callable[[Home, Path, str], Any]
    """Takes the inbox's folder and a unit's name, and gives the options that load it."""


class HasInbox(Protocol):
    name: str

    @property
    def inbox(self) -> Inbox | None: ...

    def find(self, search: Search, options: Any) -> Iterable[Offer]: ...


class Unit(NamedTuple):
    name: str
    files: Sequence[Path]
    signature: str
    """It changes when one of the files does."""


@dataclass
class InboxState:
    waiting: dict[str, tuple[Unit, list[str]]] = field(default_factory=dict)
    """By name, each unit that has something new, with the partitions of its offers."""
    unread: list[Unit] = field(default_factory=list)
    """The units that a look had no time for."""
    taken: set[str] = field(default_factory=set)
    """The partitions of the other units, whose files raw has."""
    notes: list[str] = field(default_factory=list)
    """The signatures of those units."""
    complaints: dict[str, str] = field(default_factory=dict)
    """Why a file or a unit cannot be loaded, by its path from the home."""

    @property
    def complaint_lines(self) -> list[str]:
        return [f"{name}: {message}" for name, message in sorted(self.complaints.items())]


class InboxFolder:
    """Reading a unit to compare it with raw can take minutes, so the lake's cache notes each one that raw has.

    Such a note holds only while the unit is unchanged and raw has as many deliveries as it had then.
    """

    def __init__(self, home: Home, source: HasInbox) -> None:
        self._home, self._source = home, source
        self._path = home.path / "inbox" / source.name
        self._notes = f"cache/inbox/{source.name}"

    def glance(self) -> str:
        """A hash that changes when a file settles or goes. It reads no file, and ignores a very large inbox."""
        folders = walk(self._path, lambda _: None, links=False) if self._path.is_dir() else ()
        paths = (Path(folder.path, name) for folder in folders for name in folder.names)
        files = list(islice(paths, _MOST_FILES_AT_A_GLANCE))
        if len(files) == _MOST_FILES_AT_A_GLANCE:
            return "large"
        return f"{hash_of([signature for file in files if (signature := self._signature([file]))]):x}"

    def look(self, *, take_notes: bool = False, seconds: float = math.inf) -> InboxState:
        """What the inbox holds now. Files that may still be growing are not looked at.

        After `seconds`, it reads on only until it has found something that waits.
        """
        state, deadline = InboxState(), time.monotonic() + seconds
        units = self._units(state)
        noted = self._valid_notes() if units else {}
        for unit in units:
            if unit.signature in noted:
                state.taken.update(noted[unit.signature])
                state.notes.append(unit.signature)
                continue
            if state.waiting and time.monotonic() >= deadline:
                state.unread.append(unit)
                continue
            with self.searching(unit, only_looking=True) as search:
                partitions = sorted({offer.partition for offer in search.offers})
                has_work = bool(with_work(self._home, self._source.name, search.offers, dropped=True))
            if search.faults:
                causes = " ".join(explain(fault, in_ui=True) for _, fault in search.faults)
                state.complaints[f"inbox/{self._source.name}/{unit.name}"] = causes
            if has_work:
                state.waiting[unit.name] = unit, partitions
            else:
                state.taken.update(partitions)
                state.notes.append(unit.signature)
                if take_notes and not search.faults:
                    self.note_as_taken(unit, partitions)
        return state

    def unnoted(self) -> list[Unit]:
        """The units that raw is not known to have. None of them is read."""
        units = self._units(InboxState())
        noted = self._valid_notes() if units else {}
        return [unit for unit in units if unit.signature not in noted]

    @contextmanager
    def searching(self, unit: Unit, **how: Any) -> Iterator[Search]:
        """The source's search of one unit, as its command would do it. `how` are more fields of `Search`."""
        inbox = self._source.inbox
        assert inbox
        with Search(self._home, dropped=unit.files, by_hand=False, **how) as search:
            with search.attempt():
                options = inbox.options_for(self._home, self._path, unit.name)
                search.run(lambda search: self._source.find(search, options))
            yield search

    def note_as_taken(self, unit: Unit, partitions: Sequence[str]) -> None:
        delivered = deliveries_by_partition(self._home.lake, self._source.name, partitions)
        counts = {partition: len(deliveries) for partition, deliveries in delivered.items()}
        note = {"signature": unit.signature, "deliveries": counts}
        write_json(self._home.lake, f"{self._notes}/{hash_of(unit.name):x}.json", note)

    def _valid_notes(self) -> dict[str, list[str]]:
        """The partitions of each unit that raw has, by its signature."""
        delivered = deliveries_by_partition(self._home.lake, self._source.name)
        valid = {}
        for document in self._home.lake.documents(self._notes).values():
            try:
                note = json.loads(document)
                if all(len(delivered.get(partition, ())) >= count for partition, count in note["deliveries"].items()):
                    valid[note["signature"]] = list(note["deliveries"])
            except (ValueError, KeyError):
                continue  # Without its note, a unit is only read again.
        return valid

    def _units(self, state: InboxState) -> list[Unit]:
        """The units that have stopped changing. Adds a complaint about each file that belongs to none."""
        # Asking the source for its inbox imports its readers, which an empty folder spares `airdata status`.
        if not (any(self._path.glob("*")) and (inbox := self._source.inbox)):
            return []
        prefix = f"inbox/{self._source.name}"
        files = defaultdict(list)
        not_walked: list[str] = []
        for folder in walk(self._path, not_walked.append, links=False):
            for path in (Path(*folder.parts, name) for name in folder.names):
                if any(map(_NOT_DATA.fullmatch, path.parts)):
                    continue
                if name := inbox.unit_of(path):
                    files[name].append(self._path / path)
                elif self._signature([self._path / path]):
                    state.complaints[f"{prefix}/{path}"] = f"It is not loaded. {inbox.layout}"
        if not_walked:
            state.complaints[prefix] = " ".join(not_walked)
        units = (Unit(name, paths, self._signature(paths)) for name, paths in files.items())
        return [unit for unit in units if unit.signature]

    def _signature(self, files: Sequence[Path]) -> str:
        """Empty if one of the files is gone, or may still be growing."""
        try:
            states = [(path, path.stat()) for path in files]
        except FileNotFoundError:
            return ""
        # ctime, since a copy may keep its original's mtime.
        still_for = time.time() - max(state.st_ctime for _, state in states)
        if still_for < self._home.settings.inbox_settle_seconds or any(path.suffix in _UNFINISHED for path in files):
            return ""
        versions = [(str(path.relative_to(self._path)), state.st_size, state.st_mtime_ns) for path, state in states]
        return f"{hash_of(versions):x}"
