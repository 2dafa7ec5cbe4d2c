"""Refuse SQL that could write.

Attaching the warehouse read-only protects that file alone. DuckDB can write other files by COPY, also inside EXPLAIN
ANALYZE, and by table functions such as `enable_logging`. Reading files stays possible.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

import duckdb

from airdata_platform.warehouse.base import QueryError, statement_explained

_ONLY_READING = "Queries are read-only: only SELECT, DESCRIBE, SHOW and EXPLAIN are run."
_READING_FUNCTIONS = re.compile(
    r"(read|parquet|duckdb|pragma|pg)_\w+|json_(each|tree)|range|generate_series|unnest|repeat(_row)?|glob|sniff_csv"
    r"|summary|histogram(_values)?|query_table"
)


def _table_functions(tree: Any) -> Iterator[str]:
    """The names of the table functions anywhere in a parsed statement."""
    if isinstance(tree, dict):
        if tree.get("type") == "TABLE_FUNCTION":
            yield tree["function"]["function_name"].lower()
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from _table_functions(branch)


def refuse_writing(connection: duckdb.DuckDBPyConnection, sql: str) -> None:
    """Raise `QueryError` unless every statement in `sql` only reads."""
    for statement in connection.extract_statements(sql):
        if statement.type == duckdb.StatementType.EXPLAIN and (explained := statement_explained(statement.query)):
            refuse_writing(connection, explained)
            continue
        if statement.type != duckdb.StatementType.SELECT:
            raise QueryError(_ONLY_READING)
        [(serialised,)] = connection.execute("select json_serialize_sql(?)", [statement.query]).fetchall()
        tree = json.loads(serialised)
        if tree["error"]:
            raise QueryError(_ONLY_READING)
        for name in _table_functions(tree):
            if not _READING_FUNCTIONS.fullmatch(name):
                raise QueryError(f"Queries are read-only, so the table function {name} is not run.")
