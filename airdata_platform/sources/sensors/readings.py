"""Archive files as arrays of readings. Clean files are parsed many at a time, and any other alone, line by line."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
from isal import isal_zlib

from airdata_platform.errors import BadInput
from airdata_platform.reading.header import open_csv
from airdata_platform.reading.rows import RowReader
from airdata_platform.reading.streams import DAMAGE, unpacked
from airdata_platform.sources.sensors.names import MAX_FILE_BYTES, FileName
from airdata_platform.tables.account import Account
from airdata_platform.tables.arrow import ARROW_TYPES
from airdata_platform.tables.declaration import Column, Type

PARTICLES = {"p1": "pm10", "p2": "pm2_5", "p0": "pm1"}
CLIMATE = {"temperature": "temperature_c", "humidity": "humidity_pct", "pressure": "pressure_hpa"}
COLUMNS = {
    "sensor_id": Column("sensor_id", Type.ID, "", required=True),
    "timestamp": Column("timestamp", Type.TIMESTAMP, "", required=True),
    "location": Column("location", Type.ID, ""),
    **{sent: Column(sent, Type.FLOAT, "") for sent in ("lat", "lon", *PARTICLES, *CLIMATE)},
}
_LEADING = ("sensor_id", "sensor_type", "location", "lat", "lon", "timestamp")
_FIVE_CELLS = re.compile(rb"\n(\d{1,18});[^;\n]*" + 3 * rb";(-?\d+\.?\d*|)" + b";")
_NULL = ["", "nan", "unavailable"]
_MICROSECONDS_A_DAY = 86_400_000_000

Readings = dict[str, npt.NDArray]
"""`file` indexes the batch, `time` counts microseconds from midnight, and the archive's columns hold NaN for null."""


@dataclass
class SensorFile:
    name: FileName
    account: Account
    data: bytes
    age: int = 0
    """0 for the latest delivery of this file, 1 for the one before."""
    header: tuple[str, ...] = ()


def unpack(name: str, data: bytes) -> bytes:
    if data[:2] == b"\x1f\x8b":
        inflater = isal_zlib.decompressobj(31)
        try:
            text = inflater.decompress(data, MAX_FILE_BYTES + 1)
            if inflater.eof and not inflater.unused_data:
                return text
        except DAMAGE:
            pass  # The stream below names the cause.
        with unpacked(name, lambda: io.BytesIO(data)) as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise BadInput(f"{name} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB.")
    return data


def set_aside(account: Account, error: BadInput) -> None:
    """The file counts as one rejected record, since its rows cannot be counted."""
    account.read, account.nulled, account.rejects, account.notes = 1, 0, [], [f"set aside: {error}"]
    account.warning = f"Set aside: {error}"
    account.reject(1, f"the whole file is set aside: {error}", "")


def _measures(header: Sequence[str]) -> bool:
    return not (PARTICLES | CLIMATE).keys().isdisjoint(header)


@lru_cache
def _usual_header(line: bytes) -> tuple[str, ...] | None:
    header = tuple(line.decode(errors="replace").strip().lower().split(";"))
    return header if header[:6] == _LEADING and len(set(header)) == len(header) and _measures(header) else None


class _Body(NamedTuple):
    file: int
    text: memoryview
    lines: int
    place: tuple[float, ...]


def _body(index: int, file: SensorFile, start: int) -> _Body | None:
    """The rows without their first five cells, which are half the text and the same on every row of a clean file."""
    data, leading = file.data, _FIVE_CELLS.match(file.data, start - 1)
    if not leading or int(leading[1]) != file.name.sensor or not data.endswith(b"\n") or b"+" in data[:300]:
        return None
    text = data.replace(leading[0], b"\n")
    lines = (len(data) - len(text)) // (len(leading[0]) - 1)
    return _Body(index, memoryview(text)[start:], lines, tuple(float(cell or "nan") for cell in leading.groups()[1:]))


