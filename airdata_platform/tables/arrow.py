"""A declared table as an Arrow schema."""

from functools import cache

import pyarrow as pa

from airdata_platform.tables.declaration import Table, Type

ARROW_TYPES = {
    Type.ID: pa.int64(),
    Type.INTEGER: pa.int64(),
    Type.FLOAT: pa.float64(),
    Type.MONEY: pa.decimal128(18, 2),
    Type.BOOLEAN: pa.bool_(),
    Type.DATE: pa.date32(),
    Type.TIMESTAMP: pa.timestamp("us"),
    Type.TEXT: pa.string(),
    Type.DOCUMENT: pa.string(),
}


@cache
def arrow_schema(table: Table) -> pa.Schema:
    return pa.schema([(column.name, ARROW_TYPES[column.type]) for column in table.stored])
