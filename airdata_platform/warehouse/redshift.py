"""Redshift: it reads the staged Parquet from the lake itself, under an IAM role."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import psycopg2
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from psycopg2.extensions import cursor, new_type, register_type

from airdata_platform.errors import AirdataError
from airdata_platform.lake.base import write_json
from airdata_platform.lake.staged import Staged
from airdata_platform.tables.declaration import PARTITION_ID, Column, Table, Type
from airdata_platform.warehouse.base import QueryError
from airdata_platform.warehouse.migration import Columns, TableChange
from airdata_platform.warehouse.psycopg_session import CONNECTION, PsycopgSession, logging_in
from airdata_platform.warehouse.redshift_dependents import RedshiftDependents
from airdata_platform.warehouse.server import ServerWarehouse

_MAX_BYTES = {Type.TEXT: 65_535, Type.DOCUMENT: 16_777_216}
"""The widest VARCHAR and the widest VARBYTE. Both count bytes, not characters."""
_VARBYTE_OID = 6551


def _document_text(printed: str | None, _: object) -> str | None:
    """The text in a VARBYTE, which Redshift prints in hexadecimal."""
    try:
        return printed and bytes.fromhex(printed).decode()
    except UnicodeDecodeError:
        return printed


class TypedCursor(cursor):
    """A cursor that gives a VARBYTE as the text that it holds."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        register_type(new_type((_VARBYTE_OID,), "VARBYTE", _document_text), self)


def _check_widths(table: Table, staged: Staged) -> None:
    """Raise if a value has more bytes than Redshift's column holds."""
    limits = {column.name: _MAX_BYTES[column.type] for column in table.stored if column.type in _MAX_BYTES}
    if not limits:
        return
    with staged.local(table) as path, pq.ParquetFile(path) as file:
        for batch in file.iter_batches(columns=list(limits)):
            for name, limit in limits.items():
                if (longest := pc.max(pc.binary_length(batch[name])).as_py() or 0) > limit:
                    raise AirdataError(
                        f"A value of {table.name}.{name} has {longest:,} bytes, and Redshift holds {limit:,}. "
                        "Nothing was cut or loaded. Shorten it in the file, and load that again."
                    )


def _with_binary_documents(table: Table, staged: Staged) -> str:
    """The key of a file with exactly the table's types, as COPY demands. If it has documents, a copy is written."""
    if not (documents := [column.name for column in table.stored if column.type is Type.DOCUMENT]):
        return staged.key(table)
    with staged.local(table) as path:
        rows = pq.ParquetFile(path).read()
    schema = pa.schema(field.with_type(pa.binary()) if field.name in documents else field for field in rows.schema)
    key = staged.key(table).removesuffix(".parquet") + ".varbyte.parquet"
    written = pa.BufferOutputStream()
    pq.write_table(rows.cast(schema), written)
    staged.lake.write(key, written.getvalue().to_pybytes())
    return key


