"""What warehouses on a server have in common: others use the server too, and readers see each commit at once."""

import itertools
import re
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, ClassVar, NamedTuple

import pyarrow as pa

from airdata_platform.errors import AirdataError, PassingFault
from airdata_platform.lake.base import Lake
from airdata_platform.settings import Settings
from airdata_platform.tables.declaration import Column, Table, Type
from airdata_platform.tables.ledger import LOADS
from airdata_platform.warehouse.address import Address
from airdata_platform.warehouse.base import (
    SEARCHED_SCHEMAS,
    NothingLoaded,
    QueryError,
    Result,
    Session,
    Warehouse,
    bind,
    statement_explained,
    used_params,
)

OWNED = Table(
    "landing",
    "airdata_relations",
    "The tables and views that airdata has created, and so may replace.",
    (Column("relation", Type.TEXT, "schema.name, with the prefix.", required=True),),
    partitioned=False,
)
SELECTING = ("select", "with", "values", "table")
"""The first words of a query proper, as against SHOW, DESCRIBE or EXPLAIN."""
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/""", re.DOTALL)
_READING = re.compile(r"[\s(]*(select|with|values|table|show|explain|describe|desc)\b[^;]*[;\s]*", re.IGNORECASE)
_WRITING = re.compile(r"\b(as\s+procedure|into|delete\s+from)\b", re.IGNORECASE)
_BATCH_ROWS = 50_000


class TypedColumn(NamedTuple):
    """What to select for a column, and the Arrow type that holds every value of that."""

    sql: str
    type: pa.DataType


def _may_hide_a_statement(sql: str) -> bool:
    """Whether text follows a semicolon, and a server may end a string or a comment elsewhere than `_QUOTED` does."""
    has_other_quotes = re.search(r"\$\w*\$|//", _QUOTED.sub(" ", sql))
    has_unclear_end = any(
        quoted.endswith("\\'") or (quoted.startswith("/*") and "/*" in quoted[2:]) or re.match(r"--.*\r.", quoted)
        for quoted in _QUOTED.findall(sql)
    )
    return ";" in sql.rstrip("; \t\r\n") and bool(has_other_quotes or has_unclear_end)


def reading_verb(sql: str) -> str:
    """The first word of a statement. Raises unless it only reads. The server's rights are the real guard."""
    bare = _QUOTED.sub(" ", sql)
    if not (found := _READING.fullmatch(bare)) or _WRITING.search(bare):
        raise QueryError("Queries are read-only: only one SELECT, DESCRIBE, SHOW or EXPLAIN is run.")
    if _may_hide_a_statement(sql):
        raise QueryError(
            "Queries are read-only, and this one may hold a second statement: it has a semicolon together with "
            "$$, //, \\' or a comment inside a comment. Remove the semicolon, or pass that text with --param."
        )
    if (explained := statement_explained(bare)) is not None:
        reading_verb(re.sub(r"^\s*using\s+\w+", "", explained, flags=re.IGNORECASE))
    return found[1].lower()


def without_semicolon(sql: str) -> str:
    """One statement up to its closing semicolon, so that it can stand inside another."""
    end = _QUOTED.sub(lambda quoted: " " * len(quoted[0]), sql).find(";")
    return sql if end < 0 else sql[:end]


def connection_lost(address: Address, cause: str) -> PassingFault:
    return PassingFault(
        f"No connection to AIRDATA_WAREHOUSE ({address}): {cause.rstrip('.')}. "
        "What was committed is intact. Run the same command again."
    )


def login_refused(address: Address, cause: str) -> AirdataError:
    return AirdataError(
        f"{address} refused the login: {cause.rstrip('.')}. Check AIRDATA_WAREHOUSE and AIRDATA_WAREHOUSE_PASSWORD."
    )


