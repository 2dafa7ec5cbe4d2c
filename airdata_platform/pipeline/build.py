"""Build every source that has changed in one dbt call, then publish."""

from collections.abc import Iterable, Mapping
from typing import Any

from airdata_platform import progress
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.pipeline.dbt.process import Dbt, NodeResult
from airdata_platform.pipeline.dbt.project import models_version, read_graph
from airdata_platform.pipeline.steps import open_for_writing
from airdata_platform.sources import registry
from airdata_platform.tables.ledger import CHANGES, PARTITIONS, RESULTS, SETTINGS
from airdata_platform.warehouse.base import NothingLoaded, Session

Results = dict[str, tuple[str, int | None]]
"""Status and row count, by dbt's unique id."""


def _wanted_settings(home: Home, source: str) -> set[tuple[str, ...]]:
    return {
        (source, "", "models", models_version()),
        *((source, *row) for row in registry.get(source).model_settings(home)),
    }


def _names(session: Session, sql: str) -> set[str]:
    return {name for (name,) in session.rows(sql)}


def _outdated(home: Home, session: Session) -> set[str]:
    """Sources last built with other models or settings."""
    held = set(session.rows(f"select source, scope, name, setting from {session.name(SETTINGS)}"))
    built = {row[0] for row in held}.intersection(registry.NAMES)
    return {name for name in built if {row for row in held if row[0] == name} != _wanted_settings(home, name)}


def is_outdated(home: Home) -> bool:
    try:
        with home.warehouse.reader() as session:
            return bool(_outdated(home, session))
    except NothingLoaded:
        return False


def _state(session: Session) -> list[set[tuple[Any, ...]]]:
    return [set(session.rows(f"select * from {session.name(table)}")) for table in (PARTITIONS, SETTINGS)]


def _is_published(home: Home, state: list[set[tuple[Any, ...]]]) -> bool:
    """False after a kill between the end of a build and its publication."""
    try:
        with home.warehouse.reader() as session:
            return _state(session) == state
    except NothingLoaded:
        return not any(state)
    except AirdataError:
        return False


def _mark_dirty(home: Home, session: Session) -> tuple[set[str], set[str]]:
    """The sources to build, and those that have ever been loaded."""
    changes, settings = session.name(CHANGES), session.name(SETTINGS)
    outdated = _outdated(home, session)
    dirty = outdated | _names(session, f"select distinct source from {changes}")
    loaded = dirty | _names(session, f"select distinct source from {settings}")
    with session.transaction():
        for name in outdated:
            session.execute(
                f"insert into {changes} (source, partition_key, partition_id) "
                f"select source, partition_key, partition_id from {session.name(PARTITIONS)} "
                f"where source = :source and partition_id not in (select partition_id from {changes})",
                {"source": name},
            )
        for name in dirty:
            session.execute(f"delete from {settings} where source = :source", {"source": name})
            session.insert(SETTINGS, sorted(_wanted_settings(home, name)))
    return dirty, loaded


def _row_counts(home: Home, session: Session, results: Iterable[NodeResult]) -> Mapping[str, int]:
    """A view on a staged table is not counted, since that would scan all history: its partitions report their own."""
    built = {result.node for result in results if result.status == "success"}
    counted = [model for model in read_graph(home).models if model.node in built and not model.rows_of]
    return {model.node: session.rows(f"select count(*) from {model.relation}")[0][0] for model in counted}


def _record(home: Home, session: Session, results: list[NodeResult]) -> None:
    counts = _row_counts(home, session, results)
    merged = read_results(session) | {
        each.node: (each.status, counts.get(each.node, each.failures)) for each in results
    }
    session.execute(f"delete from {session.name(RESULTS)}")
    session.insert(RESULTS, [(node, *outcome) for node, outcome in sorted(merged.items())])


def read_results(session: Session) -> Results:
    rows = session.rows(f"select node, status, row_count from {session.name(RESULTS)}")
    return {node: (status, count) for node, status, count in rows}


def build_and_publish(home: Home, dbt: Dbt) -> tuple[Results, str | None]:
    """Returns the last result of every node, and what failed, if anything did."""
    with home.warehouse.lock():
        with open_for_writing(home) as session:
            dirty, loaded = _mark_dirty(home, session)
        results: list[NodeResult] = []
        if dirty:
            progress.say(f"Building and testing the models of {', '.join(sorted(dirty))}.")
            select = [f"tag:{name}+ source:{registry.get(name).dbt_source}+" for name in sorted(dirty)]
            exclude = [f"tag:{name}" for name in registry.NAMES if name not in loaded]
            relations = [
                model.relation for model in read_graph(home).models if {*model.tags} & {*registry.NAMES} <= loaded
            ]
            with progress.task("dbt"), home.warehouse.building(relations):
                results = dbt.run(
                    [
                        "build",
                        "--vars",
                        "{only_changes: true}",
                        "--select",
                        *select,
                        "--exclude",
                        *exclude,
                        "resource_type:unit_test",
                    ]
                )
        failed = [result for result in results if result.status in ("error", "fail")]
        with home.warehouse.writer() as session:
            if dirty:
                with session.transaction():
                    _record(home, session, results)
                    if not failed:
                        session.execute(f"delete from {session.name(CHANGES)}")
            known, state = read_results(session), _state(session)
        if failed:
            return known, "dbt failed. " + " ".join(f"{each.node.split('.')[2]}: {each.message}" for each in failed)
        if dirty or not _is_published(home, state):
            home.warehouse.publish()
    return known, None
