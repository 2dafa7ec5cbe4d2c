"""One source's assets and job, and the definitions of them all."""

from collections.abc import Iterable, Iterator

import dagster as dg

from airdata_platform.defs.automations import poll_definition, schedule_definition
from airdata_platform.defs.inbox import inbox_sensor
from airdata_platform.defs.io_managers import LakeIOManager, WarehouseIOManager
from airdata_platform.defs.keys import job_name
from airdata_platform.defs.load_assets import landed_assets, raw_asset, staged_assets
from airdata_platform.defs.model_assets import model_assets
from airdata_platform.defs.partitions import partitions_def
from airdata_platform.defs.watch import LOCKED_TAG, dead_runs_sensor, failure_webhook_sensor, run_lock
from airdata_platform.defs.work import Work
from airdata_platform.home import Home
from airdata_platform.pipeline.dbt.process import Dbt
from airdata_platform.sources import registry
from airdata_platform.sources.automation import Poll, Schedule
from airdata_platform.sources.interface import Loader


def source_definitions(home: Home, source: Loader) -> dg.Definitions:
    partitions, stale_after = partitions_def(source.partitioning), source.stale_after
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
    schedules = [schedule_definition(home.path, source, a) for a in source.automations if isinstance(a, Schedule)]
    sensors = [poll_definition(home.path, source, a) for a in source.automations if isinstance(a, Poll)]
    return dg.Definitions(assets, jobs=[job], schedules=schedules, sensors=[*sensors, inbox_sensor(home, source)])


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
    return dg.Definitions.merge(shared, *(source_definitions(home, registry.loader(name)) for name in names))
