"""A table is declared once. Its Arrow schema, Pandera contract, DDL, dbt source and dictionary entry follow."""

from dataclasses import dataclass
from datetime import date
from enum import Enum


class Type(Enum):
    ID = "id"
    """A 64-bit integer that names something, so no digit may be lost."""
    INTEGER = "integer"
    FLOAT = "float"
    MONEY = "money"
    BOOLEAN = "boolean"
    DATE = "date"
    TIMESTAMP = "timestamp"
    """UTC, in microseconds, stored without a zone."""
    TEXT = "text"
    DOCUMENT = "document"
    """Text that may pass Redshift's 65,535 bytes. Models only carry it along: they never compare or group it."""


@dataclass(frozen=True)
class Column:
    name: str
    type: Type
    description: str
    unit: str | None = None
    required: bool = False
    minimum: float | date | None = None
    maximum: float | date | None = None
    allowed: tuple[str, ...] = ()


PARTITION_ID = Column("partition_id", Type.ID, "The partition that holds the row.", required=True)


@dataclass(frozen=True)
class Table:
    schema: str
    name: str
    description: str
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    """Unique within a partition."""
    partitioned: bool = True
    lookups: tuple[tuple[str, ...], ...] = ()
    """Columns, other than the key, by which rows are found. A server indexes or sorts by them."""

    @property
    def stored(self) -> tuple[Column, ...]:
        """The columns as they stand in Parquet and in the warehouse."""
        return (*self.columns, PARTITION_ID) if self.partitioned else self.columns

    def __getitem__(self, name: str) -> Column:
        return {column.name: column for column in self.stored}[name]
