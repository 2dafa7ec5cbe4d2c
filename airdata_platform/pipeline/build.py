"""One dbt build: what must be done before it, which models it covers, and publishing after it.

A build belongs to one owner: a source, or the shared models. All of it happens under the warehouse's lock.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from airdata_platform import plugins, progress
from airdata_platform.errors import AirdataError, PassingFault
from airdata_platform.home import Home
from airdata_platform.lake.staged import partition_id
from airdata_platform.pipeline import state
from airdata_platform.pipeline.comments import write_comments
from airdata_platform.pipeline.dbt.graph import DataTest, Graph, Model
from airdata_platform.pipeline.dbt.project import MINE, SHARED
from airdata_platform.pipeline.dbt.result import NodeResult
from airdata_platform.pipeline.landing import Committer, open_for_writing
from airdata_platform.pipeline.source import Declared, Stager, all_tables
from airdata_platform.tables import ledger
from airdata_platform.tables.declaration import with_versions
from airdata_platform.tables.ledger import CHANGES, PARTITIONS, RESULTS, SETTINGS
from airdata_platform.warehouse.base import Session
from airdata_platform.warehouse.versions import Versions


@dataclass
class Plan:
    """What dbt is to do, beyond what the run has selected."""

    models: list[Model]
    """All that it builds, the selected ones included."""
    tests: list[DataTest]
    blocked: list[Model]
    """Models that need a source which is not loaded, or not in order. Neither they nor their tests may run."""
    only_changes: bool
    """Incremental models and tests cover only the partitions in `landing.changes`."""
    partitions: list[str]
    """Those partitions."""
    left_behind: dict[str, AirdataError] = field(default_factory=dict)
    """Why each of these could not be loaded again. They keep the rows that they had."""


class Build:
    def __init__(self, home: Home, graph: Graph, sources: Sequence[Declared], source: Stager | None) -> None:
        """`source` is the owner, or None for the shared models."""
        self._home, self._warehouse, self._graph = home, home.warehouse, graph
        self._sources, self._source = sources, source
        self._owner = source.name if source else SHARED

    def prepare(self, partitions: Sequence[str], selected: Collection[str], *, rebuild: bool = False) -> Plan:
        """Get the warehouse ready for building the `selected` models for these partitions.

        If the landed rows have changed, every model that reads them is built too, so that what is published agrees
        with itself. `rebuild` lets no model keep anything.
        """
        with self._without_other_work(partitions) as (session, was_discarded):
            built = state.built_settings(session)
            outdated = state.outdated(self._home, session, self._sources)
            everything = rebuild or self._owner in outdated or self._owner not in built
            if everything:
                self._require_replaceable(session)
            left_behind = self._land(session, partitions, everything=everything, force=rebuild and was_discarded)

            unbuilt = state.unbuilt_partitions(session)
            ready = {self._owner} | set(built).difference(outdated, unbuilt)
            # The tables of an outdated source exist, in a form that today's models may not be able to read.
            unfit = set(outdated).difference(ready)
            blocked = [
                model for model in self._graph.models.values() if model.lacks(ready) or unfit & set(model.any_source)
            ]
            whole = everything or self._owner in unbuilt
            may_spare_models = whole and not (everything or outdated)
            unchanged = self._unchanged_parts(session, blocked) if may_spare_models else ()
            models = [model for model in self._affected(selected, unchanged, whole=whole) if model not in blocked]

            changes = self._list_changes(session, partitions)
            # A first build may keep to the changes too, since they are all there is.
            remade = {self._owner} | {SHARED for model in models if model.owner == SHARED}
            only_changes = self._source is not None and not rebuild and remade.isdisjoint(outdated)
            if everything:
                # Models read the settings. The extra row keeps the owner outdated until the build has succeeded.
                with session.transaction():
                    self._write_settings(session, self._owner, finished=False)
                owners = {self._owner} if only_changes else remade
                self._drop_what_cannot_be_kept(session, models, owners, rebuild=rebuild)
        tests = self._graph.tests_of({model.node for model in models} | self._landing_nodes()) if whole else []
        return Plan(models, tests, blocked, only_changes, changes, left_behind)

    def prepare_tests(self) -> None:
        """Get the warehouse ready for running tests alone, which builds nothing."""
        with self._warehouse.writer() as session:
            if session.name(SETTINGS) not in session.relations():
                raise AirdataError("Nothing has been built yet, so there is nothing to test.")

    def finish(self, plan: Plan, results: Mapping[str, NodeResult]) -> None:
        """Record dbt's results and, unless one is a failure, publish."""
        built = [model for model in plan.models if model.node in results and results[model.node].status == "success"]
        with self._warehouse.writer() as session:
            write_comments(session, built)
            with session.transaction():
                self._record_results(session, results)
                if any(result.failed for result in results.values()):
                    return
                session.execute(f"delete from {session.name(CHANGES)} where source = :owner", {"owner": self._owner})
                if self._is_all_of_the_owners(plan.models, plan.blocked, self._owner):
                    self._write_settings(session, self._owner)
                if self._is_all_of_the_owners(plan.models, plan.blocked, SHARED):
                    self._write_settings(session, SHARED)
            # Within the session, DuckDB need not open the build file again.
            self._warehouse.publish()

    @contextmanager
    def _without_other_work(self, partitions: Sequence[str]) -> Iterator[tuple[Session, bool]]:
        """A session, and whether the private build had to go back to the published state for it."""
        with open_for_writing(self._warehouse, self._sources, self._owner) as session:
            if not (self._warehouse.has_private_build and self._holds_other_work(session, partitions)):
                yield session, False
                return
        self._warehouse.discard_unpublished()
        with open_for_writing(self._warehouse, self._sources, self._owner) as session:
            yield session, True

    def _holds_other_work(self, session: Session, partitions: Sequence[str]) -> bool:
        """Whether there is unfinished work that this run must not publish.

        That is any other source's, and this source's other partitions if the last build failed on them. Their staged
        files remain, and a run that asks for them lands them again.
        """
        unbuilt = state.unbuilt_partitions(session)
        if {*unbuilt, *state.half_built(session)} - {self._owner}:
            return True
        has_failed = any(result.status in ("error", "fail") for result in state.check_results(session))
        return has_failed and not unbuilt.get(self._owner, set()).issubset(partitions)

    def _land(
        self, session: Session, partitions: Sequence[str], *, everything: bool, force: bool
    ) -> dict[str, AirdataError]:
        """Land again each partition of this build that differs from raw, and return why any could not be.

        One may have been discarded or withdrawn since it landed, or have been loaded by an earlier release.
        """
        if self._source is None:
            return {}
        committer = Committer(self._home.lake, self._home.scratch, self._source, session)
        for partition in partitions if force else committer.differing(partitions):
            committer.commit(partition, rebuild=force)
        others = state.unbuilt_partitions(session).get(self._owner, set())
        if everything:
            others |= state.landed_hashes(session, self._owner).keys()
        stale = committer.differing(sorted(others.difference(partitions)))
        left_behind = {}
        with progress.task("Loading again", len(stale), "partitions") as advance:
            for partition in stale:
                try:
                    committer.commit(partition)
                except PassingFault:
                    raise
                except AirdataError as error:
                    left_behind[partition] = error
                advance(1)
        return left_behind

    def _landing_nodes(self) -> set[str]:
        return self._graph.source_nodes([table.name for table in self._source.tables]) if self._source else set()

    def _unchanged_parts(self, session: Session, blocked: Collection[Model]) -> Collection[str]:
        """What the load has left as it was. The source is asked only if a model could be spared for it."""
        is_of_use = any(model.reads_only and model not in blocked for model in self._graph.models.values())
        return self._source.unchanged_parts(session) if self._source and is_of_use else ()

    def _affected(self, selected: Collection[str], unchanged: Collection[str], *, whole: bool) -> list[Model]:
        """The selected models or, for a `whole` build, all that the source owns or feeds.

        Those that it feeds only with its `unchanged` parts are left out.
        """
        models = self._graph.models.values()
        if not whole:
            return [model for model in models if model.node in selected]
        own = self._landing_nodes() | {model.node for model in self._graph.owned_by(self._owner)}
        # A shared model may wait for this source without reading it, or need no source at all.
        own |= {model.node for model in models if self._owner in model.needs or not model.lacks(())}
        return self._graph.fed_by(own, not_through={model.node for model in models if model.reads_only in unchanged})

    def _list_changes(self, session: Session, partitions: Sequence[str]) -> list[str]:
        """Add the run's partitions to `landing.changes`, and return all that it lists for the owner.

        That makes dbt redo and test them, and marks the owner as unfinished until the build has succeeded.
        """
        listed = state.unbuilt_partitions(session).get(self._owner, set())
        wanted = set(partitions) if self._source else {SHARED}
        rows = [(self._owner, key, False, partition_id(self._owner, key)) for key in sorted(wanted - listed)]
        session.insert(CHANGES, rows)
        return sorted(listed | wanted) if self._source else []

    def _is_all_of_the_owners(self, models: Collection[Model], blocked: Collection[Model], owner: str) -> bool:
        return all(model in models or model in blocked for model in self._graph.owned_by(owner))

    def _write_settings(self, session: Session, owner: str, *, finished: bool = True) -> None:
        rows = state.wanted_settings(self._home, self._sources, owner)
        if not finished:
            rows.add((owner, *state.HALF_BUILT))
        session.execute(f"delete from {session.name(SETTINGS)} where source = :owner", {"owner": owner})
        session.insert(SETTINGS, sorted(rows))

    def _with_other_columns(self, session: Session, models: Sequence[Model]) -> list[Model]:
        """The models that are stored with other columns than their YAML lists."""
        columns = {f"{session.prefix}{schema}.{name}": found for (schema, name), found in session.columns().items()}
        owned = session.owned_relations()
        described = [model for model in models if model.columns and model.relation in owned]
        return [model for model in described if list(model.columns) != list(columns.get(model.relation, ()))]

    def _require_replaceable(self, session: Session) -> None:
        """Raise if the models' new columns would cost someone a view on a server.

        This comes before the new settings are recorded, so that any later command tries the upgrade again.
        """
        if not self._warehouse.has_private_build:
            # An installed source's YAML may list only some of a table's columns.
            models = [model for model in self._affected((), (), whole=True) if model.owner not in plugins.packages()]
            changed = self._with_other_columns(session, models)
            session.require_replaceable({model.relation: model.columns for model in changed})

    def _drop_what_cannot_be_kept(
        self, session: Session, models: Sequence[Model], owners: Collection[str], *, rebuild: bool
    ) -> None:
        """Drop models so that dbt creates them anew.

        In a private build that is all of these `owners`'. On a server, readers and their views depend on the tables,
        so only an incremental one whose columns have changed goes.
        """
        if not self._warehouse.has_private_build:
            changed = self._with_other_columns(session, models)
            session.drop([model.relation for model in changed if model.materialized in ("incremental", "snapshot")])
        else:
            session.drop(model.relation for model in models if model.owner in owners)
        if rebuild:
            self._drop_strays(session)

    def _drop_strays(self, session: Session) -> None:
        """Remove the tables and rows that a new warehouse would not have."""
        tables = [*ledger.TABLES, *(table for source in self._sources for table in with_versions(source.tables))]
        known = {model.relation for model in self._graph.models.values()} | set(map(session.name, tables))
        known.add(session.name(ledger.MINE_BUILT))
        # The user's own tables are rebuilt after the sources'.
        strays = [name for name in session.owned_relations() - known if not name.startswith(f"{session.prefix}{MINE}.")]
        session.drop(sorted(strays))
        self._forget_uninstalled_sources(session)
        for table in all_tables(self._source) if self._source else ():
            landed = f"select partition_id from {session.name(PARTITIONS)}"
            session.execute(f"delete from {session.name(table)} where partition_id not in ({landed})")
            if table.stored_once:
                session.execute(Versions(table, session.prefix).delete_unused())

    def _forget_uninstalled_sources(self, session: Session) -> None:
        """Their tables are strays. Their raw files stay, so installing one again and rebuilding brings it back."""
        owners = ", ".join(f"'{name}'" for name in (*(source.name for source in self._sources), SHARED, MINE))
        for table in (*ledger.ACCOUNTS, PARTITIONS, CHANGES, SETTINGS):
            session.execute(f"delete from {session.name(table)} where source not in ({owners})")

    def _record_results(self, session: Session, results: Mapping[str, NodeResult]) -> None:
        """Replace these nodes' results, and forget those of nodes that the project no longer has."""
        graph, table = self._graph, session.name(RESULTS)
        rows = {row[0]: row for row in session.rows(f"select node, status, row_count, description from {table}")}
        for node, result in results.items():
            description = graph.tests[node].description if node in graph.tests else None
            rows[node] = (node, result.status, result.failing_rows, description)
        session.execute(f"delete from {table}")
        session.insert(RESULTS, [rows[node] for node in sorted(rows) if node in graph.models or node in graph.tests])
