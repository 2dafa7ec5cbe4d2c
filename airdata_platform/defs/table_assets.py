"""A source's staged and landed assets, with Pandera's result for each table as a blocking check."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import dagster as dg

from airdata_platform.defs.io_managers.base import SOURCE, Receipt
from airdata_platform.defs.io_managers.lake import LakeIOManager
from airdata_platform.defs.io_managers.warehouse import PARTITION_COLUMNS, RELATION, Landing, WarehouseIOManager
from airdata_platform.defs.keys import landed_key, raw_key, staged_key
from airdata_platform.defs.metadata import column_schema
from airdata_platform.defs.partitions import partitions_def
from airdata_platform.defs.resources import Alive
from airdata_platform.defs.run_config import Batch
from airdata_platform.defs.step import Step, failing_plainly
from airdata_platform.defs.storing import TableAssets
from airdata_platform.home import Home
from airdata_platform.pipeline.checks import check_landed_rows, check_staged
from airdata_platform.pipeline.source import all_tables
from airdata_platform.pipeline.staging_ahead import checking_partitions
from airdata_platform.sources.interface import Loader
from airdata_platform.tables.declaration import PARTITION_ID, Table

STAGED_CHECK, LANDED_CHECK = "data_availability", "table_availability"
_RULES = {
    STAGED_CHECK: "The rows are there, every one meets the table's Pandera contract, and keys are unique. "
    "It warns if the partition has no files, or if one was set aside.",
    LANDED_CHECK: "The warehouse table has the declared columns, and as many rows of the partition as were staged. "
    "Run alone, it also reads those rows back and checks them against the Pandera contract.",
}


def _check_specs(source: Loader, tables: Mapping[dg.AssetKey, Table], name: str) -> list[dg.AssetCheckSpec]:
    partitions = partitions_def(source.partitioning)
    with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):
        return [
            dg.AssetCheckSpec(name, asset=key, description=_RULES[name], blocking=True, partitions_def=partitions)
            for key, table in tables.items()
            if table in source.tables
        ]


def staged_assets(source: Loader) -> dg.AssetsDefinition:
    tables = {staged_key(source, table): table for table in all_tables(source)}
    specs = [
        dg.AssetSpec(
            key,
            deps=[raw_key(source)],
            description=f"Staged in the lake: {table.description}",
            metadata={"dagster/column_schema": column_schema(table)},
            kinds={"staged", "parquet"},
            skippable=True,
        ).with_io_manager_key("lake")
        for key, table in tables.items()
    ]

    @dg.multi_asset(
        name=f"{source.name}_staged",
        specs=specs,
        check_specs=_check_specs(source, tables, STAGED_CHECK),
        can_subset=True,
        group_name=source.name,
        partitions_def=partitions_def(source.partitioning),
    )
    def stage(
        context: dg.AssetExecutionContext,
        home: dg.ResourceParam[Home],
        lake: dg.ResourceParam[LakeIOManager],
        batch: Batch,
        alive: Alive,
    ) -> Iterator[Any]:
        step = Step(context, home, batch, source)

        def inspect(partition: str, wanted: Sequence[Table]) -> Receipt:
            with lake.stored(source.name, partition) as staged:
                return Receipt(staged, {table.name: check_staged(staged, table) for table in wanted})

        assets = TableAssets(step, tables, STAGED_CHECK)
        if context.selected_asset_keys:
            checking = checking_partitions(
                home, source, step.partitions, from_raw=batch.rebuild, side_by_side=batch.side_by_side
            )
            with failing_plainly(home, batch), checking as parse_and_check:
                yield from assets.store(lake, parse_and_check, "Checking")
        else:
            yield from assets.check_stored(inspect)

    return stage


def landed_assets(source: Loader, adapter: str, schema_prefix: str) -> dg.AssetsDefinition:
    tables = {landed_key(source, table): table for table in all_tables(source)}
    specs = [
        dg.AssetSpec(
            key,
            deps=[staged_key(source, table)],
            description=f"Landed in the warehouse: {table.description}",
            metadata={
                "dagster/column_schema": column_schema(table),
                RELATION: f"{schema_prefix}{table.schema}.{table.name}",
                PARTITION_COLUMNS: PARTITION_ID.name,
                SOURCE: source.name,
            },
            kinds={"landed", adapter},
            skippable=True,
        ).with_io_manager_key("warehouse")
        for key, table in tables.items()
    ]

    @dg.multi_asset(
        name=f"{source.name}_landed",
        specs=specs,
        check_specs=_check_specs(source, tables, LANDED_CHECK),
        can_subset=True,
        group_name=source.name,
        partitions_def=partitions_def(source.partitioning),
    )
    def land(
        context: dg.AssetExecutionContext,
        home: dg.ResourceParam[Home],
        lake: dg.ResourceParam[LakeIOManager],
        warehouse: dg.ResourceParam[WarehouseIOManager],
        batch: Batch,
        alive: Alive,
    ) -> Iterator[Any]:
        @contextmanager
        def take_staged(partition: str) -> Iterator[Landing]:
            yield Landing(lake.manifest(source.name, partition), batch.rebuild)

        def inspect(partition: str, wanted: Sequence[Table]) -> Receipt:
            with warehouse.session(source.name) as session, lake.stored(source.name, partition) as staged:
                columns = session.columns()
                verdicts = {table.name: check_landed_rows(session, table, staged, columns) for table in wanted}
                return Receipt(staged, verdicts)

        assets = TableAssets(Step(context, home, batch, source), tables, LANDED_CHECK)
        if context.selected_asset_keys:
            yield from assets.store(warehouse, take_staged, "Loading")
        else:
            yield from assets.check_stored(inspect)

    return land
