"""A session over psycopg2, for the two warehouses that speak PostgreSQL's protocol."""

import itertools
import re
from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg2
import pyarrow as pa
from psycopg2.extensions import Column

from airdata_platform.tables.declaration import Table
from airdata_platform.warehouse.address import Address
from airdata_platform.warehouse.base import Comments, Conflict, QueryError, Result
from airdata_platform.warehouse.dependents import Dependents
from airdata_platform.warehouse.migration import TableChange
from airdata_platform.warehouse.postgres_arrow import ARROW_TYPES, NUMERIC, declared_scale, table_of_rows
from airdata_platform.warehouse.server import (
    SELECTING,
    ServerSession,
    TypedColumn,
    connection_lost,
    login_refused,
    reading_verb,
)

CONNECTION = {"connect_timeout": 30, "keepalives_idle": 30, "keepalives_interval": 10, "client_encoding": "utf8"}
"""Options for every connection. Keep-alives notice a dead peer, and stop a gateway from dropping an idle line."""

_BATCH_ROWS = 10_000
# Redshift reports these under the state of an internal error. The last comes when anyone drops a table meanwhile.
_CONFLICT = re.compile(
    r"Serializable isolation violation|conflict with concurrent transaction|could not open relation with OID"
)


def _cause(error: psycopg2.Error) -> str:
    return " ".join(str(error).split())


@contextmanager
def logging_in(address: Address) -> Iterator[None]:
    """Tell a refused login from a server that cannot be reached, which is worth trying again."""
    try:
        yield
    except psycopg2.Error as error:
        # libpq gives no state for a failed connection, only text.
        if re.search(r"password|authentication|does not exist|pg_hba|permission denied|SSL|invalid", str(error)):
            raise login_refused(address, _cause(error)) from None
        raise connection_lost(address, _cause(error)) from None


