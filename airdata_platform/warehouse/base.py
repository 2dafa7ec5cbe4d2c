"""What the platform asks of a warehouse. A back end is one module with a `Warehouse` and its `Session`."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from airdata_platform import plugins
from airdata_platform.errors import AirdataError, PassingFault
from airdata_platform.tables.declaration import Column, Table, Type
from airdata_platform.warehouse.migration import Columns, TableChange, type_name
from airdata_platform.warehouse.versions import Versions

if TYPE_CHECKING:
    import pyarrow as pa

    from airdata_platform.lake.staged import Staged

PUBLIC_SCHEMAS = ("airbnb", "air", "areas", "gold", "ops", *plugins.packages())
"""The schemas of the sources' public tables. An installed source has one of its own name."""
SEARCHED_SCHEMAS = (*PUBLIC_SCHEMAS, "mine")
"""Those and the user's own. They are searched in this order for a table that is named without its schema."""

SQL_TYPES = {
    Type.ID: "bigint",
    Type.INTEGER: "bigint",
    Type.FLOAT: "double precision",
    Type.MONEY: "decimal(18, 2)",
    Type.BOOLEAN: "boolean",
    Type.DATE: "date",
    Type.TIMESTAMP: "timestamp",
    Type.TEXT: "varchar",
    Type.DOCUMENT: "varchar",
}
_GAP = r"(?:\s|--[^\n]*|/\*.*?\*/)*+"
_OPTIONS = r"\(\s*(?:analy[sz]e|format|verbose|costs|buffers)[\w\s,']*\)"
_EXPLAIN = re.compile(rf"{_GAP}explain\b(?:{_GAP}(?:(?:analy[sz]e|verbose)\b|{_OPTIONS}))*", re.IGNORECASE | re.DOTALL)
_PLACEHOLDER = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|(?<![:\w]):([a-z_]\w*)""", re.DOTALL)


class NothingLoaded(AirdataError):
    """There is no warehouse to read yet."""


class QueryError(AirdataError):
    """The warehouse refused a statement."""


class Conflict(PassingFault):
    """The server ended a transaction in favour of another one. The same transaction may be tried again."""


def statement_explained(sql: str) -> str | None:
    """The statement after EXPLAIN and its options, which EXPLAIN ANALYZE would run. None for other statements."""
    prefix = _EXPLAIN.match(sql)
    return sql[prefix.end() :] if prefix else None


class Result(NamedTuple):
    columns: list[str]
    rows: Iterator[tuple[Any, ...]]


class Comments(NamedTuple):
    """The comments on a table or view and on its columns. Where there is none, the text is empty."""

    table: str
    columns: dict[str, str]


def bind(sql: str, spell: Callable[[str], str]) -> str:
    """`sql` with each `:name` outside strings and comments spelled as a driver wants it."""
    return _PLACEHOLDER.sub(lambda found: spell(found[1]) if found[1] else found[0], sql)


def used_params(sql: str, params: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `params` that `sql` names, since drivers refuse the others."""
    names = sorted(placeholders(sql))
    if missing := [name for name in names if name not in params]:
        raise QueryError(f"The query needs --param {missing[0]}=VALUE.")
    return {name: params[name] for name in names}


def placeholders(sql: str) -> set[str]:
    """The names of the `:name` parameters in `sql`."""
    return set(_PLACEHOLDER.findall(sql)) - {""}


