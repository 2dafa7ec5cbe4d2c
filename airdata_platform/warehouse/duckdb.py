"""DuckDB: loads and dbt write a private build file, and a copy of it is swapped in for readers."""

import os
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
from platformdirs import user_cache_path
from reflink_copy import reflink_or_copy

from airdata_platform import progress
from airdata_platform.errors import AirdataError
from airdata_platform.lake.lock_file import lock_file
from airdata_platform.lake.raw import hash_of
from airdata_platform.settings import Settings
from airdata_platform.tables.declaration import Table
from airdata_platform.warehouse.base import (
    Comments,
    NothingLoaded,
    QueryError,
    Result,
    Session,
    Warehouse,
    bind,
    used_params,
)
from airdata_platform.warehouse.duckdb_engine import THREADS, connect, literal, only, without_importing_pandas
from airdata_platform.warehouse.duckdb_readers import Readers
from airdata_platform.warehouse.duckdb_reading import refuse_writing
from airdata_platform.warehouse.versions import Versions

if TYPE_CHECKING:
    import pyarrow as pa

    from airdata_platform.lake.staged import Staged

# An insert streams, and would only fill more memory with blocks that its session never reads again.
_MEMORY_FOR_COPIES = "512MB"
# Each checkpoint compresses the last rows of every table anew. By default, a few small partitions would cause one.
_LOG_BEFORE_A_CHECKPOINT = "128MB"
_ROWS_WORTH_EVICTING = 500_000
_LAST_FORMAT_OF_DUCKDB_1 = 68
_STAGED_FILE = "read_parquet(:path, hive_partitioning = false)"


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise QueryError(str(error)) from None


class DuckDBSession(Session):
    comments_query = """
        select schema_name, table_name, null, comment from duckdb_tables()
        union all select schema_name, view_name, null, comment from duckdb_views() where not internal
        union all select schema_name, table_name, column_name, comment from duckdb_columns() where not internal
    """

    def __init__(self, connection: duckdb.DuckDBPyConnection, settings: Settings, *, read_only: bool = False) -> None:
        super().__init__(settings.schema_prefix)
        self.connection, self._read_only = connection, read_only
        memory = settings.memory_limit if "memory_limit" in settings.model_fields_set else _MEMORY_FOR_COPIES
        self._limit_for_copies = f"set memory_limit = {literal(memory)}"
        self._has_copied = False
        self._rows_since_eviction = 0

    def _for_driver(self, sql: str, params: Mapping[str, Any] | None) -> tuple[str, Mapping[str, Any] | None]:
        """The statement and its parameters as DuckDB takes them. Raises if a reader's statement could write."""
        if params:
            sql, params = bind(sql, lambda name: f"${name}"), used_params(sql, params)
        if self._read_only:
            refuse_writing(self.connection, sql)
        return sql, params or None

    def execute(self, sql: str, params: Mapping[str, Any] | None = None) -> Result:
        with _explained(), without_importing_pandas():
            self.connection.execute(*self._for_driver(sql, params))
        return Result([column[0] for column in self.connection.description or ()], self._fetch())

    def _fetch(self) -> Iterator[tuple[Any, ...]]:
        with _explained():
            while rows := self.connection.fetchmany(10_000):
                yield from rows

    def _answer(self, sql: str, params: Mapping[str, Any] | None) -> duckdb.DuckDBPyConnection:
        # With parameters, `connection.sql` would copy the whole answer value by value, at up to ten times the cost.
        if (answer := self.connection.execute(*self._for_driver(sql, params))) is None:
            raise QueryError("The query is empty.")
        return answer

    def arrow(self, sql: str, params: Mapping[str, Any] | None = None) -> "pa.Table":
        with _explained():
            return self._answer(sql, params).to_arrow_table()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self._rows_since_eviction > _ROWS_WORTH_EVICTING:
            # Lowering the limit for a moment evicts the blocks of the partitions before.
            with suppress(QueryError):
                self.execute("set memory_limit = '128MB'")
            self.execute(self._limit_for_copies)
            self._rows_since_eviction = 0
        with super().transaction():
            yield

    def copy(self, table: Table, staged: "Staged") -> None:
        self._insert_staged(table, staged, [f"insert into {self.name(table)} by name select * from {_STAGED_FILE}"])

    def copy_storing_once(self, table: Table, staged: "Staged", *, distrusting: bool) -> None:
        versions = Versions(table, self.prefix)
        corrections = [versions.delete_altered(_STAGED_FILE)] if distrusting else []
        inserts = versions.insert_from_parquet(_STAGED_FILE, staged.count(table))
        self._insert_staged(table, staged, [*corrections, *inserts])

    def _insert_staged(self, table: Table, staged: "Staged", statements: Sequence[str]) -> None:
        if not self._has_copied:
            self.execute(self._limit_for_copies)
            self.execute(f"set checkpoint_threshold = {literal(_LOG_BEFORE_A_CHECKPOINT)}")
            # To keep the order, DuckDB would hold rows back and compress some of them twice.
            self.execute("set preserve_insertion_order = false")
            self._has_copied = True
        self._rows_since_eviction += staged.count(table)
        with staged.local(table) as path:
            for statement in statements:
                self.execute(statement, {"path": only(path), "id": staged.id})

    def batches(
        self, relation: str, columns: Sequence[str], where: str = "true", params: Mapping[str, Any] | None = None
    ) -> "pa.RecordBatchReader":
        with _explained():
            query = f"select {', '.join(columns)} from {relation} where {where}"
            return self._answer(query, params).to_arrow_reader(250_000)

    def relations(self) -> dict[str, str]:
        rows = self.rows("select table_schema, table_name, table_type from information_schema.tables")
        return {f"{schema}.{name}": "view" if kind == "VIEW" else "table" for schema, name, kind in rows}

    def set_comments(self, comments: Mapping[str, Comments]) -> None:
        statements = [f"comment on {target} is {literal(text)}" for target, text in self.comment_targets(comments)]
        with self.transaction():
            self.execute("; ".join(statements))


