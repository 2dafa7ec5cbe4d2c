"""A declared table as a Pandera contract, and what checking rows against it finds."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import pandas as pd
import pandera.pandas as pandera
import pyarrow as pa
from pandera.errors import SchemaErrors

from airdata_platform.errors import BadInput
from airdata_platform.tables.arrow import ARROW_TYPES
from airdata_platform.tables.declaration import Column, Table

CASES_KEPT = 20


class FailureCase(NamedTuple):
    column: str
    check: str
    value: str
    row: int | None = None
    """Counted from 0, among the rows that were checked."""

    def __str__(self) -> str:
        return f"{self.column} fails {self.check} with {self.value}"


@dataclass(frozen=True)
class Verdict:
    """The result of checking some rows of one table. Verdicts add up."""

    rows: int = 0
    failures: int = 0
    cases: tuple[FailureCase, ...] = ()
    """The first of the failures."""

    @classmethod
    def failing(cls, *cases: FailureCase) -> Self:
        return cls(0, len(cases), cases[:CASES_KEPT])

    def __add__(self, later: "Verdict") -> "Verdict":
        moved = [case if case.row is None else case._replace(row=case.row + self.rows) for case in later.cases]
        return Verdict(self.rows + later.rows, self.failures + later.failures, (*self.cases, *moved)[:CASES_KEPT])


class ContractFailure(BadInput):
    """Rows that failed their table's check, with the verdict that says how."""

    def __init__(self, message: str, table: Table, verdict: Verdict) -> None:
        super().__init__(message, table=table.name)
        self.verdict = verdict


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


def _verdict_of(errors: SchemaErrors, rows: int) -> Verdict:
    cases = []
    for case in errors.failure_cases.head(CASES_KEPT).to_dict("records"):
        row = None if pd.isna(case["index"]) else int(case["index"])
        cases.append(FailureCase(str(case["column"]), str(case["check"]), str(case["failure_case"])[:200], row))
    return Verdict(rows, len(errors.failure_cases), tuple(cases))


def check_rows(table: Table, rows: pa.Table) -> Verdict:
    """Check every row against the table's contract."""
    frame = rows.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)
    try:
        contract(table).validate(frame, lazy=True, inplace=True)
    except SchemaErrors as errors:
        return _verdict_of(errors, len(rows))
    # Pandera's accessor and the frame refer to each other, which would hold every batch until a garbage collection.
    vars(frame).pop("pandera", None)
    return Verdict(len(rows))


def check_count(rows: int, staged_rows: int) -> Verdict:
    """Check that a table has as many rows as were staged. The verdict itself counts no rows."""
    schema = pandera.SeriesSchema(int, pandera.Check.eq(staged_rows), name="row count")
    try:
        schema.validate(pd.Series([rows], name="row count"), lazy=True)
    except SchemaErrors as errors:
        [case] = _verdict_of(errors, 0).cases
        return Verdict.failing(case._replace(column="row count", row=None))
    return Verdict()
