"""Answers in PostgreSQL's protocol as Arrow tables. Each column's type comes from the server's description of it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import IO, Any

import pyarrow as pa
from psycopg2.extensions import Column
from pyarrow import csv

NUMERIC = 1700
ARROW_TYPES = {
    16: pa.bool_(),
    **dict.fromkeys((20, 21, 23), pa.int64()),
    **dict.fromkeys((700, 701), pa.float64()),
    **dict.fromkeys((19, 25, 1042, 1043), pa.string()),
    1082: pa.date32(),
    1114: pa.timestamp("us"),
    1184: pa.timestamp("us", "UTC"),
    # Read as text first, since one that is computed has no declared scale.
    NUMERIC: pa.string(),
    # Redshift's VARBYTE, which holds documents.
    6551: pa.string(),
}
"""By the type's number in `pg_type`."""
_LONGEST_ROW_BYTES = 64 << 20
_MOST_DECLARED_DIGITS = 1000


def declared_scale(column: Column) -> int | None:
    """The decimal places of a NUMERIC. None for a computed one, whose values each have their own."""
    return column.scale if column.scale is not None and column.scale <= _MOST_DECLARED_DIGITS else None


def can_be_read_from_csv(description: Sequence[Column]) -> bool:
    return all(column.type_code in ARROW_TYPES for column in description)


def table_of_csv(description: Sequence[Column], file: IO[bytes]) -> pa.Table:
    """The rows that `COPY ... (FORMAT csv)` has just written to `file`."""
    if not file.tell():
        return table_of_rows(description, [])
    file.seek(0)
    # By position, since an answer may have two columns of one name.
    types = {str(position): ARROW_TYPES[column.type_code] for position, column in enumerate(description)}
    table = csv.read_csv(
        file,
        csv.ReadOptions(column_names=list(types), block_size=_LONGEST_ROW_BYTES),
        csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
        csv.ConvertOptions(
            column_types=types,
            null_values=[""],
            true_values=["t"],
            false_values=["f"],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
        ),
    )
    return _finished(description, table.columns)


def table_of_rows(description: Sequence[Column], batches: Iterable[Sequence[tuple[Any, ...]]]) -> pa.Table:
    """The driver's rows. Only one batch of them is held as Python objects, except for types that Arrow must infer."""
    types = [ARROW_TYPES.get(column.type_code) for column in description]
    parts: list[list[Any]] = [[] for _ in description]
    for rows in batches:
        for column, kind, part, values in zip(description, types, parts, zip(*rows, strict=True), strict=True):
            if column.type_code == NUMERIC:
                values = tuple(None if value is None else format(value, "f") for value in values)
            part.extend([pa.array(values, kind)] if kind else values)
    columns = [
        pa.chunked_array(part, kind) if kind else _inferred(part) for kind, part in zip(types, parts, strict=True)
    ]
    return _finished(description, columns)


def _inferred(values: Sequence[Any]) -> pa.Array:
    """Values of a rarer type, such as intervals or arrays. Those that fit no Arrow type become text."""
    try:
        return pa.array(values)
    except pa.ArrowException:
        return pa.array([None if value is None else str(value) for value in values], pa.string())


def _finished(description: Sequence[Column], columns: Sequence[pa.ChunkedArray]) -> pa.Table:
    typed = [
        _numbers(column, values) if column.type_code == NUMERIC else values
        for column, values in zip(description, columns, strict=True)
    ]
    return pa.Table.from_arrays(typed, [column.name.lower() for column in description])


def _numbers(column: Column, texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """A NUMERIC as integers if it has no fraction, and otherwise as floats.

    A computed one has no declared scale, but its values show it: a sum of money is `5.00`, and one of counts is `5`.
    """
    scale = declared_scale(column)
    may_be_whole = texts.null_count < len(texts) if scale is None else scale == 0
    if may_be_whole:
        with suppress(pa.ArrowInvalid):
            return texts.cast(pa.int64())
    return texts.cast(pa.float64())
