"""What airdata needs of Dagster, and it has no public way to do. `test_private_dagster.py` guards each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import dagster as dg
from dagster._core.definitions.source_asset import SYSTEM_METADATA_KEY_SOURCE_ASSET_OBSERVATION
from dagster._core.events import AssetMaterializationPlannedData
from dagster._core.instance.ref import InstanceRef

from airdata_platform.defs.watch import RANGE_TAGS

BACKFILL_INTERVAL_SECONDS = 4
NO_OUTPUT_CAPTURE = {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"}
"""Config that leaves a command's output to its terminal. Capturing it would start four more processes."""


def silent_outputs(context: dg.AssetExecutionContext) -> Iterator[dg.Output[None]]:
    """The step's outputs, marked so that Dagster reports no materialisation for them."""
    # Dagster wants an asset's output before those of the assets that read it.
    in_order = context.job_def.asset_layer.asset_graph.toposorted_asset_keys
    selected = context.selected_asset_keys
    assets = [context.assets_def.get_output_name_for_asset_key(key) for key in in_order if key in selected]
    checks = sorted(context.op_execution_context.selected_output_names - set(assets))
    for name in (*assets, *checks):
        yield dg.Output(None, name, {SYSTEM_METADATA_KEY_SOURCE_ASSET_OBSERVATION: True})


def report_planned(
    context: dg.AssetExecutionContext | dg.OpExecutionContext,
    assets: Iterable[dg.AssetKey],
    partitions: Sequence[str | None],
) -> None:
    """Let assets or partitions that Dagster has not given the run show as failed.

    It shows them so when a failed run had planned them and did not materialise them.
    """
    for asset in assets:
        for partition in partitions:
            event = dg.DagsterEvent(
                dg.DagsterEventType.ASSET_MATERIALIZATION_PLANNED.value,
                context.job_name,
                event_specific_data=AssetMaterializationPlannedData(asset, partition),
                step_key=context.op_def.name,
            )
            context.instance.report_dagster_event(event, context.run.run_id)


def time_window_of_reader(context: dg.InputContext) -> dg.TimeWindow | None:
    """The time that the asset which takes this input is running for, if it is partitioned by time alone."""
    if not context.has_input_name:
        return None  # The value is loaded outside any run.
    step = context.step_context
    is_by_time = isinstance(step.entity_partitions_def, dg.TimeWindowPartitionsDefinition)
    return step.partition_time_window if is_by_time and step.has_partitions else None


class PromptInstance(dg.DagsterInstance):
    """An instance whose daemon starts a backfill within seconds. Dagster's waits up to 30, with no setting for it."""

    config_defaults = staticmethod(InstanceRef.config_defaults)

    @classmethod
    def config_schema(cls) -> dict[str, Any]:
        """It adds no key to `dagster.yaml`."""
        return {}

    def get_backfill_settings(self) -> Mapping[str, Any]:
        # The daemon asks for these just before it reads the interval.
        from dagster._daemon import controller  # noqa: PLC0415 (slow, and only the daemon needs it)

        controller.DEFAULT_DAEMON_INTERVAL_SECONDS = BACKFILL_INTERVAL_SECONDS
        return super().get_backfill_settings()

    def create_run(self, *, tags: Mapping[str, Any] | None, **fields: Any) -> dg.DagsterRun:
        """A backfill from a job's page would tag each of its runs with the city and month of its first partition."""
        if tags and RANGE_TAGS[0] in tags:
            tags = {name: value for name, value in tags.items() if not name.startswith("dagster/partition/")}
        return super().create_run(tags=tags, **fields)
