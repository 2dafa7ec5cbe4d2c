"""A Parquet file as a stream of CSV text, so that both formats are read, checked and refused in one way."""

import io
import json
from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.csv as arrow_csv
import pyarrow.parquet as pq

from airdata_platform.errors import BadInput
from airdata_platform.reading.streams import Opener

MAX_ROWS = 500_000_000
"""London's calendar, the longest file known, has 34 million."""
_BATCH_ROWS = 8192


def or_parquet(name: str, opener: Opener) -> Opener:
    """An opener that gives a Parquet file as CSV text, and any other file as it is."""
    with opener() as stream:
        is_parquet = stream.read(4) == b"PAR1"
    return (lambda: io.BufferedReader(_CsvText(name, opener()))) if is_parquet else opener


def _writable(values: pa.Array) -> pa.Array:
    """The column in a type that CSV can hold. Lists become JSON, and bytes that are not text become null."""
    if pa.types.is_nested(values.type):
        texts = [None if value is None else json.dumps(value, default=str) for value in values.to_pylist()]
        return pa.array(texts, pa.string())
    try:
        return values.cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return pa.nulls(len(values), pa.string())


def _as_csv(table: pa.Table, *, header: bool) -> bytes:
    text = io.BytesIO()
    arrow_csv.write_csv(table, text, arrow_csv.WriteOptions(include_header=header))
    return text.getvalue()


def _csv_chunks(name: str, stream: IO[bytes]) -> Iterator[bytes]:
    try:
        file = pq.ParquetFile(stream)
        if file.metadata.num_rows > MAX_ROWS:
            raise BadInput(f"{name} has more than the limit of {MAX_ROWS:,} rows.")
        names = file.schema_arrow.names
        yield _as_csv(pa.table([pa.array([], pa.string())] * len(names), names), header=True)
        for batch in file.iter_batches(_BATCH_ROWS):
            yield _as_csv(pa.table(list(map(_writable, batch.columns)), names), header=False)
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise BadInput(f"{name} is not a whole Parquet file ({error}). Get the file again.") from None


class _CsvText(io.RawIOBase):
    """Converts as it is read. It can seek only to its start."""

    def __init__(self, name: str, parquet: IO[bytes]) -> None:
        self._name, self._parquet = name, parquet
        self.seek(0)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if offset or whence != io.SEEK_SET:
            raise io.UnsupportedOperation("seek")
        self._chunks = _csv_chunks(self._name, self._parquet)
        self._chunk = io.BytesIO()
        self._position = 0
        return 0

    def readinto(self, buffer: Any) -> int:
        while not (count := self._chunk.readinto(buffer)):
            if (chunk := next(self._chunks, None)) is None:
                break
            self._chunk = io.BytesIO(chunk)
        self._position += count
        return count

    def close(self) -> None:
        self._parquet.close()
        super().close()