class DayReader:
    """`add` does the work that holds the interpreter, so that `read` can run beside it in another thread."""

    def __init__(self, day: str) -> None:
        self._midnight = datetime.fromisoformat(day)
        self.files: list[SensorFile] = []
        self.size = 0
        self._bodies: dict[tuple[str, ...], list[_Body]] = defaultdict(list)
        self._unusual: list[int] = []

    def add(self, file: SensorFile) -> None:
        line = file.data[: file.data.find(b"\n", 0, 1000) + 1]
        if (header := _usual_header(line)) and (body := _body(len(self.files), file, len(line))):
            self._bodies[header].append(body)
        else:
            self._unusual.append(len(self.files))
        self.files.append(file)
        self.size += len(file.data)

    def read(self) -> Iterator[Readings]:
        while self._bodies:
            header, bodies = self._bodies.popitem()
            yield from self._together(bodies, header)
        for index in self._unusual:
            yield from self._alone(index)

    def _arrays(self, rows: pa.Table, files: npt.NDArray) -> Readings:
        numbers = set(rows.column_names) - {"sensor_id", "timestamp"}
        arrays = {name: rows[name].to_numpy().astype(float, copy=False) for name in numbers}
        time = (rows["timestamp"].to_numpy() - np.datetime64(self._midnight, "us")).view(np.int64)
        return arrays | {"file": files, "time": time}

    def _together(self, bodies: Sequence[_Body], header: tuple[str, ...]) -> Iterator[Readings]:
        """If any row is amiss, smaller and smaller groups are tried until its file stands alone."""
        types = {name: ARROW_TYPES[column.type] for name, column in COLUMNS.items() if name in header[5:]}
        indexes, texts, lines, places = zip(*bodies, strict=True)
        try:
            rows = arrow_csv.read_csv(
                pa.BufferReader(b"".join(texts)),
                arrow_csv.ReadOptions(column_names=header[5:], block_size=64 << 20, use_threads=False),
                arrow_csv.ParseOptions(delimiter=";", quote_char=False),
                arrow_csv.ConvertOptions(column_types=types, include_columns=list(types), null_values=_NULL),
            )
        except pa.ArrowInvalid:
            rows = None
        if rows is not None and len(rows) == sum(lines) and not rows["timestamp"].null_count:
            readings = self._arrays(rows, np.repeat(indexes, lines))
            if readings["time"].min() >= 0 and readings["time"].max() < _MICROSECONDS_A_DAY:
                for index, count in zip(indexes, lines, strict=True):
                    self.files[index].account.read, self.files[index].header = count, header
                spread = (np.repeat(values, lines) for values in zip(*places, strict=True))
                yield readings | dict(zip(_LEADING[2:5], spread, strict=True))
                return
        if len(bodies) == 1:
            yield from self._alone(indexes[0])
            return
        step = len(bodies) // 8 + 1
        for first in range(0, len(bodies), step):
            yield from self._together(bodies[first : first + step], header)

    def _alone(self, index: int) -> Iterator[Readings]:
        file, midnight = self.files[index], self._midnight
        rules = {
            "sensor_id": lambda ids: pc.not_equal(ids, file.name.sensor),
            "timestamp": lambda at: pc.or_(pc.less(at, midnight), pc.greater_equal(at, midnight + timedelta(1))),
        }
        try:
            csv = open_csv(file.account.file, lambda: io.BytesIO(file.data), COLUMNS)
            if not _measures(csv.header):
                file.account.skipped = sum(1 for _ in filter(bytes.strip, file.data[csv.body_offset :].splitlines()))
                file.account.notes.append("skipped: it measures neither particles nor climate")
                return
            batches = list(RowReader(csv, COLUMNS, file.account, tolerated=1, ungrouped=True, rules=rules))
        except BadInput as error:
            set_aside(file.account, error)
            return
        file.header = csv.header
        for rows in filter(len, batches):
            yield self._arrays(rows, np.full(len(rows), index))
