"""Archive files as arrays of readings. Clean files are parsed many at a time, and any other alone, line by line."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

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
from airdata_platform.sensors.names import MAX_FILE_BYTES, FileName
from airdata_platform.storage.account import Account
from airdata_platform.storage.contract import ARROW_TYPES
from airdata_platform.storage.tables import Column, Type

PARTICLES = {"p1": "pm10", "p2": "pm2_5", "p0": "pm1"}
CLIMATE = {"temperature": "temperature_c", "humidity": "humidity_pct", "pressure": "pressure_hpa"}
COLUMNS = {
    "sensor_id": Column("sensor_id", Type.ID, "", required=True),
    "timestamp": Column("timestamp", Type.TIMESTAMP, "", required=True),
    **{sent: Column(sent, Type.FLOAT, "") for sent in ("location", "lat", "lon", *PARTICLES, *CLIMATE)},
}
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
    account.reject(1, f"the whole file is set aside: {error}", "")


class DayReader:
    def __init__(self, day: str, files: Sequence[SensorFile]) -> None:
        self._midnight, self._files = datetime.fromisoformat(day), files

    def read(self) -> Iterator[Readings]:
        by_header: dict[bytes, list[int]] = defaultdict(list)
        for index, file in enumerate(self._files):
            by_header[file.data[: file.data.find(b"\n", 0, 1000) + 1]].append(index)
        for line, indexes in by_header.items():
            header = tuple(line.decode(errors="replace").strip().lower().split(";"))
            usual = {"sensor_id", "timestamp"} <= set(header) and len(set(header)) == len(header)
            usual = usual and not (PARTICLES | CLIMATE).keys().isdisjoint(header)
            clean = [index for index in indexes if usual and self._looks_clean(self._files[index].data, len(line))]
            yield from self._together(clean, header, len(line))
            for index in sorted(set(indexes).difference(clean)):
                yield from self._alone(index)

    @staticmethod
    def _looks_clean(data: bytes, start: int) -> bool:
        return len(data) > start and data.endswith(b"\n") and b"," not in data and b"+" not in data

    def _arrays(self, rows: pa.Table, files: npt.NDArray) -> Readings:
        arrays = {name: rows[name].to_numpy() for name in rows.column_names if name not in ("sensor_id", "timestamp")}
        time = (rows["timestamp"].to_numpy() - np.datetime64(self._midnight, "us")).view(np.int64)
        return arrays | {"file": files, "time": time}

    def _together(self, indexes: Sequence[int], header: tuple[str, ...], start: int) -> Iterator[Readings]:
        if not indexes:
            return
        files = [self._files[index] for index in indexes]
        types = {name: ARROW_TYPES[column.type] for name, column in COLUMNS.items() if name in header}
        lines = [file.data.count(b"\n") - 1 for file in files]
        try:
            rows = arrow_csv.read_csv(
                pa.BufferReader(b"".join(memoryview(file.data)[start:] for file in files)),
                arrow_csv.ReadOptions(column_names=header, block_size=4 << 20, use_threads=False),
                arrow_csv.ParseOptions(delimiter=";", quote_char=False),
                arrow_csv.ConvertOptions(column_types=types, include_columns=list(types), null_values=_NULL),
            )
        except pa.ArrowInvalid:
            rows = None
        if rows is not None and len(rows) == sum(lines) and not rows["timestamp"].null_count:
            readings = self._arrays(rows, np.repeat(indexes, lines))
            own_id = np.array_equal(rows["sensor_id"].to_numpy(), np.repeat([f.name.sensor for f in files], lines))
            if own_id and readings["time"].min() >= 0 and readings["time"].max() < _MICROSECONDS_A_DAY:
                for file, count in zip(files, lines, strict=True):
                    file.account.read, file.header = count, header
                yield readings
                return
        if len(indexes) == 1:
            yield from self._alone(indexes[0])
            return
        step = len(indexes) // 8 + 1
        for first in range(0, len(indexes), step):
            yield from self._together(indexes[first : first + step], header, start)

    def _alone(self, index: int) -> Iterator[Readings]:
        file, midnight = self._files[index], self._midnight
        rules = {
            "sensor_id": lambda ids: pc.not_equal(ids, file.name.sensor),
            "timestamp": lambda at: pc.or_(pc.less(at, midnight), pc.greater_equal(at, midnight + timedelta(1))),
        }
        try:
            csv = open_csv(file.account.file, lambda: io.BytesIO(file.data), COLUMNS)
            if (PARTICLES | CLIMATE).keys().isdisjoint(csv.header):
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
