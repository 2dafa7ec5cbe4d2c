"""A server's rows as Arrow batches."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

import pyarrow as pa

from airdata_platform.warehouse.base import Session


def _type_of(session: Session, relation: str, column: str) -> pa.DataType:
    """A column's Arrow type. It is taken from a value, since each driver describes columns in codes of its own."""
    for (value,) in session.rows(f"select {column} from {relation} where {column} is not null limit 1"):
        return (
            pa.decimal128(38, -int(value.as_tuple().exponent)) if isinstance(value, Decimal) else pa.scalar(value).type
        )
    return pa.string()


def batches_of_rows(
    session: Session,
    relation: str,
    columns: Sequence[str],
    where: str = "true",
    params: Mapping[str, Any] | None = None,
) -> pa.RecordBatchReader:
    schema = pa.schema([(column, _type_of(session, relation, column)) for column in columns])

    def batches() -> Iterator[pa.RecordBatch]:
        rows = session.execute(f"select {', '.join(columns)} from {relation} where {where}", params).rows
        while chunk := list(itertools.islice(rows, 50_000)):
            yield pa.record_batch(list(map(list, zip(*chunk, strict=True))), schema=schema)

    return pa.RecordBatchReader.from_batches(schema, batches())
