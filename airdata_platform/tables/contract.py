"""A declared table as an Arrow schema and as a Pandera contract."""

from functools import cache

import pandas as pd
import pandera.pandas as pandera
import pyarrow as pa
from pandera.errors import SchemaError, SchemaErrors

from airdata_platform.errors import BadInput
from airdata_platform.tables.arrow import ARROW_TYPES
from airdata_platform.tables.declaration import Column, Table


def _checks(column: Column) -> list[pandera.Check]:
    checks = []
    if column.minimum is not None:
        checks.append(pandera.Check.ge(column.minimum))
    if column.maximum is not None:
        checks.append(pandera.Check.le(column.maximum))
    if column.allowed:
        checks.append(pandera.Check.isin(column.allowed))
    return checks


@cache
def contract(table: Table) -> pandera.DataFrameSchema:
    columns = {
        column.name: pandera.Column(
            pd.ArrowDtype(ARROW_TYPES[column.type]), _checks(column), nullable=not column.required
        )
        for column in table.stored
    }
    return pandera.DataFrameSchema(columns, strict=True, ordered=True, name=table.name)


def validate(table: Table, rows: pa.Table, origin: str) -> None:
    frame = rows.to_pandas(types_mapper=pd.ArrowDtype)
    try:
        contract(table).validate(frame, inplace=True)
    except (SchemaError, SchemaErrors) as error:
        cause = " ".join(str(error).split())[:300]
        raise BadInput(f"{origin} fails the contract of {table.name}: {cause}") from None
    # Pandera's accessor and the frame refer to each other, which would hold every batch until a garbage collection.
    vars(frame).pop("pandera", None)


def validate_landed(table: Table, columns: list[str], rows: int, staged_rows: int) -> None:
    """Table availability: the warehouse table has the declared columns, and holds what was staged."""
    if missing := [column.name for column in table.stored if column.name not in columns]:
        raise BadInput(f"The warehouse table {table.name} lacks the columns {', '.join(missing)}.")
    schema = pandera.SeriesSchema(int, pandera.Check.eq(staged_rows))
    try:
        schema.validate(pd.Series([rows]))
    except SchemaError:
        raise BadInput(f"{table.name} took {rows:,} rows, but {staged_rows:,} were staged.") from None