class RedshiftSession(PsycopgSession):
    # A cluster of one node refuses more.
    fetch_rows = 1000
    # Redshift refuses some plain SELECTs in a read-only transaction. A cursor takes only a query, and the rollback
    # would undo anything else.
    begin_reading = "begin"

    @property
    def dependents(self) -> RedshiftDependents:
        return RedshiftDependents(self)

    def column_type(self, column: Column) -> str:
        if column.type in _MAX_BYTES:
            return f"{'varchar' if column.type is Type.TEXT else 'varbyte'}({_MAX_BYTES[column.type]})"
        return super().column_type(column)

    def layout(self, table: Table) -> str:
        """Spread by the id that models join on, and sorted so that a partition's rows lie together."""
        found_by = table.key or next(iter(table.lookups), ())
        ids = [name for name in found_by if table[name].type is Type.ID]
        order = [PARTITION_ID.name, *found_by] if table.partitioned else []
        spread = f"diststyle key distkey ({ids[0]})" if ids else "diststyle auto"
        return f"{spread} compound sortkey ({', '.join(order)})" if order else spread

    def alter(self, table: Table, change: TableChange) -> None:
        """Copy the rows into a new table, since COPY needs the declared order and a column can only be added last."""
        self.require_replaceable({self.name(table): [column.name for column in table.stored]})
        present = self.columns()[table.schema, table.name]
        kept = ", ".join(
            column.name for column in table.stored if column.name in present and column not in change.added
        )
        draft = replace(table, name=f"{table.name}_draft")
        self.create(draft)
        self.execute(f"insert into {self.name(draft)} ({kept}) select {kept} from {self.name(table)}")
        self.execute(f"drop table {self.name(table)} cascade")
        self.execute(f"alter table {self.name(draft)} rename to {table.name}")

    @cached_property
    def _columns(self) -> Columns:
        return self.columns()

    def copy(self, table: Table, staged: Staged) -> None:
        if list(self._columns[table.schema, table.name]) != [column.name for column in table.stored]:
            raise AirdataError(
                f"The columns of {self.name(table)} have been changed, and Redshift loads Parquet by position. "
                "Drop the table and run `airdata rebuild`."
            )
        _check_widths(table, staged)
        lake, key = staged.lake, _with_binary_documents(table, staged)
        size = lake.sizes(key.rpartition("/")[0]).get(key, 0)
        # Without a manifest, COPY takes its path as a prefix.
        manifest = staged.key(table).removesuffix(".parquet") + ".copy.json"
        entry = {"url": lake.address(key), "mandatory": True, "meta": {"content_length": size}}
        write_json(lake, manifest, {"entries": [entry]})
        role = self.warehouse.settings.redshift_iam_role
        try:
            self.execute(
                f"copy {self.name(table)} from :manifest iam_role {'default' if role == 'default' else ':role'} "
                "format as parquet manifest",
                {"manifest": lake.address(manifest), "role": role},
            )
        except QueryError as error:
            raise QueryError(
                f"Redshift could not load {lake.address(key)}. AIRDATA_REDSHIFT_IAM_ROLE must be attached to it and "
                f"able to read AIRDATA_LAKE, in the same region. It said: {error}"
            ) from None

    def grant(self, role: str, schemas: Collection[str], relations: Mapping[str, str]) -> None:
        self.execute(f"grant usage on schema {', '.join(schemas)} to role {role}")
        self.execute(f"grant select on {', '.join(relations)} to role {role}")


class RedshiftWarehouse(ServerWarehouse):
    adapter = "redshift"
    options = ("sslmode",)

    def check_settings(self) -> None:
        if not (self.settings.lake or "").startswith("s3://"):
            raise AirdataError("Redshift loads from S3: set AIRDATA_LAKE to s3://bucket/prefix, in its region.")
        if not self.settings.redshift_iam_role:
            raise AirdataError(
                "Set AIRDATA_REDSHIFT_IAM_ROLE to the ARN of the role under which Redshift reads the lake, "
                "or to `default` for its default role."
            )

    @contextmanager
    def lock(self) -> Iterator[None]:
        self.check_settings()
        with super().lock():
            with self.writer() as session:
                has_dependents = RedshiftDependents(session).remember()
            try:
                yield
            finally:
                if has_dependents:
                    # The connection may be what failed. The next holder then forgets them.
                    with suppress(AirdataError), self.writer() as session:
                        RedshiftDependents(session).forget_intact()

    @contextmanager
    def building(self, relations: Collection[str]) -> Iterator[None]:
        with super().building(relations):
            yield
        with self.writer() as session:
            RedshiftDependents(session).restore()

    @property
    def login(self) -> dict[str, Any]:
        address = self.address
        return {
            "host": address.host,
            "port": address.port or 5439,
            "user": address.user,
            "password": address.password or None,
            "database": address.database,
            "sslmode": address.options.get("sslmode", "require"),
        }

    @contextmanager
    def session(self) -> Iterator[RedshiftSession]:
        with logging_in(self.address):
            connection = psycopg2.connect(**self.login, **CONNECTION, cursor_factory=TypedCursor)
        with closing(connection):
            connection.autocommit = True
            yield RedshiftSession(self, connection)
