"""Refuse SQL that could write.

Attaching the warehouse read-only protects that file alone. DuckDB can write other files by COPY, also inside WITH or
EXPLAIN ANALYZE, and by table functions such as `enable_logging`. Reading files stays possible.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

import duckdb

from airdata_platform.warehouse.base import QueryError, statement_explained

_ONLY_READING = "Queries are read-only: only SELECT, DESCRIBE, SHOW and EXPLAIN are run."
_READING_NODES = ("SELECT_NODE", "SET_OPERATION_NODE", "CTE_NODE", "RECURSIVE_CTE_NODE")
_READING_FUNCTIONS = re.compile(
    r"(read|parquet|duckdb|pragma|pg)_\w+|json_(each|tree)|range|generate_series|unnest|repeat(_row)?|glob|sniff_csv"
    r"|summary|histogram(_values)?|query_table"
)


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    """Every node of a parsed statement, at any depth."""
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from _nodes(branch)


def _refuse_writing_node(node: dict[str, Any]) -> None:
    kind = node.get("type")
    if isinstance(kind, str) and kind.endswith("_NODE") and kind not in _READING_NODES:
        raise QueryError(_ONLY_READING)
    if kind == "TABLE_FUNCTION":
        name = node["function"]["function_name"].lower()
        if not _READING_FUNCTIONS.fullmatch(name):
            raise QueryError(f"Queries are read-only, so the table function {name} is not run.")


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
        for node in _nodes(tree):
            _refuse_writing_node(node)
