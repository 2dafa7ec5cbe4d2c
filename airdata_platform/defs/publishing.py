"""Build a source's models, publish them, and report them.

Until a build has published, another run may discard what has landed. So the landed tables are reported here too, with
the models. A source's build also covers the models of others that read it.
"""

from collections.abc import Sequence
from typing import Any

import dagster as dg

from airdata_platform import progress
from airdata_platform.defs.dbt_library import DbtCliResource
from airdata_platform.defs.dbt_run import DbtRun, run_dbt
from airdata_platform.defs.dbt_translator import Translator
from airdata_platform.defs.keys import landed_key
from airdata_platform.defs.step import Step, fail_step, failing_plainly
from airdata_platform.defs.table_reports import report_rows
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.intake.batch import Batch
from airdata_platform.lake.problems import MODELS, Problem, clear_problem, read_problems, record_problem
from airdata_platform.lake.staged import read_staged
from airdata_platform.pipeline.build import Build, Plan
from airdata_platform.pipeline.dbt.graph import Graph, Model
from airdata_platform.pipeline.dbt.process import DbtRunner
from airdata_platform.pipeline.dbt.project import SHARED
from airdata_platform.pipeline.row_counts import RowCounts, count_landed_rows, count_rows
from airdata_platform.pipeline.source import all_tables
from airdata_platform.pipeline.state import pending
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Source

_PARTITIONS_NAMED = 5
_MOST_BUILDS = 16
"""Halving finds one faulty partition among a hundred in fewer builds than this."""


def _to_exclude(graph: Graph, owner: str, plan: Plan) -> list[Model]:
    """The blocked models that dbt would build, or whose tests it would run. Each name that it is given takes time."""
    # A run can select only the owner's models, their tests, and those of landed tables.
    nodes = {model.node for model in (*graph.owned_by(owner), *plan.models)}.union(graph.manifest["sources"])
    within_reach = nodes.union(*(test.reads for test in graph.tests_of(nodes)))
    return [model for model in plan.blocked if model.node in within_reach]


def _build_arguments(graph: Graph, owner: str, plan: Plan, selected: Sequence[Model]) -> list[str]:
    arguments = ["build", "--vars", f"{{only_changes: {str(plan.only_changes).lower()}}}"]
    more = [model.selector for model in plan.models if model not in selected]
    more += [test.selector for test in plan.tests]
    if more:
        arguments += ["--select", " ".join(more)]
    excluded = ["resource_type:unit_test", *(model.selector for model in _to_exclude(graph, owner, plan))]
    return [*arguments, "--exclude", " ".join(excluded)]


def _failure_message(plan: Plan, run: DbtRun) -> str:
    named = ", ".join(plan.partitions[:_PARTITIONS_NAMED]) + (", …" if plan.partitions[_PARTITIONS_NAMED:] else "")
    return f"dbt failed{f' on {named}' if named else ''}. {' '.join(run.failures)}"


