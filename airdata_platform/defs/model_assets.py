"""dbt's models as assets and its tests as checks. Their step ends by publishing the warehouse."""

from collections.abc import Iterator, Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Any

import dagster as dg

from airdata_platform.defs.events import Outcome
from airdata_platform.defs.load_assets import batch_of
from airdata_platform.defs.work import Alive, Batch, Work, fail
from airdata_platform.errors import AirdataError, explain
from airdata_platform.home import Home
from airdata_platform.lake.problems import Problem, clear_problem, read_problems, record_problem
from airdata_platform.lake.staged import read_staged
from airdata_platform.pipeline.build import Results, build_and_publish
from airdata_platform.pipeline.dbt.process import Dbt
from airdata_platform.pipeline.dbt.project import Model, read_graph
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Loader


def _in_build_order(models: Sequence[Model]) -> dict[dg.AssetKey, Model]:
    by_key = {dg.AssetKey(model.key): model for model in models}
    order = TopologicalSorter({key: map(dg.AssetKey, model.deps) for key, model in by_key.items()})
    return {key: by_key[key] for key in order.static_order() if key in by_key}


def _spec(model: Model, group: str, own: set[dg.AssetKey]) -> dg.AssetSpec:
    # Partitions of two sources have nothing in common, and neither source waits for the other.
    apart = dg.SpecificPartitionsPartitionMapping([])
    columns = [dg.TableColumn(name, "", description) for name, description in model.columns.items()]
    return dg.AssetSpec(
        model.key,
        deps=[
            dg.AssetDep(key, partition_mapping=None if key in own else apart) for key in map(dg.AssetKey, model.deps)
        ],
        description=f"{model.description}\n\n```sql\n{model.sql}\n```",
        metadata={"dagster/table_name": model.relation, "dagster/column_schema": dg.TableSchema(columns)},
        group_name=group,
        kinds={"dbt"},
    ).with_io_manager_key("warehouse")


def _outcome(batch: Batch, partition: str | None, models: Mapping[dg.AssetKey, Model], results: Results) -> Outcome:
    staged = read_staged(batch.home.lake, batch.source.name, partition) if partition else None
    outcome: dict[dg.AssetKey, Mapping[str, Any]] = {}
    for key, model in models.items():
        status, rows = results.get(model.node, (None, None))
        if status is None:
            outcome[key] = {"reason": "Not built: a source that it needs has no data yet."}
        elif model.rows_of and staged:
            outcome[key] = {"dagster/partition_row_count": staged.rows.get(model.rows_of, 0)}
        else:
            outcome[key] = {} if rows is None else {"dagster/row_count": rows}
    return outcome


def model_assets(
    home: Home, source: Loader, partitions: dg.PartitionsDefinition | None, landed: dg.AssetsDefinition
) -> dg.AssetsDefinition:
    graph = read_graph(home)
    # A model that needs several sources goes with the last of them by name.
    models = _in_build_order([each for each in graph.models if max({*each.tags} & {*registry.NAMES}) == source.name])
    own = {*landed.keys, *models}
    tests = {dg.AssetCheckKey(key, test.name): test for test in graph.tests if (key := dg.AssetKey(test.asset)) in own}

    @dg.multi_asset(
        name=f"{source.name}_models",
        specs=[_spec(model, source.name, own) for model in models.values()],
        check_specs=[dg.AssetCheckSpec(check.name, asset=check.asset_key) for check in tests],
        can_subset=True,
        allow_arbitrary_check_specs=True,
        partitions_def=partitions,
    )
    def build(context: dg.AssetExecutionContext, work: Work, alive: Alive, dbt: dg.ResourceParam[Dbt]) -> Iterator[Any]:
        batch = batch_of(context, home, source, work)
        try:
            results, failure = build_and_publish(home, dbt)
        except (AirdataError, OSError) as error:
            raise fail(home, work, [error], explain(error)) from None
        if failure:
            record_problem(home.lake, source.name, Problem("models", "", failure, rest_can_land=False))
        else:
            selected = {key: model for key, model in models.items() if key in context.selected_asset_keys}
            keys: list[str | None] = [*batch.partitions] if batch.report.key else [None]
            yield from batch.report.results({key: _outcome(batch, key, selected, results) for key in keys})
            for problem in read_problems(home.lake, source.name):
                if problem.partition in ("models", *batch.partitions) and not problem.rest_can_land:
                    clear_problem(home.lake, source.name, problem.partition)
        for check, test in tests.items():
            status, rows = results.get(test.node, ("skipped", None))
            wanted = status in ("fail", "error") if failure else status != "skipped"
            if wanted and check in context.selected_asset_check_keys:
                yield dg.AssetCheckResult(
                    passed=status == "pass",
                    asset_key=check.asset_key,
                    check_name=check.name,
                    severity=dg.AssetCheckSeverity.WARN if status == "warn" else dg.AssetCheckSeverity.ERROR,
                    metadata={"failing rows": rows or 0},
                )
        if failure:
            raise dg.Failure(failure, allow_retries=False)

    return build
