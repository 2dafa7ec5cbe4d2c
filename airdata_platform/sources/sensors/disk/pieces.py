"""Cut files of many sensors or days into pieces of one sensor's day each, as the archive's daily files are.

A monthly file is far larger than memory and is sorted by time. So its rows are first dealt into scratch files, one
for each day and bucket of sensors, and each of those is later sorted in memory.
"""

import ctypes
import platform
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from airdata_platform.errors import BadInput
from airdata_platform.intake.files import File
from airdata_platform.reading.overlap import overlapped
from airdata_platform.sources.sensors.arrays import run_bounds
from airdata_platform.sources.sensors.disk.runs import Block, text_of_run
from airdata_platform.sources.sensors.keeping.bundles import DayFile
from airdata_platform.sources.sensors.lines import LINE, bounds_of, cut, text_of
from airdata_platform.sources.sensors.names import FileName, first_position, indoor_by_name
from airdata_platform.sources.sensors.selection import Selection

BUCKETS = 32
MAX_BUCKET_BYTES = 128 << 20
"""A day of all the world's SDS011 sensors puts about 30 MiB into each bucket."""
_BYTES_OF_AN_EMPTY_RUN = 32
_RUNS_AT_ONCE = 10_000
_M_ARENA_MAX = -8
_SCHEMA = pa.schema({"section": pa.int32(), "sensor": pa.int64(), "type": pa.string(), "start": LINE, "rests": LINE})


def renamed(file: File, holds: FileName, *, is_piece: bool, data: bytes = b"", path: str = "") -> DayFile:
    """A file, or a piece of one, under the name that the archive would give it."""
    indoor = indoor_by_name(file.name, holds.sensor)
    alias = f"{file.name} (sensor {holds.sensor})" if is_piece else file.name
    return DayFile(str(holds._replace(indoor=bool(indoor))), file.path, data, alias, indoor is not None, path)


def share_memory_among_threads() -> None:
    """Let glibc make no more heaps. It gives each thread one, which keeps large blocks that others cannot use."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


class Pieces:
    """The rows that wait in the scratch files of `folder`. A section is those of one file that share a header."""

    def __init__(self, folder: Path) -> None:
        self.files_by_day = Counter[str]()
        self._folder = folder
        self._section_count = 0
        self._sections: dict[int, tuple[File, bytes]] = {}
        """The file and the header of each, by number. Only files that were read to their end are here."""

    def add(self, file: File, blocks: Iterable[Block], selection: Selection) -> tuple[set[str], set[int]]:
        """Deal a file's rows, and return their days and sensors. If this raises, none of them counts.

        Pieces that are sure to fail the filters on place are counted, but not kept.
        """
        sections: dict[str, int] = {}
        sizes = Counter[tuple[str, int]]()
        days: set[str] = set()
        sensors: set[int] = set()
        place_filter = _PlaceFilter(selection)

        def deal(block: Block) -> None:
            header, rows = block.header, block.runs
            if header not in sections:
                sections[header] = self._section_count = self._section_count + 1
            days.update(pc.unique(rows["day"]).to_pylist())
            sensors.update(pc.unique(rows["sensor"]).to_numpy().tolist())
            if selection.by_place:
                rows = rows.filter(place_filter.may_take(block))
            for day, bucket, dealt in _dealt(rows, sections[header]):
                sizes[day, bucket] += int(dealt["size"].to_numpy().sum()) + _BYTES_OF_AN_EMPTY_RUN * len(dealt)
                if sizes[day, bucket] > MAX_BUCKET_BYTES:
                    raise BadInput(
                        f"{file.name} has too many rows for {day}. The limit is {MAX_BUCKET_BYTES >> 20} MiB for one "
                        f"sensor, and {BUCKETS * MAX_BUCKET_BYTES >> 30} GiB for all."
                    )
                _append(self._folder / f"{day}-{bucket}", dealt)

        list(overlapped(deal, blocks))
        self._sections |= {number: (file, header.encode()) for header, number in sections.items()}
        self.files_by_day.update(days)
        return days, sensors

    def read(self, day: str, bucket: int) -> dict[int, list[DayFile]]:
        """The pieces of one day and bucket, by sensor. Each is a header, and the sensor's rows in the file's order."""
        path = self._folder / f"{day}-{bucket}"
        if not path.exists():
            return {}
        types: dict[tuple[int, int], str] = {}
        texts = defaultdict(list)
        for run in _longest_runs(_all_runs(path)):
            types.setdefault((run["section"], run["sensor"]), run["type"])
            texts[run["section"], run["sensor"]].append(text_of_run(run["start"], run["rests"]))
        pieces = defaultdict(list)
        for (section, sensor), sensor_type in types.items():
            if section in self._sections:
                file, header = self._sections[section]
                data = b"".join([header, *texts.pop((section, sensor))])
                holds = FileName(day, sensor_type, sensor, False)
                pieces[sensor].append(renamed(file, holds, is_piece=True, data=data))
        return pieces


class _PlaceFilter:
    """Judges each piece of one file by its first rows, so that a city of a monthly file needs no room for the world."""

    def __init__(self, selection: Selection) -> None:
        self._takes_position = cache(selection.takes_position)
        self._is_wanted: dict[tuple[str, str], dict[int, bool]] = defaultdict(dict)
        """Of each piece that has been seen: by header and day, and then by sensor."""

    def may_take(self, block: Block) -> npt.NDArray:
        """Marks the rows to keep, of the file's next block. A piece whose position has not yet shown is kept."""
        header, sensors = block.header.encode(), block.runs["sensor"].to_numpy()
        starts, rests = block.runs["start"], block.runs["rests"]
        is_kept = np.zeros(len(sensors), bool)
        for day in pc.unique(block.runs["day"]):
            is_wanted = self._is_wanted[block.header, day.as_py()]
            rows = np.flatnonzero(pc.equal(block.runs["day"], day))
            own_sensors = sensors[rows].tolist()
            for row, sensor in zip(rows.tolist(), own_sensors, strict=True):
                if sensor not in is_wanted:
                    position = first_position(header + text_of_run(starts[row].as_py(), rests[row].as_py()))
                    is_wanted[sensor] = position is None or self._takes_position(position)
            is_kept[rows] = [is_wanted[sensor] for sensor in own_sensors]
        return is_kept


