"""DuckDB with bounded memory, in UTC, and never fetching an extension."""

import glob
import os
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import duckdb

# Each thread needs its own buffers, so more of them would not fit the memory limit.
THREADS = min(os.cpu_count() or 1, 4)

STORAGE_VERSION = "v1.0.0"
"""The oldest DuckDB that can open the files written here. Left alone, DuckDB 2 writes what no 1.x client reads."""


def connect(path: Path | None = None, *, spill: Path, memory_limit: str | None = "512MB") -> duckdb.DuckDBPyConnection:
    limits = {"memory_limit": memory_limit, "threads": str(THREADS)} if memory_limit else {}
    config: dict[str, Any] = {"autoinstall_known_extensions": False, "temp_directory": str(spill), **limits}
    if path:
        config["storage_compatibility_version"] = STORAGE_VERSION
    connection = duckdb.connect(str(path or ":memory:"), config=config)
    connection.execute("set timezone = 'UTC'")
    # In Jupyter without ipywidgets there can be no bar, and DuckDB refuses even to turn it off.
    with suppress(duckdb.InvalidInputException):
        connection.execute("set enable_progress_bar = false")
    # With this optimiser, DuckDB 2.0.1 takes an integer sum over a left join for zero if it can tell that no row has a
    # partner. A filter on that sum then drops rows in silence. `profiles.yml` turns it off for dbt too.
    connection.execute("set disabled_optimizers = 'statistics_propagation'")
    return connection


def temporary_spill() -> Path:
    """A new path in the temporary folder. DuckDB creates it only if it runs out of memory, and removes it again."""
    return Path(tempfile.gettempdir()) / f"airdata-{os.urandom(8).hex()}"


@cache
def shared_engine() -> duckdb.DuckDBPyConnection:
    """This process's engine for queries on files, since starting one takes 20 ms. Use a `cursor()` of it."""
    return connect(spill=temporary_spill())


def only(path: Path) -> str:
    """A pattern that matches this path alone. DuckDB's readers take patterns, and a path may hold `*` or `[`."""
    return glob.escape(str(path))


def literal(text: object) -> str:
    """`text` as an SQL string, for the few statements, such as ATTACH, that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"