class ServerSession(Session):
    def __init__(self, warehouse: "ServerWarehouse", connection: Any) -> None:
        super().__init__(warehouse.settings.schema_prefix)
        self.warehouse, self.connection, self.read_only = warehouse, connection, False
        self.needs_lease = False
        """Whether a statement is sent only while this process still has its locks in the lake."""

    @abstractmethod
    def send(self, sql: str, params: Mapping[str, Any] | None) -> Result:
        """Run a statement through the driver. If there are `params`, it has `%(name)s` placeholders."""

    @abstractmethod
    def schemas(self) -> set[str]: ...

    @abstractmethod
    def search(self, schemas: list[str]) -> None:
        """Make the session look for unqualified names in these schemas."""

    @abstractmethod
    def grant(self, role: str, schemas: Collection[str], relations: Mapping[str, str]) -> None: ...

    @abstractmethod
    def typed_columns(self, relation: str, columns: Sequence[str]) -> list[TypedColumn]:
        """How `batches` reads these columns, going by the server's description of them."""

    def execute(self, sql: str, params: Mapping[str, Any] | None = None) -> Result:
        if self.needs_lease and sql != "rollback":
            self.warehouse.lake().confirm_locks()
        return self.send(*self.for_driver(sql, params))

    def for_driver(self, sql: str, params: Mapping[str, Any] | None) -> tuple[str, Mapping[str, Any] | None]:
        """The statement and its parameters as the driver takes them. Raises if a reader's statement could write."""
        if self.read_only:
            reading_verb(sql)
        used = used_params(sql, params) if params else {}
        if not used:
            return sql, None
        return bind(sql.replace("%", "%%"), lambda name: f"%({name})s"), used

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with super().transaction():
            yield
            self.warehouse.lake().confirm_locks()

    def batches(
        self, relation: str, columns: Sequence[str], where: str = "true", params: Mapping[str, Any] | None = None
    ) -> pa.RecordBatchReader:
        typed = self.typed_columns(relation, columns)
        schema = pa.schema(zip(columns, (column.type for column in typed), strict=True))
        query = f"select {', '.join(column.sql for column in typed)} from {relation} where {where}"

        def read() -> Iterator[pa.RecordBatch]:
            rows = self.execute(query, params).rows
            while batch := list(itertools.islice(rows, _BATCH_ROWS)):
                yield pa.record_batch([list(values) for values in zip(*batch, strict=True)], schema=schema)

        return pa.RecordBatchReader.from_batches(schema, read())

    def create(self, table: Table) -> None:
        columns = ", ".join(f"{column.name} {self.column_type(column)}" for column in table.stored)
        self.execute(f"create table {self.name(table)} ({columns}) {self.layout(table)}")

    def layout(self, table: Table) -> str:
        """What follows the columns in CREATE TABLE."""
        return ""

    def ensure(self, tables: Iterable[Table]) -> None:
        # `ops.loads` comes last, so that a reader who finds it finds them all, even where DDL commits at once.
        tables = sorted(tables, key=lambda table: table == LOADS)
        existing = self.relations()
        if self.name(OWNED) not in existing:
            self.refuse_foreign([name for name in map(self.name, tables) if name in existing])
            self._create_all([OWNED])
        self.claim([self.name(table) for table in tables], existing)
        if missing := [table for table in tables if self.name(table) not in existing]:
            self._create_all(missing)

    def _create_all(self, tables: list[Table]) -> None:
        with self.transaction():
            # Not IF NOT EXISTS, which needs the right to create schemas even where an administrator has made them.
            for schema in sorted({self.prefix + table.schema for table in tables} - self.schemas()):
                self.execute(f"create schema {schema}")
            for table in tables:
                self.create(table)

    def owned_relations(self) -> set[str]:
        """The tables and views that airdata has created. Others use the server too."""
        return set(self.column(f"select relation from {self.name(OWNED)}"))

    def claim(self, names: Collection[str], existing: Collection[str]) -> None:
        """Record these names as airdata's, unless someone else has them.

        That comes before they are created, so that a load which is cut off in between still knows its own.
        """
        new = sorted(set(names) - self.owned_relations())
        self.refuse_foreign([name for name in new if name in existing])
        self.insert(OWNED, [(name,) for name in new])

    def refuse_foreign(self, foreign: list[str]) -> None:
        """Raise if there are any of these: someone else's tables and views, with names that airdata needs."""
        if foreign:
            raise AirdataError(
                f"{self.warehouse.location} already has {', '.join(foreign)}, which airdata did not create and will "
                "not replace. Set AIRDATA_SCHEMA_PREFIX to work in schemas of its own, or rename what is there."
            )


