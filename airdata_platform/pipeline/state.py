"""What the warehouse's bookkeeping says: which partitions it holds, and which of its models are out of date."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from airdata_platform.home import FORMAT, Home
from airdata_platform.lake.base import Lake
from airdata_platform.lake.raw import NOTHING, Delivery, deliveries_by_partition, load_hash
from airdata_platform.lake.staged import layout_of
from airdata_platform.pipeline.dbt.project import SHARED, models_version
from airdata_platform.pipeline.source import Declared, all_tables
from airdata_platform.tables.ledger import CHANGES, PARTITIONS, RESULTS, SETTINGS
from airdata_platform.warehouse.base import NothingLoaded, QueryError, Session, Warehouse

STALE = -1
"""A load hash that matches no raw files, so that the partition is loaded again."""

HALF_BUILT = ("", "half_built", "true")
"""A setting that an owner has while all its models are being made anew."""

SettingRows = set[tuple[str, ...]]


class CheckResult(NamedTuple):
    name: str
    status: str
    rows: int
    description: str


def landed_hashes(session: Session, source: str) -> dict[str, int]:
    """The load hash of each partition that the warehouse holds."""
    sql = f"select partition_key, load_hash from {session.name(PARTITIONS)} where source = :source"
    return dict(session.rows(sql, {"source": source}))


def unbuilt_partitions(session: Session) -> dict[str, set[str]]:
    """By source, the partitions that have been committed since its models were last built."""
    unbuilt: dict[str, set[str]] = {}
    for source, partition in session.rows(f"select source, partition_key from {session.name(CHANGES)}"):
        unbuilt.setdefault(source, set()).add(partition)
    return unbuilt


def published_hashes(session: Session, source: str) -> dict[str, int]:
    """The load hashes that readers see. On a server, a partition that is committed but not yet built is stale."""
    unbuilt = unbuilt_partitions(session).get(source, ())
    return landed_hashes(session, source) | dict.fromkeys(unbuilt, STALE)


def unpublished(
    source: Declared, delivered: Mapping[str, Sequence[Delivery]], published: Mapping[str, int]
) -> list[str]:
    """The partitions whose deliveries do not give their `published` load hash."""
    return [
        partition
        for partition, deliveries in delivered.items()
        if deliveries and load_hash(deliveries, source.version) != published.get(partition, NOTHING)
    ]


def pending(lake: Lake, warehouse: Warehouse, source: Declared, partitions: Collection[str] | None) -> list[str]:
    """Of these partitions, or of all, the ones whose raw files have changed since they were published."""
    try:
        with warehouse.reader() as session:
            published = published_hashes(session, source.name)
    except NothingLoaded:
        published = {}
    return unpublished(source, deliveries_by_partition(lake, source.name, partitions), published)


def landed_deliveries(session: Session, source: str) -> dict[str, set[str]]:
    """The fingerprints of the deliveries that each partition in the warehouse was made from."""
    rows = session.records(f"select * from {session.name(PARTITIONS)} where source = :source", {"source": source})
    return {row["partition_key"]: set((row.get("deliveries") or "").split()) for row in rows}


def only_in_warehouse(lake: Lake, session: Session, source: str, partition: str | None = None) -> list[str]:
    """The partitions of which the warehouse holds a delivery that raw lacks, as after restoring an old backup.

    With a `partition`, only that one is looked at.
    """
    landed = {key: found for key, found in landed_deliveries(session, source).items() if partition in (None, key)}
    return sorted(
        key
        for key, deliveries in deliveries_by_partition(lake, source, landed).items()
        if not deliveries or not landed[key] <= {delivery.fingerprint for delivery in deliveries}
    )


def wanted_settings(home: Home, sources: Sequence[Declared], owner: str) -> SettingRows:
    """The rows that `landing.settings` has for a source, or for the shared models, when they are up to date."""
    version = models_version(owner, tuple(source.name for source in sources))
    rows: SettingRows = {(owner, "", "format", str(FORMAT)), (owner, "", "models", version)}
    for source in sources:
        if source.name == owner:
            rows.add((owner, "", "tables", f"{source.version} {layout_of(all_tables(source)):x}"))
            rows |= {(owner, *setting) for setting in source.model_settings(home)}
    return rows


def built_settings(session: Session) -> Mapping[str, SettingRows]:
    """The rows of `landing.settings`, for each source whose models have ever been built and for the shared ones."""
    built: dict[str, SettingRows] = {}
    for row in session.rows(f"select source, scope, name, setting from {session.name(SETTINGS)}"):
        built.setdefault(row[0], set()).add(row)
    return built


def half_built(session: Session) -> list[str]:
    return [owner for owner, rows in built_settings(session).items() if (owner, *HALF_BUILT) in rows]


def outdated(home: Home, session: Session, sources: Sequence[Declared]) -> list[str]:
    """The sources that were last built with other tables, models or settings, and `SHARED` if that holds for it."""
    built = built_settings(session)
    owners = [*(source.name for source in sources), SHARED]
    return [owner for owner in owners if owner in built and built[owner] != wanted_settings(home, sources, owner)]


def shows_an_earlier_format(session: Session) -> bool:
    """Whether a source was last built by a release whose tables today's queries may not fit."""
    try:
        built = built_settings(session)
    except QueryError:
        # A login with the reader role cannot see the bookkeeping, and could not upgrade anything either.
        return False
    return any((owner, "", "format", str(FORMAT)) not in rows for owner, rows in built.items())


def is_of_an_earlier_format(warehouse: Warehouse) -> bool:
    if warehouse.must_be_rebuilt():
        return True
    try:
        with warehouse.reader() as session:
            return shows_an_earlier_format(session)
    except (NothingLoaded, QueryError):
        return False


def check_results(session: Session) -> list[CheckResult]:
    """The last result of each dbt test, and of each model that failed."""
    results = []
    for row in session.records(f"select * from {session.name(RESULTS)} order by node"):
        if row["status"] in ("pass", "warn", "fail", "error"):
            name = row["node"].split(".")[2]
            results.append(CheckResult(name, row["status"], row["row_count"] or 0, row.get("description") or ""))
    return results