class PsycopgSession(ServerSession):
    dropping_dependents = " cascade"
    fetch_rows = _BATCH_ROWS
    """How many rows of an answer are asked for at a time."""
    begin_reading = "begin read only"
    """Opens the transaction of a reader's statement, which is always rolled back."""
    comments_query = """
        with relations as (
            select pg_class.oid as id, nspname, relname
            from pg_class inner join pg_namespace on pg_namespace.oid = relnamespace
            where relkind in ('r', 'v', 'm', 'p', 'f') and nspname not in ('pg_catalog', 'information_schema')
        ),
        notes as (
            select objoid, objsubid, description from pg_description where classoid = cast('pg_class' as regclass)
        )
        select nspname, relname, cast(null as name), description
        from relations left join notes on objoid = id and objsubid = 0
        union all
        select nspname, relname, attname, description
        from relations
        inner join pg_attribute on attrelid = id and attnum > 0 and not attisdropped
        left join notes on objoid = id and objsubid = attnum
    """
    _streaming = False
    _description: Sequence[Column] = ()
    """The columns of the last answer."""

    @contextmanager
    def cursor(self) -> Iterator[Any]:
        try:
            with self.connection.cursor() as cursor:
                yield cursor
        except psycopg2.Error as error:
            if self.connection.closed:
                raise connection_lost(self.warehouse.address, _cause(error)) from None
            if error.pgcode in ("40001", "40P01") or _CONFLICT.search(str(error)):
                raise Conflict(f"Another writer in AIRDATA_WAREHOUSE got in the way: {_cause(error)}") from None
            said = (error.diag.message_primary or _cause(error), error.diag.message_detail, error.diag.message_hint)
            raise QueryError("\n".join(filter(None, said))) from None

    def _run(self, sql: str, params: Mapping[str, Any] | None = None) -> tuple[list[str], list[tuple[Any, ...]]]:
        with self.cursor() as cursor:
            try:
                cursor.execute(sql, params)
                rows = cursor.fetchall() if cursor.description else []
            except (ValueError, OverflowError) as error:
                raise QueryError(
                    f"The driver cannot convert a value: {str(error).rstrip('.')}. In an answer, cast it to text."
                ) from None
            self._description = cursor.description or self._description
            return [column.name.lower() for column in cursor.description or ()], rows

    def send(self, sql: str, params: Mapping[str, Any] | None) -> Result:
        if not self.read_only:
            columns, rows = self._run(sql, params)
            return Result(columns, iter(rows))
        self._begin_reading()
        if reading_verb(sql) not in SELECTING:
            columns, rows = self._run(sql, params)
            self._end_reading()
            return Result(columns, iter(rows))
        # Through a cursor on the server, since psycopg2 would hold the whole answer in memory.
        self._run(f"declare answer cursor for {sql}", params)
        columns, rows = self._fetch()
        return Result(columns, self._stream(rows))

    def arrow(self, sql: str, params: Mapping[str, Any] | None = None) -> pa.Table:
        rows = self.execute(sql, params).rows
        batches = iter(lambda: list(itertools.islice(rows, _BATCH_ROWS)), [])
        return table_of_rows(self._description, batches)

    def typed_columns(self, relation: str, columns: Sequence[str]) -> list[TypedColumn]:
        self.rows(f"select {', '.join(columns)} from {relation} limit 0")
        described = zip(columns, self._description, strict=True)
        return [self._typed_column(relation, column, description) for column, description in described]

    def _typed_column(self, relation: str, column: str, description: Column) -> TypedColumn:
        if description.type_code not in ARROW_TYPES:
            # Text loses nothing of a rarer type, such as JSON or an array.
            return TypedColumn(f"cast({column} as varchar)", pa.string())
        if description.type_code != NUMERIC:
            return TypedColumn(column, ARROW_TYPES[description.type_code])
        scale = declared_scale(description)
        if scale is None:
            scale = self.computed_scale(relation, column)
        if scale is None:
            return TypedColumn(f"cast({column} as double precision)", pa.float64())
        return TypedColumn(column, pa.decimal128(38, scale))

    def computed_scale(self, relation: str, column: str) -> int | None:
        """The decimal places that hold a NUMERIC which declares none. None if it is to be read as floats."""
        return None

    def _fetch(self) -> tuple[list[str], list[tuple[Any, ...]]]:
        columns, rows = self._run(f"fetch forward {self.fetch_rows} from answer")
        if not rows:
            self._end_reading()
        return columns, rows

    def _stream(self, rows: list[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
        while rows:
            yield from rows
            rows = self._fetch()[1]

    def _begin_reading(self) -> None:
        self._end_reading()
        self._run(self.begin_reading)
        self._streaming = True

    def _end_reading(self) -> None:
        if self._streaming:
            self._streaming = False
            self._run("rollback")

    @property
    @abstractmethod
    def dependents(self) -> Dependents:
        """Others' views and grants, which DROP takes along."""

    def require_replaceable(self, new_columns: Mapping[str, Collection[str] | None]) -> None:
        self.dependents.require_replaceable(new_columns)

    def drop(self, relations: Iterable[str]) -> None:
        relations = list(relations)
        self.require_replaceable(dict.fromkeys(relations))
        super().drop(relations)

    def alter(self, table: Table, change: TableChange) -> None:
        if change.dropped:
            self.require_replaceable({self.name(table): [column.name for column in table.stored]})
        super().alter(table, change)

    def schemas(self) -> set[str]:
        return set(self.column("select nspname from pg_namespace"))

    def relations(self) -> dict[str, str]:
        """Read from the catalogue, since information_schema hides what this user has no rights to."""
        rows = self.rows(
            "select nspname, relname, relkind from pg_class inner join pg_namespace on pg_namespace.oid = relnamespace "
            "where relkind in ('r', 'v', 'm', 'p', 'f') and nspname not in ('pg_catalog', 'information_schema')"
        )
        return {f"{schema}.{name}": "view" if kind == "v" else "table" for schema, name, kind in rows}

    def set_comments(self, comments: Mapping[str, Comments]) -> None:
        """All in one request, which the server runs as one transaction."""
        statements, texts = [], {}
        for position, (target, text) in enumerate(self.comment_targets(comments)):
            statements.append(f"comment on {target} is :text_{position}")
            texts[f"text_{position}"] = text
        self.execute("; ".join(statements), texts)

    def search(self, schemas: list[str]) -> None:
        self.execute(f"set search_path to {', '.join(schemas)}")
