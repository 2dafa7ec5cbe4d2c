"""Replace one partition in the warehouse, in one transaction, on any back end."""

import random
import time
from collections.abc import Mapping, Sequence

from airdata_platform.lake.raw import NOTHING
from airdata_platform.lake.staged import Staged
from airdata_platform.tables.declaration import Table
from airdata_platform.tables.ledger import ACCOUNTS, CHANGES, PARTITIONS
from airdata_platform.warehouse.base import Conflict, NothingLoaded, Session, Warehouse

_CONFLICT_RETRIES = 4


def held_hashes(session: Session, source: str) -> dict[str, int]:
    sql = f"select partition_key, load_hash from {session.name(PARTITIONS)} where source = :source"
    return dict(session.rows(sql, {"source": source}))


def published_hashes(warehouse: Warehouse, source: str) -> dict[str, int]:
    """Load hashes by partition as readers see them. One that is committed but not yet built matches nothing."""
    try:
        with warehouse.reader() as session:
            waiting = session.rows(
                f"select partition_key from {session.name(CHANGES)} where source = :source", {"source": source}
            )
            return held_hashes(session, source) | {partition: -1 for (partition,) in waiting}
    except NothingLoaded:
        return {}


def check_landed(
    session: Session, tables: Sequence[Table], staged: Staged, columns: Mapping[tuple[str, str], list[str]]
) -> None:
    from airdata_platform.tables.contract import validate_landed

    counts = ", ".join(f"(select count(*) from {session.name(table)} where partition_id = :id)" for table in tables)
    for table, rows in zip(tables, session.rows(f"select {counts}", {"id": staged.id})[0], strict=True):
        validate_landed(table, columns.get((table.schema, table.name), []), rows, staged.count(table))


def replace_partition(
    session: Session, tables: Sequence[Table], staged: Staged, columns: Mapping[tuple[str, str], list[str]]
) -> None:
    """`columns` is what `Session.columns` gave, which is too slow to ask again for each partition."""
    for attempt in range(_CONFLICT_RETRIES):
        try:
            return _replace(session, [*tables, *ACCOUNTS], staged, columns)
        except Conflict:
            time.sleep(random.uniform(0, 0.5 * 2**attempt))
    return _replace(session, [*tables, *ACCOUNTS], staged, columns)


def _replace(
    session: Session, tables: Sequence[Table], staged: Staged, columns: Mapping[tuple[str, str], list[str]]
) -> None:
    with session.transaction():
        for table in (*tables, PARTITIONS, CHANGES):
            session.execute(f"delete from {session.name(table)} where partition_id = :id", {"id": staged.id})
        for table in tables:
            if staged.count(table):
                session.copy(table, staged)
        check_landed(session, tables, staged, columns)
        if staged.load_hash != NOTHING:
            session.insert(PARTITIONS, [(staged.source, staged.partition, staged.load_hash, staged.id)])
        session.insert(CHANGES, [(staged.source, staged.partition, staged.id)])
