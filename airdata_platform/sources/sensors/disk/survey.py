"""Sort the files below a folder by day, following the rule in `placing.py`, and say which are used and which not.

A file of one sensor's day is taken whole, and any other is cut into pieces.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc
from isal import igzip

from airdata_platform import progress
from airdata_platform.errors import AirdataError, BadInput, explain
from airdata_platform.intake.files import File, naming_damage
from airdata_platform.intake.search import Search
from airdata_platform.sources.sensors.completeness import spans_of
from airdata_platform.sources.sensors.disk.fetch import DiskDay
from airdata_platform.sources.sensors.disk.headers import (
    OTHER_NETWORKS,
    OTHER_NETWORKS_IN_UI,
    OtherNetwork,
    measures_something,
)
from airdata_platform.sources.sensors.disk.pieces import Pieces, renamed, share_memory_among_threads
from airdata_platform.sources.sensors.disk.placing import RowPlacer
from airdata_platform.sources.sensors.disk.runs import Block
from airdata_platform.sources.sensors.disk.usual import usual_pieces
from airdata_platform.sources.sensors.keeping.bundles import DayFile
from airdata_platform.sources.sensors.keeping.damage import unpack
from airdata_platform.sources.sensors.keeping.offer import is_command
from airdata_platform.sources.sensors.names import (
    FILE_NAME,
    MAX_FILE_BYTES,
    MONTHLY_NAME,
    NAME_WITHIN,
    FileName,
    is_archive_day,
    parse_name,
    start_of,
)
from airdata_platform.sources.sensors.selection import Selection
from airdata_platform.sources.sensors.settings import sensor_settings

MIRROR_FILES = 10_000
"""More files than this under the archive's own names, on one day or outside the days asked for, are a copy of the
archive. They are taken at their names, since reading each twice would slow the largest loads by a quarter."""
_USUAL_FILE_BYTES = 1 << 20
_USES_SHOWN = 8
_ZIP_MAGIC = b"PK\x03\x04"


def disk_days(
    search: Search, origin: str, selection: Selection, days: list[str] | None, last: date
) -> dict[str, DiskDay | None]:
    """The offer for each of `days`, or None for a gap. Without `days`, those for all that there are up to `last`."""
    wanted = set(days or ())
    survey = _Survey(search, origin, selection, lambda day: day in wanted if wanted else day <= str(last))
    survey.run()
    if not survey.has_readings and (is_command(search) or search.dropped or survey.days()):
        cause = (
            f"{'It' if search.dropped else origin} holds no sensor data that can be loaded. A file of the archive has "
            "the columns sensor_id, sensor_type and timestamp, and rows with P1, P2 or the climate."
        )
        raise AirdataError(f"{cause} {OTHER_NETWORKS}", in_ui=f"{cause} {OTHER_NETWORKS_IN_UI}")
    found = survey.days()
    if search.dropped:
        wanted = found
    elif not (found or wanted or search.faults):
        raise AirdataError(f"No file matches {selection}." if selection.is_filtered else "There was nothing to load.")
    elif selection.is_filtered and is_command(search):
        found |= wanted  # The rows that a filter has passed over were not counted, so no day need be a gap.
    in_workers = not sensor_settings(search.home).nominatim
    return {day: survey.offer(day, in_workers=in_workers) if day in found else None for day in sorted(found | wanted)}


class _Survey:
    """What the files below a folder hold. Rows that must be cut out of a file wait in the search's scratch folder."""

    def __init__(self, search: Search, origin: str, selection: Selection, wants_day: Callable[[str], bool]) -> None:
        self.has_readings = False
        """Whether some file has particles or climate, or may have."""
        self._search = search
        self._origin = origin
        self._selection = selection
        self._wants_day = wants_day
        # By day and folder, one line a name: a year of the world is 7 M names, too many to keep as objects.
        self._named: dict[str, dict[str, bytearray]] = defaultdict(lambda: defaultdict(bytearray))
        self._others: dict[str, list[DayFile]] = defaultdict(list)
        self._pieces = Pieces(search.scratch)
        self._scratch_numbers = itertools.count()
        self._used: list[str] = []
        self._zipped_under_own_name = 0

    def run(self) -> None:
        """Look at the files, and tell the search which are used."""
        for folder in self._search.folders(self._origin):
            for name in folder.names:
                named = FILE_NAME.fullmatch(name)
                if named and (named[1] in self._named or is_archive_day(named[1])):
                    self._named[named[1]][folder.path] += f"{name}\n".encode()
                else:
                    self._examine(folder.file(name))
        wanted = sorted(filter(self._wants_day, self._named))
        groups = [sorted(self._named.keys() - wanted), *([day] for day in wanted)]
        self.has_readings |= any(self._count_named(days) > MIRROR_FILES for days in groups)
        with progress.task("Reading", unit="files") as advance:
            for day in (day for days in groups if self._count_named(days) <= MIRROR_FILES for day in days):
                # Those that hold what their names say are put back.
                for path, names in self._named.pop(day).items():
                    for name in names.decode().split():
                        self._examine(File(f"{path}/{name}"))
                        advance(1)

        if count := self._zipped_under_own_name + self._count_named(wanted):
            filtered = f", as far as they match {self._selection}" if self._selection.is_filtered else ""
            self._search.say(f"Using {_count(count, 'file')} under the archive's own names{filtered}.")
        if len(self._used) > _USES_SHOWN + 1:
            self._used[_USES_SHOWN:] = [f"Using {len(self._used) - _USES_SHOWN:,} more files, known by their rows."]
        for line in self._used:
            self._search.say(line)

    def days(self) -> set[str]:
        """The wanted days that have files or rows."""
        return {*filter(self._wants_day, self._named), *self._others, *self._pieces.files_by_day}

    def offer(self, day: str, *, in_workers: bool) -> DiskDay:
        return DiskDay(
            day,
            origin=self._origin,
            selection=self._selection,
            by_command=is_command(self._search),
            named={folder: names.decode() for folder, names in self._named.pop(day, {}).items()},
            others=self._others.get(day, []),
            pieces=self._pieces if day in self._pieces.files_by_day else None,
            is_dropped=self._search.dropped is not None,
            in_workers=in_workers,
        )

    def _count_named(self, days: Iterable[str]) -> int:
        return sum(names.count(b"\n") for day in days for names in self._named.get(day, {}).values())

    def _wants(self, name: FileName) -> bool:
        return self._wants_day(name.day) and self._selection.takes_name(name)

    def _examine(self, file: File) -> None:
        """Put a file's rows where they belong. One that may be sensor data fails the load if it cannot be used."""
        try:
            try:
                self._take_by_content(file)
            except OtherNetwork as error:
                self._search.fail(error)
            except (BadInput, OSError):
                if not (name := _own_name(file)):
                    raise
                self.has_readings = True
                self._take_whole(file, name)  # Its day reports the cause.
        except (BadInput, OSError) as error:
            self._search.fail(BadInput(f"Left out: {explain(error)}"))

    def _take_by_content(self, file: File) -> None:
        start = _read(file, _USUAL_FILE_BYTES + 1)
        if start.startswith(_ZIP_MAGIC) and file.is_document():
            self._search.leave_out(f"{file.name} is a workbook. Save it as CSV UTF-8.")
        elif start.startswith(_ZIP_MAGIC):
            for member in file.members():
                self._examine(member)
        elif len(start) <= _USUAL_FILE_BYTES and (pieces := _usual_pieces_in(file.name, start)):
            header = next(iter(pieces.values())).partition(b"\n")[0]
            self.has_readings |= measures_something(file.name, header.decode(errors="replace"))
            self._take_usual(file, pieces)
        else:
            try:
                placer = RowPlacer(file)
            except BadInput as error:
                if _looks_like_sensor_data(file.name, start):
                    raise
                self._search.leave_out(explain(error))
            else:
                self._take_row_by_row(file, placer)

    def _take_whole(self, file: File, holds: FileName) -> None:
        """Take a file of one sensor's day as it is."""
        name = _own_name(file)
        if not name or (name.day, name.sensor) != (holds.day, holds.sensor):
            if self._wants(holds):
                self._others[holds.day].append(renamed(file, holds, is_piece=False, path=self._path_of(file)))
                self._used.append(f"Using {file.label}: sensor {holds.sensor} on {holds.day}.")
        elif not file.zip:
            self._named[name.day][file.path.rpartition("/")[0]] += f"{file.name}\n".encode()
        elif self._wants_day(name.day):
            if self._wants(name):
                self._others[name.day].append(DayFile(file.name, file.path, path=self._path_of(file)))
            self._zipped_under_own_name += 1

    def _path_of(self, file: File) -> str:
        """Where the file's bytes can be read later. A zip's member is extracted for that."""
        return self._in_scratch(_read(file, MAX_FILE_BYTES + 1)) if file.zip else file.path

    def _in_scratch(self, data: bytes) -> str:
        path = self._search.scratch / f"file-{next(self._scratch_numbers)}"
        path.write_bytes(data)
        return str(path)

    def _take_usual(self, file: File, pieces: Mapping[FileName, bytes]) -> None:
        """Take a file by its `usual_pieces`."""
        if len(pieces) == 1:
            self._take_whole(file, *pieces)
            return
        wanted = list(filter(self._wants, pieces))
        for name in wanted:
            path = self._in_scratch(igzip.compress(pieces[name], compresslevel=1, mtime=0))
            self._others[name.day].append(renamed(file, name, is_piece=True, path=path))
        self._note_cut(file, {name.day for name in wanted}, {name.sensor for name in wanted})

    def _take_row_by_row(self, file: File, placer: RowPlacer) -> None:
        def checked(block: Block) -> Block:
            self.has_readings |= measures_something(file.name, block.header)
            return block

        if file.size > MAX_FILE_BYTES:
            share_memory_among_threads()
        blocks = map(checked, placer)
        # Blocks are held back for as long as the file may still be one sensor's day.
        held: list[Block] = []
        for block in blocks:
            held.append(block)
            if not _is_one_sensor_day(held):
                wanted = self._wanted_rows(file, itertools.chain(held, blocks))
                self._note_cut(file, *self._pieces.add(file, wanted, self._selection))
                if placer.strays:
                    self._used.append(f"Left out {_count(placer.strays, 'line')} of {file.name} with no sensor or day.")
                return
        if held:
            first = held[0].runs.slice(0, 1).to_pylist()[0]
            self._take_whole(file, FileName(first["day"], first["type"], first["sensor"], False))
        elif placer.strays:
            raise BadInput(f"{file.name} has no row with a sensor id and a day from 2015-10-01 until today.")
        elif name := _own_name(file):
            self._take_whole(file, name)
        else:
            self._search.leave_out(f"{file.name} has no rows.")

    def _note_cut(self, file: File, days: Collection[str], sensors: Collection[int]) -> None:
        if days:
            self._used.append(f"Using {file.label}: {_count(len(sensors), 'sensor')} on {spans_of(days)}.")

    def _wanted_rows(self, file: File, blocks: Iterable[Block]) -> Iterator[Block]:
        """Those that pass the filters on day, sensor and type. The filters on place are applied to whole pieces."""
        with progress.task(f"Reading {file.name}", unit="rows") as advance:
            for block in blocks:
                rows, days = block.runs, pc.unique(block.runs["day"]).to_pylist()
                if not all(map(self._wants_day, days)):
                    rows = _among(rows, "day", [day for day in days if self._wants_day(day)])
                if self._selection.ids:
                    rows = _among(rows, "sensor", [sensor for sensor in self._selection.ids if abs(sensor) < 2**63])
                if self._selection.types:
                    rows = _among(rows, "type", self._selection.types)
                if len(rows):
                    yield block._replace(runs=rows)
                advance(block.line_count)


