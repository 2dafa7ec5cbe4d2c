"""Find stations' files on disk, and take each apart into its stations."""

import io
import tempfile
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, partial
from pathlib import Path

import pandas as pd

from airdata_platform.errors import AirdataError, BadInput
from airdata_platform.intake.files import File, naming_damage
from airdata_platform.intake.search import Search
from airdata_platform.reading.stations.file import Station, StationFile
from airdata_platform.reading.stations.given import Given, Pairs, Position
from airdata_platform.reading.stations.lists import Stations, read_list
from airdata_platform.reading.stations.readings import Readings
from airdata_platform.reading.streams import Opener
from airdata_platform.sources.stations.commands import StationOptions
from airdata_platform.tables.account import Account

_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".parquet", ".gz", ".zip", ".xlsx", ".xls")
_MOST_BYTES_IN_MEMORY = 256 << 20


@dataclass
class Found:
    """The files of a load, from disk or from a network, and what is said of their stations elsewhere."""

    files: list[File] = field(default_factory=list)
    listed: Stations = field(default_factory=dict)
    """By a list that came with the files."""
    given: Stations = field(default_factory=dict)
    """By `--stations`."""
    positions: dict[str, Position | None] = field(default_factory=dict)
    """By a file's address."""
    period: tuple[date, date] | None = None
    """A file is wanted only if it has a value on one of these days."""

    @cached_property
    def _by_spelling(self) -> list[Stations]:
        return [
            {_spelling(word): station for called, station in each.items() for word in (station.code or "", called)}
            for each in (self.given, self.listed)
        ]

    def described(self, station: Station, file: File) -> tuple[Station, bool]:
        """The station with what the lists say of it, and whether its position is one that the user gave.

        Its `is_indoor` is the lists' word alone.
        """
        words = [station.code, station.name] if station.code else [stem(file)]
        given, listed = (
            next(filter(None, (stations.get(_spelling(word or "")) for word in words)), None)
            for stations in self._by_spelling
        )
        entries = [entry for entry in (given, listed) if entry]
        if entries:
            entry = next((each for each in entries if each.position), entries[0])
            # Only the EEA's list knows the station of a sampling point, such as `ES/SP_28079008_10_47`.
            code = entry.code if "/" in (station.code or "") else station.code
            has_own_name = entry.name == entry.code and code == station.code
            station = station._replace(code=code, name=station.name if has_own_name else entry.name)
        position = next((each.position for each in (*entries, station) if each.position), None)
        is_indoor = next((entry.is_indoor for entry in entries if entry.is_indoor is not None), None)
        described = station._replace(position=position or self.positions.get(file.address), is_indoor=is_indoor)
        return described, bool(given and given.position)


def _spelling(code: str) -> str:
    """A spreadsheet drops the zeros before a number."""
    return code.casefold().lstrip("0")


def stem(file: File) -> str:
    return Path(file.name.removesuffix(".gz").removesuffix(".zip")).stem


def given_stations(options: StationOptions) -> Stations:
    """The list of `--stations`, if there is one."""
    if not options.stations:
        return {}
    path = Path(options.stations)
    if not path.is_file():
        raise AirdataError(f"There is no file {options.stations}, which was given as the list of stations.")
    if not (stations := read_list(path.name, File(str(path)).open, is_meant=True)):
        raise BadInput(f"{path.name} is no list of stations. It needs the header id,lat,lon, and a row for each.")
    return stations


def on_disk(search: Search, options: StationOptions) -> Found:
    """The files at the options' path. A list of stations among them names and places the others."""
    assert options.path
    found = Found(given=given_stations(options))
    for file in search.files(options.path, _SUFFIXES):
        with search.attempt():
            stations = read_list(file.name, file.open)
            if stations is None:
                found.files.append(file)
            else:
                found.listed |= stations
    if found.files or search.faults:
        return found
    if found.listed:
        raise AirdataError(f"{options.path} has only a list of stations. Load it in one folder with their files.")
    raise AirdataError(f"{options.path} holds no CSV or Parquet file.")


def open_file(file: File, wanted: Collection[str], columns: Pairs) -> StationFile:
    opener: Opener = file.open
    # The reader goes back and forth, which is slow in a zip.
    if file.zip and file.size <= _MOST_BYTES_IN_MEMORY:
        with naming_damage(file.name), file.open() as stream:
            opener = partial(io.BytesIO, stream.read())
    return StationFile(file.name, opener, wanted, columns)


@dataclass(frozen=True)
class Part:
    """One station's share of a file."""

    file: File
    """What to deliver: the whole file, or the station's own lines if its rows are of several stations."""
    station: Station
    """With what the lists say of it."""
    position_was_given: bool
    reader: StationFile
    """Of the whole file."""
    as_stated: Station

    def read(self, given: Given) -> dict[str, Readings]:
        """Read all of it, so that a faulty file is found before it changes anything."""
        return self.reader.read(self.as_stated, given, Account("", self.file.name, ""))

    def readings(self, given: Given) -> dict[str, pd.DataFrame]:
        """Like `read`, as frames."""
        return {quantity: each.frame() for quantity, each in self.read(given).items()}


def parts_of(
    search: Search, found: Found, file: File, reader: StationFile, is_chosen: Callable[[Station], bool] = bool
) -> list[Part]:
    """The file's stations. Each gets only its own lines, so that a load's cost does not grow with their number."""
    described = {stated: found.described(stated, file) for stated in reader.stations}
    chosen = [stated for stated, (station, _) in described.items() if is_chosen(station)]
    paths = {}
    if reader.stations[1:]:
        paths = reader.split(Path(tempfile.mkdtemp(dir=search.scratch)), {stated.code for stated in chosen})
    pieces = {code: File(str(path), file.folders, origin=file.origin or file.path) for code, path in paths.items()}
    return [Part(pieces.get(stated.code, file), *described[stated], reader, stated) for stated in chosen]
