"""DuckDB with bounded memory, in UTC, and never fetching an extension."""

import glob
import os
from pathlib import Path

import duckdb

# Each thread needs its own buffers, so more of them would not fit the memory limit.
THREADS = min(os.cpu_count() or 1, 4)


def connect(path: Path | None = None, *, spill: Path, memory_limit: str | None = "512MB") -> duckdb.DuckDBPyConnection:
    limits = {"memory_limit": memory_limit, "threads": str(THREADS)} if memory_limit else {}
    connection = duckdb.connect(
        str(path or ":memory:"), config={"autoinstall_known_extensions": False, "temp_directory": str(spill), **limits}
    )
    connection.execute("set timezone = 'UTC'; set enable_progress_bar = false")
    # With this optimiser, DuckDB 2.0.1 takes an integer sum over a left join for zero if it can tell that no row has a
    # partner. A filter on that sum then drops rows in silence. `profiles.yml` turns it off for dbt too.
    connection.execute("set disabled_optimizers = 'statistics_propagation'")
    return connection


def only(path: Path) -> str:
    """A pattern that matches this path alone. DuckDB's readers take patterns, and a path may hold `*` or `[`."""
    return glob.escape(str(path))


def literal(text: object) -> str:
    """`text` as an SQL string, for the few statements, such as ATTACH, that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"