def _among(rows: pa.Table, column: str, values: Collection[object]) -> pa.Table:
    return rows.filter(pc.is_in(rows[column], pa.array(values, rows[column].type)))


def _own_name(file: File) -> FileName | None:
    """What the file's name says, if it is exactly a name of the archive's."""
    named = FILE_NAME.fullmatch(file.name)
    return parse_name(file.name) if named and is_archive_day(named[1]) else None


def _looks_like_sensor_data(name: str, start: bytes) -> bool:
    """Whether a file has a name or a header like the archive's, even if that is in quotes."""
    is_monthly_zip = MONTHLY_NAME.match(name) and name.endswith(".zip")
    return bool(NAME_WITHIN.search(name) or is_monthly_zip) or b"sensor_id;sensor_type;" in start_of(start)


def _read(file: File, limit: int) -> bytes:
    """At most `limit` of the file's bytes, as they are stored."""
    with naming_damage(file.name), file.open() as stream:
        return stream.read(limit)


def _usual_pieces_in(name: str, data: bytes) -> dict[FileName, bytes]:
    try:
        return usual_pieces(unpack(name, data))
    except BadInput:
        return {}


def _is_one_sensor_day(blocks: list[Block]) -> bool:
    rows = pa.concat_tables(block.runs for block in blocks)
    one_header = len({block.header for block in blocks}) == 1
    is_small = pc.sum(rows["size"]).as_py() <= MAX_FILE_BYTES
    return one_header and is_small and len(pc.unique(rows["sensor"])) == len(pc.unique(rows["day"])) == 1


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
