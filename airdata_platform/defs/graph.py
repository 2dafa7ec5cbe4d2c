"""One source's assets and job, and the definitions of them all."""

from collections.abc import Iterable, Iterator
from datetime import timedelta

import dagster as dg

from airdata_platform.defs.io_managers import LakeIOManager, WarehouseIOManager
from airdata_platform.defs.load_assets import landed_assets, raw_asset, staged_assets
from airdata_platform.defs.model_assets import model_assets
from airdata_platform.defs.watch import LOCKED_TAG, dead_runs_sensor, failure_webhook_sensor, run_lock
from airdata_platform.defs.work import Work
from airdata_platform.home import Home
from airdata_platform.pipeline.dbt.process import Dbt
from airdata_platform.sources import registry
from airdata_platform.sources.registry import Source


def job_name(source: Source) -> str:
    return f"load_{source.name}"


def add_partitions(
    instance: dg.DagsterInstance, partitions: dg.PartitionsDefinition | None, keys: Iterable[str]
) -> None:
    """Make the dynamic parts of these keys known, such as a city that is loaded for the first time."""
    if isinstance(partitions, dg.MultiPartitionsDefinition):
        parts = [key.split("|") for key in keys]
        for position, dimension in enumerate(partitions.partitions_defs):
            if isinstance(dimension.partitions_def, dg.DynamicPartitionsDefinition):
                values = sorted({part[position] for part in parts})
                instance.add_dynamic_partitions(str(dimension.partitions_def.name), values)


def source_definitions(
    home: Home, source: Source, partitions: dg.PartitionsDefinition | None, stale_after: timedelta | None = None
) -> dg.Definitions:
    """The UI shows the source's models as stale when no run has materialised them for `stale_after`."""
    landed = landed_assets(home, source, partitions)
    assets = [
        raw_asset(home, source, partitions),
        staged_assets(home, source, partitions),
        landed,
        model_assets(home, source, partitions, landed),
    ]
    if stale_after:
        policy = dg.FreshnessPolicy.time_window(fail_window=2 * stale_after, warn_window=stale_after)
        assets[-1] = assets[-1].map_asset_specs(lambda spec: spec.replace_attributes(freshness_policy=policy))
    job = dg.define_asset_job(
        job_name(source), assets, description=f"{source.title}, from its files to the published warehouse."
    )
    return dg.Definitions(assets, jobs=[job])


def definitions(home: Home, names: Iterable[str] = registry.NAMES, dbt: Dbt | None = None) -> dg.Definitions:
    @dg.resource
    def dbt_process() -> Iterator[Dbt]:
        with dbt or Dbt(home) as process:
            yield process

    @dg.resource
    def alive(context: dg.InitResourceContext) -> Iterator[None]:
        assert context.run and context.instance
        with home.lake.lock(run_lock(context.run.run_id)):
            context.instance.add_run_tags(context.run.run_id, {LOCKED_TAG: "true"})
            yield

    shared = dg.Definitions(
        sensors=[dead_runs_sensor(home), failure_webhook_sensor(home)],
        resources={
            "work": Work(),
            "alive": alive,
            "dbt": dbt_process,
            "lake": LakeIOManager(home),
            "warehouse": WarehouseIOManager(home),
        },
        # Start-up outweighs most steps, so runs go in parallel and a run's steps do not.
        executor=dg.in_process_executor,
    )
    return dg.Definitions.merge(shared, *(registry.part(name, "assets").definitions(home) for name in names))
