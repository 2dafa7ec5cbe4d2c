"""A source's raw asset: it fetches files, and keeps them as they were delivered."""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from airdata_platform import progress
from airdata_platform.defs.keys import inbox_check_key, raw_key, raw_step
from airdata_platform.defs.metadata import inbox_check_result, raw_metadata
from airdata_platform.defs.partitions import partitions_def
from airdata_platform.defs.resources import Alive
from airdata_platform.defs.run_config import Batch, fetch_config_type, read_fetch_config
from airdata_platform.defs.step import Step, failing_plainly
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.raw import RawFile, partition_path
from airdata_platform.sources.fetching import fetching_partitions
from airdata_platform.sources.inbox import InboxFolder
from airdata_platform.sources.interface import Loader, Request, RunOptions

_AUTOMATION_TAGS = {"dagster/schedule_name", "dagster/sensor_name"}


def _add_arrivals(step: Step, options: RunOptions) -> Sequence[Request]:
    """For a source with no Dagster partitions: ask what is new, and make that the step's work."""
    requests = step.source.arrivals(step.home, options)
    step.partitions = [request.partition for request in requests] or step.partitions
    if not step.partitions:
        raise AirdataError(f"There is nothing to load. Set {step.source.name}.path, or drop files into its inbox.")
    return requests


def _fetch(step: Step, requests: Sequence[Request] | None) -> Iterator[dg.MaterializeResult[Any]]:
    source, key = step.source, raw_key(step.source)
    own_files: list[RawFile] = []
    remark, folder = None, f"raw/{source.name}"
    verb = "Fetching" if requests is None or requests else "Listing the files of"
    step.announce(verb)
    by_hand = _AUTOMATION_TAGS.isdisjoint(step.context.run.tags)
    fetching = fetching_partitions(
        step.home, source, step.partitions, requests, by_hand=by_hand, side_by_side=step.batch.side_by_side
    )
    with (
        failing_plainly(step.home, step.batch),
        fetching as fetch_partition,
        progress.task(verb, len(step.partitions), "partitions") as advance,
    ):
        for partition in step.partitions:
            with step.attempt(partition, fetching=True):
                files, remark = fetch_partition(partition)
                folder = f"raw/{partition_path(source.name, partition)}" if step.key else folder
                if step.is_other(partition):
                    step.log_materialization(
                        partition, key, raw_metadata(files, step.home.lake.address(folder), remark)
                    )
                else:
                    own_files += files
            advance(1)
    if not any(step.has_failed(partition) and not step.is_other(partition) for partition in step.partitions):
        metadata = raw_metadata(own_files, step.home.lake.address(folder), remark)
        yield dg.MaterializeResult(asset_key=key, metadata=metadata)
    step.finish()


def raw_asset(source: Loader) -> dg.AssetsDefinition:
    description = f"Raw: the files of {source.title} as they were delivered. {source.credit}"
    inbox_check = inbox_check_key(source)
    inbox_rule = f"Warns of files in inbox/{source.name} that are misplaced or not recognised, and so not loaded."
    config_type = fetch_config_type(source)

    @dg.multi_asset(
        name=raw_step(source),
        specs=[dg.AssetSpec(raw_key(source), description=description, kinds={"raw"}, skippable=True)],
        check_specs=[dg.AssetCheckSpec(inbox_check.name, asset=inbox_check.asset_key, description=inbox_rule)],
        can_subset=True,
        group_name=source.name,
        partitions_def=partitions_def(source.partitioning),
    )
    def fetch(
        context: dg.AssetExecutionContext,
        config: config_type,  # type: ignore[valid-type]
        home: dg.ResourceParam[Home],
        batch: Batch,
        alive: Alive,
    ) -> Iterator[Any]:
        if context.selected_asset_keys:
            step = Step(context, home, batch, source)
            sent, options = read_fetch_config(source, config)
            with failing_plainly(home, batch):
                requests = _add_arrivals(step, options) if sent is None and step.key is None else sent
            yield from _fetch(step, requests)
        if context.selected_asset_check_keys:
            yield inbox_check_result(inbox_check, InboxFolder(home.path, source.name).complaint_lines())

    return fetch
