"""A frame's columns as those of a table that every warehouse can hold."""

import re

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from airdata_platform.errors import AirdataError
from airdata_platform.pipeline.dbt.project import MINE
from airdata_platform.pipeline.mine.frame_index import FrameColumns, frame_folder
from airdata_platform.tables.arrow import arrow_schema
from airdata_platform.tables.declaration import Column, Table, Type

PARTITION_KEY = "partition_key"
"""The column that a partitioned asset's table gains."""

_TYPES = (
    (pa.types.is_boolean, Type.BOOLEAN),
    (pa.types.is_integer, Type.INTEGER),
    (pa.types.is_floating, Type.FLOAT),
    (pa.types.is_decimal, Type.FLOAT),
    (pa.types.is_date, Type.DATE),
    (pa.types.is_timestamp, Type.TIMESTAMP),
    (pa.types.is_string, Type.TEXT),
    (pa.types.is_large_string, Type.TEXT),
)
_WIDER = {frozenset({Type.INTEGER, Type.FLOAT}): Type.FLOAT, frozenset({Type.DATE, Type.TIMESTAMP}): Type.TIMESTAMP}


def rows_of(frame: pd.DataFrame) -> pa.Table:
    """The frame with plain column names. A named index, as `groupby` leaves, becomes columns."""
    try:
        frame = frame.reset_index(drop=not any(frame.index.names))
        names = [re.sub(r"[\s-]+", "_", str(name).strip().lower()) for name in frame.columns]
        rows = pa.Table.from_pandas(pd.DataFrame(frame).set_axis(names, axis="columns"), preserve_index=False)
    except (ValueError, TypeError) as error:
        raise AirdataError(f"The frame cannot be stored as a table: {error}") from None
    if not names:
        raise AirdataError("The frame has no columns. Return one with columns, even if it has no rows.")
    for name in names:
        if not re.fullmatch(r"[a-z_][a-z0-9_]{0,62}", name):
            raise AirdataError(f"Rename the column {name!r}: start with a letter, and use letters, digits and `_`.")
    return rows.replace_schema_metadata()


def _type_of(name: str, column: pa.ChunkedArray) -> Type | None:
    if column.null_count == len(column) and (pa.types.is_null(column.type) or pa.types.is_floating(column.type)):
        # pandas gives these types to a column without values, whatever it holds at other times.
        return None
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    for is_of_type, declared in _TYPES:
        if is_of_type(kind):
            return declared
    raise AirdataError(f"The column {name} holds {kind}. A table takes numbers, text, booleans, dates and times.")


def columns_of(rows: pa.Table) -> FrameColumns:
    return {name: _type_of(name, rows[name]) for name in rows.column_names}


def merged_columns(name: str, stored: FrameColumns, new: FrameColumns) -> FrameColumns:
    """The columns of a table that holds both the partitions that are stored and a new one."""
    merged = dict(stored)
    for column, kind in new.items():
        kinds = frozenset(filter(None, (kind, stored.get(column))))
        if len(kinds) > 1 and kinds not in _WIDER:
            raise AirdataError(
                f"The column {column} is {' in one partition and '.join(sorted(kind.value for kind in kinds))} in "
                f"another. Return one type, or delete {frame_folder(name)} in the lake to start the table again."
            )
        merged[column] = _WIDER.get(kinds) or next(iter(kinds), None)
    return merged


def declaration(name: str, columns: FrameColumns) -> Table:
    declared = tuple(Column(column, kind or Type.FLOAT, "") for column, kind in columns.items())
    return Table(MINE, name, "", declared, partitioned=False)


def conformed(rows: pa.Table, table: Table) -> pa.Table:
    """The rows with exactly the table's columns and types. Times become UTC, in whole microseconds."""
    schema, columns = arrow_schema(table), []
    for field in schema:
        if field.name not in rows.column_names or rows[field.name].null_count == len(rows):
            columns.append(pa.nulls(len(rows), field.type))
            continue
        try:
            columns.append(pc.cast(rows[field.name], options=pc.CastOptions(field.type, allow_time_truncate=True)))
        except pa.ArrowInvalid as error:
            raise AirdataError(f"The column {field.name} cannot be stored without losing digits: {error}") from None
    return pa.Table.from_arrays(columns, schema=schema)