class Session(ABC):
    """One connection. Values are always bound, as `:name`, and never written into SQL."""

    joins_by_hashing = False
    """Set it to read the air's views. PostgreSQL expects few rows from them, and would work one out for each row."""

    dropping_dependents = ""
    """What DROP COLUMN needs after it to take the views that use the column along."""
    comments_query: ClassVar[str]
    """Gives the schema, the table, the column and the comment. A table's own comment has no column."""

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix

    @abstractmethod
    def execute(self, sql: str, params: Mapping[str, Any] | None = None) -> Result:
        """Run one statement. Unquoted column names come back in lower case on every back end."""

    @abstractmethod
    def copy(self, table: Table, staged: "Staged") -> None:
        """Append the staged rows, inside the open transaction."""

    def copy_storing_once(self, table: Table, staged: "Staged", *, distrusting: bool) -> None:
        """Like `copy`, for a table with columns that are stored once.

        `distrusting` also compares the versions that are held already with the staged values, and corrects them.
        """
        versions = Versions(table, self.prefix)
        self.copy(table, staged)
        corrections = [versions.delete_altered(self.name(table))] if distrusting else []
        for statement in (*corrections, *versions.move_values()):
            self.execute(statement, {"id": staged.id})

    def name(self, table: Table) -> str:
        return f"{self.prefix}{table.schema}.{table.name}"

    def whole_rows(self, table: Table) -> str:
        """What to select from for a landed table's rows as they were staged."""
        return Versions(table, self.prefix).whole_rows() if table.stored_once else self.name(table)

    def quoted(self, name: str) -> str:
        """A name from the warehouse's catalogue, as SQL."""
        return '"' + name.replace('"', '""') + '"'

    def quoted_relation(self, relation: str) -> str:
        return ".".join(map(self.quoted, relation.split(".", 1)))

    def rows(self, sql: str, params: Mapping[str, Any] | None = None) -> list[tuple[Any, ...]]:
        return list(self.execute(sql, params).rows)

    def column(self, sql: str, params: Mapping[str, Any] | None = None) -> list[Any]:
        """The values of the answer's first column, without nulls."""
        return [row[0] for row in self.rows(sql, params) if row[0] is not None]

    def records(self, sql: str, params: Mapping[str, Any] | None = None) -> list[dict[str, Any]]:
        result = self.execute(sql, params)
        return [dict(zip(result.columns, row, strict=True)) for row in result.rows]

    @abstractmethod
    def arrow(self, sql: str, params: Mapping[str, Any] | None = None) -> "pa.Table":
        """The whole answer of a query, for `frames.to_frame`. Its columns have their types even if it has no rows."""

    @abstractmethod
    def batches(
        self, relation: str, columns: Sequence[str], where: str = "true", params: Mapping[str, Any] | None = None
    ) -> "pa.RecordBatchReader":
        """Stream these columns of a table or view as Arrow batches, from the rows that meet the condition `where`."""

    def insert(self, table: Table, rows: Sequence[Sequence[Any]]) -> None:
        """Insert a few rows of bookkeeping, with their values in the declared order. Data goes through `copy`."""
        names = [column.name for column in table.stored]
        for start in range(0, len(rows), 500):
            tuples = []
            params: dict[str, Any] = {}
            for number, row in enumerate(rows[start : start + 500]):
                row_params = {f"{name}_{number}": value for name, value in zip(names, row, strict=True)}
                tuples.append(f"(:{', :'.join(row_params)})")
                params |= row_params
            self.execute(f"insert into {self.name(table)} ({', '.join(names)}) values {', '.join(tuples)}", params)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.execute("begin")
        try:
            yield
        except BaseException:
            self.rollback()
            raise
        self.execute("commit")

    def rollback(self) -> None:
        try:
            self.execute("rollback")
        except AirdataError:
            return  # The fault that ended the transaction is the one to report.

    def catalogue_rows(self, sql: str, schema: str | None = None) -> list[tuple[Any, ...]]:
        """Run a query on `information_schema`, in which `{schemas}` stands for a condition on `table_schema`.

        It is true for `schema`. Without one, it is true at least for every schema that airdata works in.
        """
        if schema is None:
            return self.rows(sql.format(schemas="1 = 1"))
        return self.rows(sql.format(schemas="lower(table_schema) = :schema"), {"schema": schema.lower()})

    def columns(self) -> Columns:
        """The columns of every table and view."""
        columns: dict[tuple[str, str], dict[str, str]] = {}
        for schema, table, column, data_type, scale in self.catalogue_rows(
            "select lower(table_schema), lower(table_name), lower(column_name), data_type, numeric_scale "
            "from information_schema.columns where {schemas} order by ordinal_position"
        ):
            if schema.startswith(self.prefix):
                name = (schema.removeprefix(self.prefix), table)
                columns.setdefault(name, {})[column] = type_name(data_type, scale)
        return columns

    @abstractmethod
    def relations(self) -> dict[str, str]:
        """`table` or `view`, by `schema.name` with the prefix."""

    def comments(self) -> dict[str, Comments]:
        """Those of every table and view, by `schema.name` with the prefix."""
        listed = self.catalogue_rows(self.comments_query)
        rows = [(f"{schema}.{table}", column, text or "") for schema, table, column, text in listed]
        comments = {relation: Comments(text, {}) for relation, column, text in rows if column is None}
        for relation, column, text in rows:
            if column is not None and relation in comments:
                comments[relation].columns[column] = text
        return comments

    @abstractmethod
    def set_comments(self, comments: Mapping[str, Comments]) -> None:
        """Set those that are not empty. Call it outside a transaction."""

    def comment_targets(self, comments: Mapping[str, Comments]) -> Iterator[tuple[str, str]]:
        """For each comment that is not empty: what follows COMMENT ON, and the text."""
        kinds = self.relations()
        for relation, (table_text, column_texts) in comments.items():
            name = self.quoted_relation(relation)
            if table_text:
                yield f"{kinds[relation]} {name}", table_text
            for column, text in column_texts.items():
                yield f"column {name}.{self.quoted(column)}", text

    def owned_relations(self) -> set[str]:
        """The tables and views that airdata may drop."""
        return set(self.relations())

    def require_replaceable(self, new_columns: Mapping[str, Collection[str] | None]) -> None:  # noqa: B027
        """Raise if replacing these relations would lose someone's view. Each has its future columns, if known."""

    def drop(self, relations: Iterable[str]) -> None:
        """Drop those of these tables and views that exist, with the views that depend on them."""
        kinds = self.relations()
        for relation in relations:
            if relation in kinds:
                self.execute(f"drop {kinds[relation]} if exists {relation} cascade")

    def alter(self, table: Table, change: TableChange) -> None:
        """Drop and add columns. The rows stay, with nulls in the new columns."""
        for name in change.dropped:
            self.execute(f"alter table {self.name(table)} drop column {name}{self.dropping_dependents}")
        for column in change.added:
            self.execute(f"alter table {self.name(table)} add column {column.name} {self.column_type(column)}")

    def column_type(self, column: Column) -> str:
        return SQL_TYPES[column.type]

    def create(self, table: Table) -> None:
        columns = ", ".join(f"{column.name} {self.column_type(column)}" for column in table.stored)
        self.execute(f"create schema if not exists {self.prefix}{table.schema}")
        self.execute(f"create table {self.name(table)} ({columns})")

    def ensure(self, tables: Iterable[Table]) -> None:
        """Create those of these tables that do not exist."""
        existing = self.relations()
        if missing := [table for table in tables if self.name(table) not in existing]:
            with self.transaction():
                for table in missing:
                    self.create(table)


