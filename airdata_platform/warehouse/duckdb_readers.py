"""Read-only connections to the published DuckDB file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from airdata_platform.errors import AirdataError
from airdata_platform.warehouse.base import SEARCHED_SCHEMAS
from airdata_platform.warehouse.duckdb_engine import connect, literal, temporary_spill


class Readers:
    def __init__(self, published: Path, schema_prefix: str) -> None:
        self._published, self._prefix = published, schema_prefix
        self._is_keeping = False
        self._idle: dict[int, duckdb.DuckDBPyConnection] = {}
        """The connection that is kept, by its file's inode. Each publishing makes a new file."""

    @contextmanager
    def keeping_one(self) -> Iterator[None]:
        """In the block, a connection stays open for the next reader of the same file. Opening one takes 45 ms."""
        self._is_keeping = True
        try:
            yield
        finally:
            self._is_keeping = False
            self._close_idle()

    @contextmanager
    def lend(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """A connection that nobody else is using, to the file that is published now."""
        inode = self._published.stat().st_ino
        connection = self._idle.pop(inode, None) or self._open()
        try:
            yield connection
        finally:
            self._close_idle()
            if self._is_keeping:
                self._idle[inode] = connection
            else:
                connection.close()

    def _close_idle(self) -> None:
        idle, self._idle = self._idle, {}
        for connection in idle.values():
            connection.close()

    def _open(self) -> duckdb.DuckDBPyConnection:
        connection = connect(spill=temporary_spill(), memory_limit=None)
        try:
            # Attached, not opened: DuckDB would hand back this process's connection to an older file.
            connection.execute(f"attach {literal(self._published)} as warehouse (read_only); use warehouse")
        except duckdb.Error as error:
            connection.close()
            raise AirdataError(f"{self._published} cannot be read. Run `airdata rebuild`. ({error})") from None
        schemas = {name for (name,) in connection.execute("select schema_name from duckdb_schemas()").fetchall()}
        path = [f"warehouse.{self._prefix}{name}" for name in SEARCHED_SCHEMAS if self._prefix + name in schemas]
        connection.execute(f"set search_path = {literal(','.join([*path, 'warehouse.main']))}")
        # Or a misspelt table would be looked for among the variables of the function that runs the query.
        connection.execute("set python_enable_replacements = false; set lock_configuration = true")
        return connection
