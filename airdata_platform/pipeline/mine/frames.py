"""The frames that the user's Dagster assets return.

Each is kept in the lake, in `mine/frames/NAME/`, as a Parquet file for each partition. Its table in the warehouse is
made from those, so a rebuild can make it again without running the user's code.
"""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.parquet as pq

from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.base import Lake
from airdata_platform.lake.raw import hash_of
from airdata_platform.lake.staged import Staged, write_staged
from airdata_platform.pipeline.dbt.project import MINE
from airdata_platform.pipeline.mine.frame_columns import (
    PARTITION_KEY,
    columns_of,
    conformed,
    declaration,
    merged_columns,
)
from airdata_platform.pipeline.mine.frame_index import (
    can_name_a_table,
    frame_folder,
    read_columns,
    stored_frames,
    unaccounted_tables,
    write_columns,
)
from airdata_platform.pipeline.mine.writing import changing_mine
from airdata_platform.pipeline.source import Declared
from airdata_platform.tables.declaration import Table
from airdata_platform.tables.ledger import MINE_BUILT
from airdata_platform.warehouse.base import QueryError, Session
from airdata_platform.warehouse.migration import table_change


def _key(name: str, partition: str | None) -> str:
    return f"{frame_folder(name)}/{hash_of(partition):x}.parquet"


def _kept_keys(lake: Lake, name: str) -> list[str]:
    return sorted(key for key in lake.sizes(frame_folder(name)) if key.endswith(".parquet"))


def _read(lake: Lake, key: str) -> pa.Table:
    with lake.local(key) as path, pq.ParquetFile(path) as file:
        return file.read()


def _append(home: Home, session: Session, table: Table, rows: pa.Table) -> None:
    """Copy rows in by way of a staged file, which is how every warehouse takes them."""
    if not len(rows):
        return
    staged = Staged(home.lake, MINE, table.name, 0, {table.name: len(rows)})
    with home.scratch() as folder:
        pq.write_table(conformed(rows, table), folder / "rows.parquet")
        write_staged(staged, {table: folder / "rows.parquet"})
    session.copy(table, staged)


def _has_columns_of(session: Session, table: Table) -> bool:
    columns = session.columns()
    has_the_names = list(columns[table.schema, table.name]) == [column.name for column in table.stored]
    return has_the_names and not table_change(table, columns)


def _make_table(home: Home, session: Session, table: Table, keys: Sequence[str]) -> None:
    """Replace the table by one with the rows of these kept files."""
    session.drop([session.name(table)])
    session.create(table)
    for key in keys:
        _append(home, session, table, _read(home.lake, key))


def _check_name(session: Session, name: str) -> None:
    if not can_name_a_table(name):
        raise AirdataError(f"{name!r} cannot name a table. Use at most 51 small letters, digits and `_`.")
    models = session.column(f"select relation from {session.name(MINE_BUILT)}")
    if f"{session.prefix}{MINE}.{name}" in models:
        raise AirdataError(f"One of your dbt models is stored as {MINE}.{name}. Rename the asset or the model.")


def store_frame(home: Home, sources: Sequence[Declared], name: str, partition: str | None, rows: pa.Table) -> Table:
    """Replace one partition of `mine.NAME` by these rows, or the whole table if it has no partitions."""
    lake, warehouse, key = home.lake, home.warehouse, _key(name, partition)
    if partition is not None:
        rows = rows.select([column for column in rows.column_names if column != PARTITION_KEY])
        rows = rows.append_column(PARTITION_KEY, pa.repeat(partition, len(rows)))
    with changing_mine(warehouse, sources):
        with warehouse.writer() as session:
            _check_name(session, name)
        # An asset may have gained or lost its partitions. Its rows from before that are replaced.
        kept = [other for other in _kept_keys(lake, name) if other != key]
        others = [other for other in kept if partition is not None and other != _key(name, None)]
        columns = merged_columns(name, read_columns(lake, name) if others else {}, columns_of(rows))
        table = declaration(name, columns)
        with warehouse.building([f"{home.settings.schema_prefix}{MINE}.{name}"]), warehouse.writer() as session:
            _replace_rows(home, session, table, partition, rows, others)
        with home.scratch() as folder:
            pq.write_table(rows, folder / "rows.parquet")
            lake.put(folder / "rows.parquet", key)
        for replaced in set(kept).difference(others):
            lake.remove(replaced)
        write_columns(lake, name, columns)
    return table


def _replace_rows(
    home: Home, session: Session, table: Table, partition: str | None, rows: pa.Table, others: Sequence[str]
) -> None:
    """`others` are the kept files of the partitions that stay."""
    try:
        session.ensure([table])
        with session.transaction():
            if not _has_columns_of(session, table) or (others and not _has_rows(session, table)):
                _make_table(home, session, table, others)
            condition = f"{PARTITION_KEY} = :partition" if others else "1 = 1"
            session.execute(f"delete from {session.name(table)} where {condition}", {"partition": partition})
            _append(home, session, table, rows)
    except QueryError as error:
        raise AirdataError(
            f"{MINE}.{table.name} cannot be stored. If a column is named like a word of SQL, such as `order` or "
            f"`end`, rename it. The warehouse said: {error}"
        ) from None


def _has_rows(session: Session, table: Table) -> bool:
    return bool(session.rows(f"select 1 from {session.name(table)} limit 1"))


def restore_frames(home: Home, sources: Sequence[Declared]) -> None:
    """Make every frame's table again from the lake, and drop the tables of `mine` that nothing accounts for."""
    warehouse, schema = home.warehouse, home.settings.schema_prefix + MINE
    tables = [declaration(name, read_columns(home.lake, name)) for name in stored_frames(home.lake)]
    relations = [f"{schema}.{table.name}" for table in tables]
    with changing_mine(warehouse, sources), warehouse.building(relations), warehouse.writer() as session:
        session.ensure(tables)
        for table in tables:
            with session.transaction():
                _make_table(home, session, table, _kept_keys(home.lake, table.name))
        session.drop(unaccounted_tables(home.lake, session))
