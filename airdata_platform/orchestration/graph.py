"""One source's assets and job, and the definitions of them all."""

from collections.abc import Iterable, Iterator

import dagster as dg

from airdata_platform import sources
from airdata_platform.home import Home
from airdata_platform.orchestration.io_managers import LakeIOManager, WarehouseIOManager
from airdata_platform.orchestration.load_assets import landed_assets, raw_asset, staged_assets
from airdata_platform.orchestration.model_assets import model_assets
from airdata_platform.orchestration.work import Work
from airdata_platform.sources import Source
from airdata_platform.transform.dbt import Dbt


def job_name(source: Source) -> str:
    return f"load_{source.name}"


def source_definitions(home: Home, source: Source, partitions: dg.PartitionsDefinition | None) -> dg.Definitions:
    landed = landed_assets(home, source, partitions)
    assets = [
        raw_asset(home, source, partitions),
        staged_assets(home, source, partitions),
        landed,
        model_assets(home, source, partitions, landed),
    ]
    job = dg.define_asset_job(
        job_name(source), assets, description=f"{source.title}, from its files to the published warehouse."
    )
    return dg.Definitions(assets, jobs=[job])


def definitions(home: Home, names: Iterable[str] = sources.NAMES, dbt: Dbt | None = None) -> dg.Definitions:
    @dg.resource
    def dbt_process() -> Iterator[Dbt]:
        with dbt or Dbt(home) as process:
            yield process

    shared = dg.Definitions(
        resources={
            "work": Work(),
            "dbt": dbt_process,
            "lake": LakeIOManager(home),
            "warehouse": WarehouseIOManager(home),
        },
        # Start-up outweighs most steps, so runs go in parallel and a run's steps do not.
        executor=dg.in_process_executor,
    )
    return dg.Definitions.merge(shared, *(sources.part(name, "assets").definitions(home) for name in names))