def _remove(database: Path) -> None:
    database.unlink(missing_ok=True)
    database.with_name(database.name + ".wal").unlink(missing_ok=True)


def _is_of_duckdb_2(database: Path) -> bool:
    """Whether the file's header names a format that only DuckDB 2 reads, as in a home of format 1."""
    try:
        with database.open("rb") as file:
            header = file.read(20)
    except FileNotFoundError:
        return False
    return header[8:12] == b"DUCK" and int.from_bytes(header[12:], "little") > _LAST_FORMAT_OF_DUCKDB_1


class DuckDBWarehouse(Warehouse):
    adapter = "duckdb"
    has_private_build = True

    def __init__(self, settings: Settings, home: Path) -> None:
        self._settings, self._home = settings, home
        self.published = home / "warehouse.duckdb"
        self.location = str(self.published)
        self._set_aside = home / "warehouse.upgrading.duckdb"
        self._readers = Readers(self.published, settings.schema_prefix)

    @cached_property
    def _build_root(self) -> Path:
        """The folder that holds `build/`: the home, unless DuckDB cannot write there.

        It takes a `?` in a path for the start of a query. Such a home is built in the user's cache, under a name
        that no other home has had.
        """
        if "?" not in str(self._home):
            return self._home
        name = self._home / "build" / "name"
        if not name.exists():
            name.parent.mkdir(parents=True, exist_ok=True)
            with lock_file(name.with_suffix(".lock"), "the warehouse"):
                if not name.exists():
                    name.write_text(uuid.uuid4().hex)
        return user_cache_path("airdata") / "builds" / f"{hash_of(str(self._home), name.read_text()):x}"

    @property
    def build(self) -> Path:
        return self._build_root / "build" / "warehouse.duckdb"

    def lock(self) -> AbstractContextManager[None]:
        return lock_file(self._home / "build" / "lock", "the warehouse")

    @contextmanager
    def writer(self) -> Iterator[Session]:
        if not self.build.exists():
            self._start_build()
        try:
            connection = self._connect(self.build)
        except duckdb.Error as error:
            step = (
                "Close the program that has it open; notebooks should read the published warehouse.duckdb"
                if "lock" in str(error)
                else f"If the disk has room, delete {self.build.parent} and run `airdata rebuild`"
            )
            raise AirdataError(f"The build file cannot be opened. {step}. ({error})") from None
        with connection:
            yield DuckDBSession(connection, self._settings)

    @contextmanager
    def reader(self) -> Iterator[Session]:
        if not self.published.exists():
            raise NothingLoaded(f"Nothing is loaded in {self._home}.")
        with self._readers.lend() as connection:
            yield DuckDBSession(connection, self._settings, read_only=True)

    def keeping_a_reader(self) -> AbstractContextManager[None]:
        return self._readers.keeping_one()

    def publish(self) -> None:
        with self.writer() as session:
            session.execute("checkpoint")
            self._swap_in(self.build, self.published)
        if self._build_root != self._home:
            self.discard_unpublished()

    def must_be_rebuilt(self) -> bool:
        return self._set_aside.exists() or _is_of_duckdb_2(self.published)

    def start_rebuild(self) -> None:
        if _is_of_duckdb_2(self.published):
            _remove(self.build)
            self.published.replace(self._set_aside)

    def end_rebuild(self) -> None:
        with suppress(FileNotFoundError):
            kept = self._set_aside.replace(self._home / "warehouse.before-upgrade.duckdb")
            progress.say(f"The earlier file is kept as {kept}, which DuckDB 2 opens. airdata no longer needs it.")

    def discard_unpublished(self) -> None:
        """The next writer starts again from the published file."""
        self.build.unlink(missing_ok=True)

    def dbt_environment(self) -> dict[str, str]:
        return {
            "AIRDATA_HOME": str(self._build_root),
            "AIRDATA_DBT_TARGET": "duckdb",
            "AIRDATA_SCHEMA_PREFIX": self._settings.schema_prefix,
            "AIRDATA_MEMORY_LIMIT": self._settings.memory_limit,
            "AIRDATA_DBT_DUCKDB_THREADS": str(THREADS),
        }

    def dbt_identity(self) -> tuple[str, ...]:
        return "duckdb", self._settings.schema_prefix

    def _connect(self, path: Path) -> duckdb.DuckDBPyConnection:
        return connect(path, spill=self.build.with_name("spill"), memory_limit=self._settings.memory_limit)

    def _is_readable(self) -> bool:
        try:
            with self.reader():
                return True
        except AirdataError:
            return False

    def _start_build(self) -> None:
        """Make the build file: a copy of the published file if there is one, and otherwise an empty database."""
        if _is_of_duckdb_2(self.published):
            raise AirdataError(f"{self.published} was written by an earlier release. Run `airdata rebuild`.")
        self.build.parent.mkdir(parents=True, exist_ok=True)
        if self._is_readable():
            self._swap_in(self.published, self.build)
            return
        # Made under another name, because a file cut off in its first write could never be opened.
        empty = self.build.with_name("empty.duckdb")
        empty.unlink(missing_ok=True)
        try:
            self._connect(empty).close()
        except duckdb.Error as error:
            raise AirdataError(f"The build file cannot be made: {error}") from None
        self._swap_in(empty, self.build)
        empty.unlink()

    def _swap_in(self, source: Path, target: Path) -> None:
        """Replace `target` by a copy of `source`, whole or not at all. The published file is read-only.

        Where the file system can, as APFS, Btrfs and XFS do, the copy is a clone that shares the unchanged blocks.
        """
        draft = (self._home / "build" if target == self.published else target.parent) / "draft"
        draft.unlink(missing_ok=True)
        try:
            reflink_or_copy(source, draft)
            readable = draft.stat().st_mode & 0o444
            draft.chmod(readable if target == self.published else readable | 0o200)
            with draft.open("rb") as written:
                os.fsync(written.fileno())
            # A log left beside the target would be replayed onto the new file.
            target.with_name(target.name + ".wal").unlink(missing_ok=True)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
