"""Bring the wanted files of one day into raw, from the archive or a folder, and none twice."""

import hashlib
import io
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from threading import Thread

from airdata_platform import progress
from airdata_platform.errors import AirdataError, BadInput, PassingFault
from airdata_platform.home import Home
from airdata_platform.lake.raw import RawPartition
from airdata_platform.sources.interface import Request
from airdata_platform.sources.sensors import nominatim
from airdata_platform.sources.sensors.archive import Archive
from airdata_platform.sources.sensors.bundles import Bundler, content_check, held_files
from airdata_platform.sources.sensors.memory import Positions, day_state
from airdata_platform.sources.sensors.names import MAX_FILE_BYTES, MAX_FILES_PER_DAY, first_position, parse_name
from airdata_platform.sources.sensors.selection import Selection
from airdata_platform.sources.sensors.settings import sensor_settings

Listing = Mapping[str, str]
"""Each file's address by its name."""


@dataclass(frozen=True)
class DayRequest(Request):
    """The files of one day that pass the filters of a `Selection`."""

    origin: str
    """A folder, or the address of an archive."""
    listing: str = ""
    """A file that holds the day's listing, if a command has made one. It is too large for run config."""
    ids: list[int] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    country: str | None = None
    cities: list[str] = field(default_factory=list)
    near: list[float] = field(default_factory=list)

    @property
    def selection(self) -> Selection:
        return Selection(self.ids, self.types, self.country, self.cities, self.near)


def _read(path: str) -> bytes:
    """One byte past the limit is enough for staging to set the file aside."""
    with io.FileIO(path) as stream:
        return stream.read(min(os.fstat(stream.fileno()).st_size, MAX_FILE_BYTES + 1))


def _read_ahead(paths: Iterable[str]) -> None:
    """Brings files into the system's cache while earlier ones are bundled. Their real read reports any fault."""
    with suppress(OSError):
        for path in paths:
            with io.FileIO(path) as stream:
                stream.read(1 << 16)


class DayFetch:
    def __init__(self, home: Home, raw: RawPartition, origin: str, selection: Selection) -> None:
        self._home, self._raw, self._origin, self._selection = home, raw, origin, selection
        self._remote = "://" in origin
        self._held = held_files(raw, raw.active())
        self._state = day_state(home.lake, raw.partition)
        self._errors: list[AirdataError] = []

    def note_listing(self, listing: Listing | None) -> None:
        if len(listing or ()) > MAX_FILES_PER_DAY:
            raise BadInput(f"{self._origin} lists more than the limit of {MAX_FILES_PER_DAY:,} files for one day.")
        self._state.listed = max(self._state.listed, len(set(map(parse_name, listing or ()))))
        if listing and str(self._selection) not in ("", *self._state.filters):
            self._state.filters.append(str(self._selection))
        self._state.save(self._home.lake, self._raw.partition)

    def _candidates(self, listing: Listing) -> dict[str, str]:
        """In the order of staging. Of a file listed with both suffixes, the gzipped one."""
        named = {parse_name(name): name for name in sorted(listing)}
        in_order = sorted(filter(self._selection.takes_name, named), key=lambda name: name.sensor)
        return {named[n]: listing[named[n]] for n in in_order if not (self._remote and n in self._held)}

    def _new_on_disk(self, listing: Listing) -> Iterator[tuple[str, str, bytes]]:
        for name, path in self._candidates(listing).items():
            data, held = _read(path), self._held.get(parse_name(name))
            if held and held.name == name and held.sha256 == hashlib.sha256(data).hexdigest():
                continue
            if held and held.name != name and held.content == content_check(data):
                continue
            if not self._selection.by_place or self._selection.takes_position(first_position(data[:2048])):
                yield name, path, data

    def has_work(self, listing: Listing) -> bool:
        if sensor_settings(self._home).nominatim:
            placed = nominatim.delivered(self._raw, self._raw.active())
            if any(e.position and nominatim.key_of(e.position) not in placed for e in self._held.values()):
                return True
        if not self._remote:
            return any(True for _ in self._new_on_disk(listing))
        sensors = [parse_name(name).sensor for name in self._candidates(listing)]
        if not self._selection.by_place:
            return bool(sensors)
        positions = Positions(self._home.lake, date.fromisoformat(self._raw.partition))
        unsure = positions.to_probe(sensors, recheck=not self._state.rechecked)
        return bool(unsure) or any(self._selection.takes_position(positions[sensor]) for sensor in sensors)

    def _new_in_archive(self, archive: Archive, listing: Listing) -> Iterator[tuple[str, str, bytes]]:
        names = {url: name for name, url in self._candidates(listing).items()}
        sensors = {url: parse_name(name).sensor for url, name in names.items()}
        positions = Positions(self._home.lake, date.fromisoformat(self._raw.partition))
        wanted = list(names)
        try:
            if self._selection.by_place:
                unsure = positions.to_probe(sensors.values(), recheck=not self._state.rechecked)
                with progress.task(f"{self._raw.partition} locating", len(unsure), "sensors") as advance:
                    for url, found in archive.each(archive.probe, [url for url in names if sensors[url] in unsure]):
                        if isinstance(found, AirdataError):
                            self._errors.append(found)
                        else:
                            positions[sensors[url]] = found
                        advance(1)
                self._state.rechecked = True
                self._state.save(self._home.lake, self._raw.partition)
                wanted = [url for url in names if self._selection.takes_position(positions[sensors[url]])]
            for url, data in archive.each(archive.read, wanted):
                if isinstance(data, AirdataError):
                    self._errors.append(data)
                    continue
                # A damaged file says nothing of where its sensor stands, and one that has moved away is not kept.
                position = first_position(data[:2048]) or positions[sensors[url]]
                positions[sensors[url]] = position
                if self._selection.takes_position(position):
                    yield names[url], url, data
        finally:
            positions.save()

    def run(self, listing: Listing, *, attended: bool) -> None:
        if self._remote:
            files = self._new_in_archive(Archive(self._home, self._origin), listing)
        else:
            Thread(target=_read_ahead, args=[self._candidates(listing).values()], daemon=True).start()
            files = self._new_on_disk(listing)
        with self._home.scratch() as folder, progress.task(self._raw.partition, unit="files") as advance:
            bundler = Bundler(self._raw, folder, self._origin)
            try:
                for file in files:
                    bundler.add(*file)
                    advance(1)
            except (AirdataError, KeyboardInterrupt):
                bundler.flush()
                raise
            bundler.flush()
        if url := sensor_settings(self._home).nominatim:
            positions = (entry.position for entry in held_files(self._raw, self._raw.active()).values())
            nominatim.deliver_places(self._home, self._raw, url, filter(None, positions), attended=attended)
        if self._errors:
            kind = PassingFault if any(isinstance(error, PassingFault) for error in self._errors) else AirdataError
            raise kind(f"{len(self._errors):,} files did not arrive; the others are kept. {self._errors[0]}")
