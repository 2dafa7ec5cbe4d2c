"""Find repeated keys in a table too large to hold: eight bytes a row clear the usual case, DuckDB settles the rest."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyarrow as pa

from airdata_platform.storage.duckdb_engine import connect, literal, only

_MIX = np.uint64(0x9E3779B97F4A7C15)
_RANGES = np.arange(1, 16, dtype=np.uint64) << np.uint64(60)


def _as_integers(column: pa.ChunkedArray) -> npt.NDArray[np.uint64]:
    if column.null_count == 0 and column.type == pa.date32():
        column = column.cast(pa.int32())
    elif column.null_count == 0 and pa.types.is_timestamp(column.type):
        column = column.cast(pa.int64())
    if column.null_count == 0 and pa.types.is_integer(column.type):
        return column.to_numpy().astype(np.uint64)
    if pa.types.is_integer(column.type) or pa.types.is_temporal(column.type):
        # A value must hash the same whether or not its batch holds a null.
        width = pa.int32() if column.type == pa.date32() else pa.int64()
        return column.cast(width).fill_null(-1).to_numpy().astype(np.uint64)
    return pd.util.hash_array(column.cast(pa.string()).fill_null("").to_numpy())


class KeyHashes:
    def __init__(self, key: Sequence[str]) -> None:
        self._key = key
        self._batches: list[list[npt.NDArray[np.uint64]]] = []

    def add(self, rows: pa.Table) -> None:
        hashes = np.zeros(len(rows), np.uint64)
        for name in self._key:
            hashes ^= _as_integers(rows[name])
            hashes *= _MIX
            hashes ^= hashes >> np.uint64(29)
        hashes.sort()
        self._batches.append(np.split(hashes, hashes.searchsorted(_RANGES)))

    def may_repeat(self) -> bool:
        batches, self._batches = self._batches, []
        for pieces in zip(*batches, strict=True):
            merged = np.concatenate(pieces)
            merged.sort()
            if (merged[1:] == merged[:-1]).any():
                return True
        return False


def first_of_each_key(path: Path, key: Sequence[str], rows: int) -> npt.NDArray[np.bool_]:
    """A mask over the Parquet file's rows."""
    mask = np.zeros(rows, bool)
    with connect(spill=path.parent / "spill") as engine:
        firsts = engine.sql(
            f"select min(file_row_number) from read_parquet({literal(only(path))}, file_row_number = true) "
            f"group by {', '.join(key)}"
        )
        for batch in firsts.to_arrow_reader():
            mask[batch.column(0).to_numpy()] = True
    return mask
