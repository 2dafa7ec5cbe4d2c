"""Compare a table in the warehouse with its declaration."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from airdata_platform.tables.declaration import Column, Table, Type

Columns = Mapping[tuple[str, str], Mapping[str, str]]
"""By (schema without its prefix, table): each column's type as the warehouse names it, in the table's order."""

_INTEGER = r"bigint|number\(0\)"
_TEXT = r"varchar|text|character varying"
# What the four warehouses call each declared type. A decimal's name is followed by its scale.
_SPELLINGS = {
    Type.ID: _INTEGER,
    Type.INTEGER: _INTEGER,
    Type.FLOAT: r"double( precision)?|float",
    Type.MONEY: r"(decimal|numeric|number)\(2\)",
    Type.BOOLEAN: r"boolean",
    Type.DATE: r"date",
    Type.TIMESTAMP: r"timestamp( without time zone|_ntz)?",
    Type.TEXT: _TEXT,
    Type.DOCUMENT: rf"{_TEXT}|varbyte|binary varying|bytea",
}


@dataclass(frozen=True)
class TableChange:
    """A column whose type has changed is both dropped and added."""

    dropped: tuple[str, ...]
    added: tuple[Column, ...]


def type_name(data_type: str, scale: int | None) -> str:
    """A type from `information_schema.columns`, in the form that `Columns` has."""
    name = data_type.lower().partition("(")[0]
    return f"{name}({scale})" if name in ("decimal", "numeric", "number") else name


def _has_another_type(column: Column, name: str) -> bool:
    """A name that no declared type has counts as the same, so that an unknown spelling never empties a column."""
    is_known = any(re.fullmatch(spelling, name) for spelling in _SPELLINGS.values())
    return is_known and not re.fullmatch(_SPELLINGS[column.type], name)


def table_change(table: Table, columns: Columns, *, additions_only: bool = False) -> TableChange | None:
    """What must be done to give the table its declared columns. None if it has them."""
    present = columns[table.schema, table.name]
    declared = {column.name: column for column in table.stored}
    dropped = []
    if not additions_only:
        dropped = [name for name in present if name not in declared or _has_another_type(declared[name], present[name])]
    added = [column for column in table.stored if column.name not in present or column.name in dropped]
    return TableChange(tuple(dropped), tuple(added)) if dropped or added else None