class Builds:
    """The builds of one step. `step` is None for the shared models."""

    def __init__(
        self,
        publisher: "Publisher",
        context: dg.AssetExecutionContext,
        home: Home,
        batch: Batch,
        step: Step | None,
        dbt: tuple[DbtCliResource, DbtRunner],
    ) -> None:
        self._publisher, self._context, self._home, self._batch, self._step = publisher, context, home, batch, step
        self._dbt = dbt
        self._build = Build(home, publisher.graph, registry.every(), publisher.source)
        self._selected = publisher.models_among(context.selected_asset_keys)
        self._checks: dict[dg.AssetCheckKey, dg.AssetCheckEvaluation] = {}

    def run(self) -> None:
        """Build, publish and report. If dbt's tests fail, partitions are built in halves to find the faulty ones."""
        groups, builds = [self._step.partitions if self._step else []], 0
        try:
            while groups:
                partitions, builds = groups.pop(0), builds + 1
                with self._home.warehouse.keeping_a_reader():
                    plan, run = self._build_and_publish(partitions)
                if not run.failures:
                    continue
                if self._may_halve(plan, run, partitions) and builds + len(groups) + 2 <= _MOST_BUILDS:
                    groups += [partitions[: len(partitions) // 2], partitions[len(partitions) // 2 :]]
                else:
                    self._fail(plan, run, partitions if builds > 1 else [])
        finally:
            for check in self._checks.values():
                self._context.log_event(check)

    def _may_halve(self, plan: Plan, run: DbtRun, partitions: Sequence[str]) -> bool:
        """A server cannot take back the partitions that it has committed, so there they pass or fail together."""
        only_tests_failed = all(result.status == "fail" for result in run.results.values() if result.failed)
        return (
            len(partitions) > 1 and plan.only_changes and only_tests_failed and self._home.warehouse.has_private_build
        )

    def _fail(self, plan: Plan, run: DbtRun, partitions: Sequence[str]) -> None:
        """Blame these partitions or, without any, the models."""
        message = _failure_message(plan, run)
        self._checks |= {check.asset_check_key: check for check in run.checks if not check.passed}
        if not (self._step and partitions):
            record_problem(self._home.lake, self._publisher.owner, Problem(MODELS, message))
            fail_step(self._home, self._batch, message)
        for partition in partitions:
            self._step.fail(partition, AirdataError(message))

    def _build_and_publish(self, partitions: Sequence[str]) -> tuple[Plan, DbtRun]:
        home, owner, selected = self._home, self._publisher.owner, self._selected
        with failing_plainly(home, self._batch), home.warehouse.lock():
            plan = self._build.prepare(partitions, {model.node for model in selected}, rebuild=self._batch.rebuild)
            progress.say(f"Building and testing the {owner} models.")
            # A step that has selected no model gives dbt the project, and no selection of its own.
            translator = None if selected else self._publisher.translator
            with home.warehouse.building([model.relation for model in plan.models]):
                arguments = _build_arguments(self._publisher.graph, owner, plan, selected)
                run = run_dbt(self._context, *self._dbt, arguments, home, translator)
            self._build.finish(plan, run.results)
            if run.failures:
                return plan, run
            self._clear_problems(plan)
            counts = self._count_rows(run)
        # Only now, when the lock is free and readers can see what is reported.
        if self._step:
            self._publisher.report_landed(self._step, partitions)
            for partition, fault in plan.left_behind.items():
                self._step.leave_behind(partition, fault)
        self._report_models(run, counts, partitions)
        self._checks = {check.asset_check_key: check for check in run.checks} | {
            key: check for key, check in self._checks.items() if not check.passed
        }
        unbuilt = [model for model in selected if model in plan.blocked]
        if unbuilt and not self._batch.attended:
            needs = " and ".join(sorted({name for model in unbuilt for name in model.lacks(())}))
            fail_step(home, self._batch, f"{unbuilt[0].relation} is built once {needs} are loaded.")
        return plan, run

    def _clear_problems(self, plan: Plan) -> None:
        for problem in read_problems(self._home.lake, self._publisher.owner):
            is_mended = problem.partition in (MODELS, *plan.partitions) and problem.partition not in self._batch.faults
            if is_mended and not problem.in_fetching:
                clear_problem(self._home.lake, self._publisher.owner, problem.partition)

    def _count_rows(self, run: DbtRun) -> dict[str, RowCounts]:
        counts = {}
        with self._home.warehouse.reader() as session:
            for node in run.models:
                model = self._publisher.graph.models[node]
                if not model.is_counted:
                    continue
                partitioning = registry.get(model.owner).partitioning if model.owner != SHARED else None
                counts[node] = count_rows(session, model, partitioning.dimensions if partitioning else ())
        return counts

    def _report_models(self, run: DbtRun, counts: dict[str, RowCounts], partitions: Sequence[str]) -> None:
        """Report every model that was built, also those that the step had not selected."""
        step = self._step
        for node, built in run.models.items():
            key, by_partition = built.asset_key, None
            metadata: dict[str, Any] = dict(built.metadata)
            if node in counts:
                metadata["dagster/row_count"], by_partition = counts[node]
            owner = self._publisher.graph.models[node].owner
            if step is None or key not in self._context.selected_asset_keys:
                # Which of another source's partitions this has changed is not known, so none of them turns green.
                is_partitioned = owner != SHARED and registry.get(owner).partitioning
                event = dg.AssetObservation if is_partitioned else dg.AssetMaterialization
                self._context.log_event(event(key, metadata=metadata))
            elif step.is_keyed and partitions:
                reported = [each for each in partitions if step.keys_of(each) and not step.has_failed(each)]
                for partition in reported:
                    rows = (
                        {} if by_partition is None else {"dagster/partition_row_count": by_partition.get(partition, 0)}
                    )
                    # The catalog shows the latest event's metadata, so the last one alone has all of it.
                    step.report(partition, key, metadata | rows if partition == reported[-1] else rows)
            elif step.is_keyed:
                self._context.log_event(dg.AssetObservation(key, metadata=metadata))
            else:
                step.report(None, key, metadata)


class Publisher:
    """Builds and publishes the models of one source, or the shared ones."""

    def __init__(self, graph: Graph, translator: Translator, source: Source | None) -> None:
        self.graph, self.translator, self.source = graph, translator, source
        self.owner = source.name if source else SHARED

    def models_among(self, keys: Any) -> list[Model]:
        return [model for model in self.graph.owned_by(self.owner) if self.translator.key_of(model) in keys]

    def report_landed(self, step: Step, partitions: Sequence[str]) -> None:
        """Show the landed tables of these published partitions as materialised."""
        home, source = step.home, step.source
        with failing_plainly(home, step.batch), home.warehouse.reader() as session:
            totals = count_landed_rows(session, source)
            stored = {key: staged for key in partitions if (staged := read_staged(home.lake, source.name, key))}
        if partitions:
            report_rows(step, {landed_key(source, table): table for table in all_tables(source)}, stored, totals)

    def publish_unless_models_follow(self, step: Step, dbt: DbtCliResource, runner: DbtRunner) -> None:
        """For the landed step: rows are safe only once they are published, so it publishes if no later step will."""
        home = step.home
        if not step.partitions or self.models_among(step.context.job_def.asset_layer.executable_asset_keys):
            return
        if pending(home.lake, home.warehouse, step.source, step.partitions):
            Builds(self, step.context, home, step.batch, step, (dbt, runner)).run()
        else:
            self.report_landed(step, step.partitions)
