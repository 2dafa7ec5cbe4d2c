"""Snowflake: a file is put in its table's stage, then loaded by COPY INTO."""

import base64
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import IO, Any

import pyarrow as pa
import snowflake.connector
from snowflake.connector import errors
from snowflake.connector.constants import FIELD_ID_TO_NAME
from snowflake.connector.cursor import ResultMetadata

from airdata_platform.errors import AirdataError
from airdata_platform.lake.staged import Staged
from airdata_platform.tables.declaration import Column, Table, Type
from airdata_platform.warehouse.base import SEARCHED_SCHEMAS, Comments, QueryError, Result
from airdata_platform.warehouse.server import OWNED, ServerSession, ServerWarehouse, TypedColumn, connection_lost
from airdata_platform.warehouse.snowflake_leftovers import cancel_leftovers
from airdata_platform.warehouse.snowflake_login import KEY_VARIABLE, Login

_ARROW_TYPES = {
    "REAL": pa.float64(),
    "BOOLEAN": pa.bool_(),
    "DATE": pa.date32(),
    "TIME": pa.time64("ns"),
    "TIMESTAMP_NTZ": pa.timestamp("us"),
    "TIMESTAMP_LTZ": pa.timestamp("us", "UTC"),
    "TIMESTAMP_TZ": pa.timestamp("us", "UTC"),
    "BINARY": pa.binary(),
}
"""By Snowflake's name for a type. Arrays, objects and variants come as JSON text."""


def _cause(error: errors.Error) -> str:
    return " ".join(str(error.raw_msg or error).split())


def _arrow_type(column: ResultMetadata) -> pa.DataType:
    """The type of a column in an answer. The driver's own for an empty one would make an integer of money."""
    kind = FIELD_ID_TO_NAME[column.type_code]
    if kind == "FIXED":
        return pa.decimal128(38, column.scale)
    return _ARROW_TYPES.get(kind, pa.string())


class SnowflakeSession(ServerSession):
    comments_query = """
        select lower(table_schema), lower(table_name), null, comment from information_schema.tables
        where {schemas}
        union all
        select lower(table_schema), lower(table_name), lower(column_name), comment from information_schema.columns
        where {schemas}
    """

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except errors.Error as error:
            # Numbers from 390000 are about the session, which has expired or been ended.
            if isinstance(error, errors.ProgrammingError | errors.IntegrityError) and error.errno // 1000 != 390:
                raise QueryError(_cause(error)) from None
            raise connection_lost(self.warehouse.address, _cause(error)) from None

    def send(self, sql: str, params: Mapping[str, Any] | None, file: IO[bytes] | None = None) -> Result:
        with self._explained():
            cursor = self.connection.cursor().execute(sql, params, file_stream=file)
        return Result([column.name.lower() for column in cursor.description or ()], self._fetch(cursor))

    def arrow(self, sql: str, params: Mapping[str, Any] | None = None) -> pa.Table:
        with self._explained():
            cursor = self.connection.cursor().execute(*self.for_driver(sql, params))
            names = [column.name.lower() for column in cursor.description]
            schema = pa.schema(zip(names, map(_arrow_type, cursor.description), strict=True))
            try:
                parts = list(cursor.fetch_arrow_batches(force_microsecond_precision=True))
            except errors.NotSupportedError:
                # SHOW and DESCRIBE are answered in JSON.
                parts = [pa.Table.from_pylist([dict(zip(names, row, strict=True)) for row in cursor], schema)]
        # Each part has the narrowest integers that hold its values.
        return pa.concat_tables([schema.empty_table(), *(part.rename_columns(names).cast(schema) for part in parts)])

    def typed_columns(self, relation: str, columns: Sequence[str]) -> list[TypedColumn]:
        described = self.arrow(f"select {', '.join(columns)} from {relation} limit 0").schema.types
        # Snowflake describes every integer as a decimal with no places.
        types = [pa.int64() if kind == pa.decimal128(38, 0) else kind for kind in described]
        return list(map(TypedColumn, columns, types))

    def _fetch(self, cursor: Any) -> Iterator[tuple[Any, ...]]:
        with self._explained():
            yield from cursor

    def column_type(self, column: Column) -> str:
        # What a plain TIMESTAMP means depends on the account.
        return "timestamp_ntz" if column.type is Type.TIMESTAMP else super().column_type(column)

    def copy(self, table: Table, staged: Staged) -> None:
        stage, file = f"@{self.prefix}{table.schema}.%{table.name}", f"{staged.id}.parquet"
        # As a stream, because PUT would take a path for a pattern.
        with staged.local(table) as path, path.open("rb") as stream:
            self.send(f"put file://{file} {stage} auto_compress = false overwrite = true", None, stream)
        # FORCE, or a file that was loaded before, and whose rows have just been deleted, would be skipped.
        self.execute(
            f"copy into {self.name(table)} from {stage}/{file} "
            "file_format = (type = parquet use_logical_type = true) match_by_column_name = case_insensitive "
            "on_error = abort_statement force = true purge = true"
        )

    def schemas(self) -> set[str]:
        return {name.lower() for (name,) in self.rows("select schema_name from information_schema.schemata")}

    @cached_property
    def _used_schemas(self) -> set[str]:
        """The schemas that airdata works in: the usual ones, and any other in which it has created something."""
        schemas = {self.prefix + schema for schema in (*SEARCHED_SCHEMAS, OWNED.schema)}
        try:
            return schemas | {relation.partition(".")[0] for relation in self.owned_relations()}
        except QueryError as error:
            # Snowflake says the same before the first load, and to a reader who has no right to that list.
            if "does not exist" in str(error):
                return schemas
            raise

    def catalogue_rows(self, sql: str, schema: str | None = None) -> list[tuple[Any, ...]]:
        """Names the schemas exactly, since Snowflake refuses to list the whole of a large database (error 090030)."""
        names = [schema] if schema else sorted(self._used_schemas)
        params = {f"schema_{position}": name.upper() for position, name in enumerate(names)}
        return self.rows(sql.format(schemas=f"table_schema in (:{', :'.join(params)})"), params)

    def claim(self, names: Collection[str], existing: Collection[str]) -> None:
        """A model may name a schema of its own, which `existing` does not cover the first time."""
        if new_schemas := {name.partition(".")[0] for name in names} - self._used_schemas:
            self._used_schemas.update(new_schemas)
            existing = self.relations()
        super().claim(names, existing)

    def relations(self) -> dict[str, str]:
        """Only those in the schemas that airdata works in."""
        rows = self.catalogue_rows(
            "select table_schema, table_name, table_type from information_schema.tables where {schemas}"
        )
        return {f"{schema}.{name}".lower(): "view" if kind == "VIEW" else "table" for schema, name, kind in rows}

    def quoted(self, name: str) -> str:
        """Names are read from the catalogue in lower case, and Snowflake keeps them in upper case."""
        return super().quoted(name.upper())

    def set_comments(self, comments: Mapping[str, Comments]) -> None:
        """One statement for all of a table's columns, since each statement takes a moment."""
        kinds = self.relations()
        for relation, (table_text, column_texts) in comments.items():
            target = f"{kinds[relation]} {self.quoted_relation(relation)}"
            if table_text:
                self.execute(f"comment on {target} is :text", {"text": table_text})
            if column_texts:
                texts = {f"text_{position}": text for position, text in enumerate(column_texts.values())}
                changes = [f"{self.quoted(name)} comment :{key}" for name, key in zip(column_texts, texts, strict=True)]
                self.execute(f"alter {target} alter {', '.join(changes)}", texts)

    def search(self, schemas: list[str]) -> None:
        path = ", ".join(f"{self.warehouse.address.database}.{schema}" for schema in schemas)
        self.execute(f"use schema {schemas[0]}")
        self.execute("alter session set search_path = :path", {"path": path})

    def grant(self, role: str, schemas: Collection[str], relations: Mapping[str, str]) -> None:
        for schema in schemas:
            self.execute(f"grant usage on schema {schema} to role {role}")
        for name, kind in relations.items():
            self.execute(f"grant select on {kind} {name} to role {role}")


