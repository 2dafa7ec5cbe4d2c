"""One partition's way from raw to the warehouse, as plain functions. The assets and IO managers call these."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from airdata_platform.errors import AirdataError, BadInput
from airdata_platform.home import Home
from airdata_platform.lake.raw import NOTHING, Delivery, RawPartition, load_hash
from airdata_platform.lake.staged import Staged, lock_staged, read_staged, write_staged
from airdata_platform.pipeline.commit import check_landed, held_hashes, published_hashes, replace_partition
from airdata_platform.pipeline.source import Declared, Stager
from airdata_platform.sources import registry
from airdata_platform.tables import ledger
from airdata_platform.warehouse.base import Session


def pending(home: Home, source: Declared, partitions: Iterable[str]) -> list[str]:
    """Those whose raw files say something other than the published warehouse."""
    published = published_hashes(home.warehouse, source.name)
    return [
        partition
        for partition in partitions
        if (deliveries := RawPartition(home.lake, source.name, partition).deliveries())
        and load_hash(deliveries, source.version) != published.get(partition, NOTHING)
    ]


@contextmanager
def _refusing(raw: RawPartition) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        for delivery in raw.active():
            if delivery.number == error.delivery:
                # Neither damage in the lake nor a stricter release may take rows out of the warehouse.
                for file in delivery.files:
                    raw.verify(file)
                if not delivery.admitted:
                    raw.set_aside(delivery, "refused", str(error))
        raise


def _up_to_date(home: Home, source: Stager, raw: RawPartition, *, force: bool) -> Staged:
    deliveries = raw.active()
    wanted = load_hash(deliveries, source.version)
    held = read_staged(home.lake, source.name, raw.partition)
    if held and held.load_hash == wanted and not force:
        return held
    from airdata_platform.pipeline.gate import Stage

    for file in (file for delivery in deliveries if force for file in delivery.files):
        raw.verify(file)
    with home.scratch() as folder, _refusing(raw):
        stage = Stage(source.name, raw.partition, folder)
        if deliveries:
            source.stage(raw, deliveries, stage)
        tables = stage.finish()
        staged = Staged(home.lake, source.name, raw.partition, wanted, {done.table.name: done.rows for done in tables})
        write_staged(staged, {done.table: done.path for done in tables})
    return staged


def stage_partition(home: Home, source: Stager, partition: str, *, force: bool = False) -> Staged:
    with lock_staged(home.lake, source.name, partition):
        return _up_to_date(home, source, RawPartition(home.lake, source.name, partition), force=force)


@contextmanager
def open_for_writing(home: Home) -> Iterator[Session]:
    """The caller holds the warehouse's lock. Every source's tables exist, since models read across sources."""
    with home.warehouse.writer() as session:
        session.ensure([*ledger.TABLES, *(table for source in registry.every() for table in source.tables)])
        yield session


class Committer:
    """Commits any number of one source's partitions over one session."""

    def __init__(self, home: Home, source: Stager, session: Session) -> None:
        self._home, self._source, self._session = home, source, session
        self._columns: Mapping[tuple[str, str], list[str]] = session.columns()
        self._held = held_hashes(session, source.name)

    def commit(self, partition: str, *, force: bool = False) -> Staged:
        lake, source, session = self._home.lake, self._source, self._session
        raw = RawPartition(lake, source.name, partition)
        with lock_staged(lake, source.name, partition):
            deliveries: Sequence[Delivery] = raw.deliveries()
            # Another run may have delivered or withdrawn something since this one staged.
            staged = _up_to_date(self._home, source, raw, force=False)
            if partition in self._held and not deliveries:
                raise AirdataError(
                    f"The warehouse holds {partition}, but the lake has no raw files for it. "
                    "Restore the lake, or check AIRDATA_LAKE."
                )
            if staged.load_hash == self._held.get(partition, NOTHING) and not force:
                check_landed(session, source.tables, staged, self._columns)
                return staged
            active = [delivery for delivery in deliveries if delivery.state == "active"]
            if new := [delivery for delivery in active if not delivery.admitted]:
                with _refusing(raw):
                    source.admit(staged, active, session)
                for delivery in new:
                    raw.admit(delivery)
            replace_partition(session, source.tables, staged, self._columns)
            return staged