class ServerWarehouse(Warehouse):
    options: ClassVar[tuple[str, ...]]
    """What its URL may have after the `?`."""

    def __init__(self, settings: Settings, address: Address, lake: Callable[[], Lake]) -> None:
        address.allow(self.options)
        self.settings, self.address, self.lake = settings, address, lake
        self.location = str(address)

    @abstractmethod
    def session(self) -> AbstractContextManager[ServerSession]: ...

    def check_settings(self) -> None:
        """Raise if the settings lack something that loading needs, though reading does not."""

    def lock(self) -> AbstractContextManager[object]:
        """A lock in the lake. The server's own locks would outlive a dead holder by hours."""
        return self.lake().lock("warehouse")

    def lock_lasts_until(self) -> float:
        return self.lake().locks_last_until()

    @contextmanager
    def writer(self) -> Iterator[ServerSession]:
        with self.session() as session:
            session.needs_lease = True
            yield session

    @contextmanager
    def reader(self) -> Iterator[Session]:
        with self.session() as session:
            existing = session.relations()
            if session.name(LOADS) not in existing:
                raise NothingLoaded(f"Nothing is loaded in {self.location}.")
            schemas = {name.partition(".")[0] for name in existing}
            session.search([name for schema in SEARCHED_SCHEMAS if (name := session.prefix + schema) in schemas])
            session.read_only = True
            yield session

    @contextmanager
    def building(self, relations: Collection[str]) -> Iterator[None]:
        """Claim these names before dbt runs. Afterwards, forget those that do not exist, and grant the rest."""
        with self.writer() as session:
            session.claim(relations, session.relations())
        yield
        with self.writer() as session:
            existing, owned = session.relations(), session.owned_relations()
            for name in sorted(owned.difference(existing)):
                session.execute(f"delete from {session.name(OWNED)} where relation = :name", {"name": name})
            if role := self.settings.reader_role:
                self._grant_public(session, role, {name: existing[name] for name in sorted(owned & existing.keys())})

    def _grant_public(self, session: ServerSession, role: str, relations: Mapping[str, str]) -> None:
        """Let the role read those in the public schemas. ALL TABLES would also open up what others keep there."""
        schemas = {session.prefix + schema for schema in SEARCHED_SCHEMAS}
        public = {name: kind for name, kind in relations.items() if name.partition(".")[0] in schemas}
        try:
            session.grant(role, sorted({name.partition(".")[0] for name in public}), public)
        except QueryError as error:
            raise AirdataError(f"AIRDATA_READER_ROLE ({role}) cannot be given its rights: {error}") from None

    def publish(self) -> None:
        """Nothing to do: readers have seen each table since its own commit."""

    def dbt_environment(self) -> dict[str, str]:
        address = self.address
        values = {"target": self.adapter, "host": address.host, "user": address.user, "database": address.database}
        values |= address.options
        if address.port:
            values["port"] = str(address.port)
        return {f"AIRDATA_DBT_{name.upper()}": value for name, value in values.items()} | {
            "AIRDATA_SCHEMA_PREFIX": self.settings.schema_prefix,
            # dbt keeps variables with this prefix out of its logs and files.
            "DBT_ENV_SECRET_PASSWORD": address.password,
        }

    def dbt_identity(self) -> tuple[str, ...]:
        return self.adapter, self.address.database, self.settings.schema_prefix
