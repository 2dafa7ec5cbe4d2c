"""The three steps that every source takes before dbt: raw, staged, and landed in the warehouse."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import dagster as dg

from airdata_platform.defs.events import Outcome, Reporter
from airdata_platform.defs.keys import landed_key, raw_key, staged_key
from airdata_platform.defs.work import Alive, Batch, Work, fail
from airdata_platform.errors import AirdataError, explain
from airdata_platform.home import Home
from airdata_platform.lake.problems import clear_problem
from airdata_platform.lake.raw import RawPartition, raw_partitions
from airdata_platform.pipeline.steps import pending
from airdata_platform.sources.interface import Loader
from airdata_platform.tables.declaration import Table
from airdata_platform.tables.ledger import LOADS, REJECTS
from airdata_platform.warehouse.base import SQL_TYPES


def batch_of(context: dg.AssetExecutionContext, home: Home, source: Loader, work: Work) -> Batch:
    partitions = work.partitions
    if partitions is None:
        if context.has_partition_key:
            partitions = [context.partition_key]
        else:
            partitions = pending(home, source, raw_partitions(home.lake, source.name))
    return Batch(home, source, work, Reporter(context), partitions)


def row_counts(batch: Batch, tables: Mapping[dg.AssetKey, Table]) -> dict[str | None, Outcome]:
    """A source with no Dagster partitions reports the sum over its batch."""
    if batch.report.key is None:
        counts = {key: sum(staged.count(table) for staged in batch.done.values()) for key, table in tables.items()}
        return {None: {key: {"rows": count} for key, count in counts.items()}}
    return {
        partition: {key: {"dagster/partition_row_count": staged.count(table)} for key, table in tables.items()}
        for partition, staged in batch.done.items()
    }


def _spec(key: dg.AssetKey, table: Table, deps: Sequence[dg.AssetKey], kind: str) -> dg.AssetSpec:
    columns = [dg.TableColumn(column.name, SQL_TYPES[column.type], column.description) for column in table.stored]
    metadata = {"dagster/column_schema": dg.TableSchema(columns)}
    return dg.AssetSpec(key, deps=deps, description=table.description, metadata=metadata, kinds={kind})


def raw_asset(home: Home, source: Loader, partitions: dg.PartitionsDefinition | None) -> dg.AssetsDefinition:
    @dg.multi_asset(
        name=f"{source.name}_raw",
        specs=[dg.AssetSpec(raw_key(source), description=f"{source.title}: files as delivered. {source.credit}")],
        group_name=source.name,
        partitions_def=partitions,
    )
    def fetch(context: dg.AssetExecutionContext, work: Work, alive: Alive) -> Iterator[Any]:
        home.create()
        batch, sent = batch_of(context, home, source, work), work.requested()
        requests = None if sent is None else [source.request_type(**each) for each in sent]
        if requests is None and not context.has_partition_key:
            try:
                requests = list(source.arrivals(home, source.options_type()))
            except (AirdataError, OSError) as error:
                raise fail(home, work, [error], explain(error)) from None
            batch.partitions = [request.partition for request in requests]

        def fetch_one(partition: str) -> dict[str, Any]:
            raw, remark = RawPartition(home.lake, source.name, partition), None
            with raw.lock():
                if requests is None:
                    remark = source.fetch_configured(home, raw, by_hand=True)
                    clear_problem(home.lake, source.name, partition)
                elif own := [request for request in requests if request.partition == partition]:
                    remark = source.fetch_requested(home, raw, own)
                    clear_problem(home.lake, source.name, partition)
                files = [file for delivery in raw.active() for file in delivery.files]
            counts = {"files": len(files), "bytes": sum(file.size for file in files)}
            return counts | ({"reason": remark} if remark else {})

        found = dict(batch.each("Fetching", fetch_one, fetching=True))
        by_key: dict[Any, Any] = {None: {"deliveries": len(found)}}
        if batch.report.key:
            by_key = found
        yield from batch.report.results({key: {raw_key(source): metadata} for key, metadata in by_key.items()})

    return fetch


def _stored_assets(
    home: Home,
    source: Loader,
    partitions: dg.PartitionsDefinition | None,
    step: str,
    io_manager: str,
    specs: Mapping[Table, dg.AssetSpec],
    check: tuple[str, str],
) -> dg.AssetsDefinition:
    """The asset of `ops.loads` carries the batch to the IO manager, which stores all of a partition's tables."""
    name, description = check
    with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):
        checks = [
            dg.AssetCheckSpec(name, asset=specs[table].key, description=description, partitions_def=partitions)
            for table in source.tables
        ]

    @dg.multi_asset(
        name=f"{source.name}_{step}",
        specs=[spec.with_io_manager_key(io_manager) for spec in specs.values()],
        check_specs=checks,
        group_name=source.name,
        partitions_def=partitions,
    )
    def store(context: dg.AssetExecutionContext, work: Work, alive: Alive) -> Iterator[Any]:
        batch, carrier = batch_of(context, home, source, work), specs[LOADS].key
        yield dg.MaterializeResult(asset_key=carrier, value=batch)
        counts = row_counts(batch, {spec.key: table for table, spec in specs.items()})
        yield from batch.report.results(counts, checks=True, without=carrier)

    return store


def staged_assets(home: Home, source: Loader, partitions: dg.PartitionsDefinition | None) -> dg.AssetsDefinition:
    specs = {
        table: _spec(staged_key(source, table), table, [raw_key(source)], "parquet")
        for table in (*source.tables, LOADS, REJECTS)
    }
    check = ("data_availability", "The rows are there, every one meets the Pandera contract, and keys are unique.")
    return _stored_assets(home, source, partitions, "staged", "lake", specs, check)


def landed_assets(home: Home, source: Loader, partitions: dg.PartitionsDefinition | None) -> dg.AssetsDefinition:
    specs = {
        table: _spec(landed_key(source, table), table, [staged_key(source, table)], "table")
        for table in (*source.tables, LOADS, REJECTS)
    }
    check = ("table_availability", "The table exists, has the declared columns, and holds the staged row count.")
    return _stored_assets(home, source, partitions, "landed", "warehouse", specs, check)