class Warehouse(ABC):
    location: str
    """Where it is, for messages. It holds no secret."""
    adapter: ClassVar[str]
    """dbt's name for it, and the target in `profiles.yml`."""
    has_private_build: ClassVar[bool] = False
    """Whether loads and dbt work on a copy that readers do not see until it is published."""

    @abstractmethod
    def lock(self) -> AbstractContextManager[object]:
        """The lock to take for committing or building. It waits, and is freed when its holder dies."""

    def lock_lasts_until(self) -> float:
        """The `time.time()` after which the holder of the lock must not write, unless it has been renewed."""
        return float("inf")

    @abstractmethod
    def writer(self) -> AbstractContextManager[Session]:
        """A session that can write. Open it under the lock, and close it before dbt runs."""

    @abstractmethod
    def reader(self) -> AbstractContextManager[Session]:
        """What users see, read-only, with the public schemas on its search path. Raises `NothingLoaded`."""

    def keeping_a_reader(self) -> AbstractContextManager[object]:
        """Wraps a command that reads many times, for back ends that can use one connection again."""
        return nullcontext()

    def building(self, relations: Collection[str]) -> AbstractContextManager[object]:
        """Wraps the dbt run that creates or replaces these `schema.name`s, for back ends that must prepare it."""
        return nullcontext()

    @abstractmethod
    def publish(self) -> None:
        """Let readers see a build that has succeeded. Called under the lock."""

    def discard_unpublished(self) -> None:  # noqa: B027
        """Undo all that a private build has written since the last publish. Called under the lock."""

    def must_be_rebuilt(self) -> bool:
        """Whether it is stored in a form that this release cannot open, or its rebuild has not yet ended."""
        return False

    def start_rebuild(self) -> None:  # noqa: B027
        """Set aside what cannot be opened, which leaves an empty warehouse. Called under the lock."""

    def end_rebuild(self) -> None:  # noqa: B027
        """Record that all is loaded again. What was set aside is kept."""

    @abstractmethod
    def dbt_environment(self) -> dict[str, str]:
        """The variables that point `dbt_transform/profiles.yml` at this warehouse."""

    @abstractmethod
    def dbt_identity(self) -> tuple[str, ...]:
        """The parts of that environment that dbt's parse depends on: the adapter, the database, the prefix."""
