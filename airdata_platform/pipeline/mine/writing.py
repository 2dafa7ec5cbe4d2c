"""Change the user's own tables so that readers see a change whole or not at all."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from airdata_platform.lake.staged import partition_id
from airdata_platform.pipeline import state
from airdata_platform.pipeline.dbt.project import MINE
from airdata_platform.pipeline.landing import open_for_writing
from airdata_platform.pipeline.source import Declared
from airdata_platform.tables.ledger import CHANGES, MINE_BUILT
from airdata_platform.warehouse.base import Session, Warehouse


def _unmark(session: Session) -> None:
    session.execute(f"delete from {session.name(CHANGES)} where source = :owner", {"owner": MINE})


def start_from_published(warehouse: Warehouse, sources: Sequence[Declared]) -> None:
    """Discard unfinished work in a private build, and mark it as holding the user's.

    If this change is cut off, the mark makes the next build of a source discard it rather than publish it.
    """
    if warehouse.has_private_build:
        with open_for_writing(warehouse, sources, MINE) as session:
            is_unfinished = bool(state.unbuilt_partitions(session) or state.half_built(session))
        if is_unfinished:
            warehouse.discard_unpublished()
    with open_for_writing(warehouse, sources, MINE) as session:
        _unmark(session)
        session.insert(CHANGES, [(MINE, MINE, False, partition_id(MINE, MINE))])
        session.ensure([MINE_BUILT])


@contextmanager
def changing_mine(warehouse: Warehouse, sources: Sequence[Declared]) -> Iterator[None]:
    """Hold the warehouse's lock, and publish if the block succeeds."""
    with warehouse.lock():
        start_from_published(warehouse, sources)
        yield
        with warehouse.writer() as session:
            _unmark(session)
            warehouse.publish()