class SnowflakeWarehouse(ServerWarehouse):
    adapter = "snowflake"
    options = ("warehouse", "role", "private_key_file", "host", "protocol")

    @cached_property
    def login(self) -> Login:
        return Login.of(self.address, self.settings)

    @contextmanager
    def session(self) -> Iterator[SnowflakeSession]:
        address, login = self.address, self.login
        if not (login.key or login.password):
            raise AirdataError(
                f"To log in to {address}, put a private key in {KEY_VARIABLE}, "
                "or a programmatic access token in AIRDATA_WAREHOUSE_PASSWORD."
            )
        options = {name: value for name, value in address.options.items() if name not in ("private_key_file", "host")}
        try:
            connection = snowflake.connector.connect(
                account=login.account,
                host=login.host,
                user=address.user,
                password=login.password,
                private_key=login.key,
                database=address.database,
                autocommit=True,
                login_timeout=30,
                # The driver otherwise retries for ever. It limits a statement's time too.
                network_timeout=900,
                # Or the driver would ask three clouds' metadata addresses which one it runs in.
                platform_detection_timeout_seconds=0.0,
                session_parameters={"TIMEZONE": "UTC", "CLIENT_TELEMETRY_ENABLED": False},
                **({"port": address.port} if address.port else {}),
                **options,
            )
        except errors.OperationalError as error:
            raise connection_lost(address, _cause(error)) from None
        except errors.Error as error:
            raise AirdataError(f"{address} refused the login: {_cause(error).rstrip('.')}. {login.advice}") from None
        try:
            yield SnowflakeSession(self, connection)
        finally:
            with suppress(errors.Error):
                connection.close(retry=False)

    @property
    def _dbt_tag(self) -> str:
        """Marks dbt's statements on this database and prefix."""
        return f"airdata:{self.address.database.lower()}:{self.settings.schema_prefix}"

    @contextmanager
    def lock(self) -> Iterator[None]:
        with super().lock():
            with self.writer() as session:
                cancel_leftovers(session, self._dbt_tag)
            yield

    def dbt_environment(self) -> dict[str, str]:
        return super().dbt_environment() | {
            "AIRDATA_DBT_ACCOUNT": self.login.account,
            "AIRDATA_DBT_HOST": self.login.host,
            "AIRDATA_DBT_QUERY_TAG": self._dbt_tag,
            "DBT_ENV_SECRET_PASSWORD": self.login.password,
            "DBT_ENV_SECRET_PRIVATE_KEY": base64.b64encode(self.login.key or b"").decode(),
        }