def _dealt(rows: pa.Table, section: int) -> Iterator[tuple[str, int, pa.Table]]:
    """Each day and bucket, with its runs and their section."""
    if not len(rows):
        return
    days = pc.dictionary_encode(rows["day"].combine_chunks())
    keys = days.indices.to_numpy() * BUCKETS + rows["sensor"].to_numpy() % BUCKETS
    order = keys.argsort(kind="stable")
    keys = keys[order]
    rows = rows.take(order).append_column("section", pa.repeat(pa.scalar(section, pa.int32()), len(keys)))
    for start, end in pairwise(run_bounds(keys).tolist()):
        day_number, bucket = divmod(int(keys[start]), BUCKETS)
        yield days.dictionary[day_number].as_py(), bucket, rows.slice(start, end - start)


def _longest_runs(runs: pa.Table) -> Iterator[dict[str, Any]]:
    """The runs by section and sensor, with those joined that continue each other. Most pieces become a single run."""
    runs = runs.sort_by([("section", "ascending"), ("sensor", "ascending")]).combine_chunks()
    starts, rests = pc.dictionary_encode(runs["start"].chunk(0)).indices, runs["rests"].chunk(0)
    bounds = run_bounds(runs["section"].to_numpy(), runs["sensor"].to_numpy(), starts.to_numpy())
    joined = runs.drop_columns("rests").take(bounds[:-1])
    joined = joined.append_column("rests", cut(text_of(rests), bounds_of(rests)[bounds]))
    for batch in joined.to_batches(_RUNS_AT_ONCE):
        yield from batch.to_pylist()


def _append(path: Path, runs: pa.Table) -> None:
    with pa.OSFile(str(path), "ab") as scratch, pa.ipc.new_stream(scratch, _SCHEMA) as stream:
        stream.write_table(runs.select(_SCHEMA.names))


def _all_runs(path: Path) -> pa.Table:
    """All that was appended to one scratch file."""
    tables = []
    with pa.OSFile(str(path)) as scratch:
        while scratch.tell() < scratch.size():
            tables.append(pa.ipc.open_stream(scratch).read_all())
    return pa.concat_tables(tables)
