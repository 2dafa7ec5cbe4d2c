"""Show a partition other than the run's own as failed.

Dagster shows a partition as failed when a failed run had planned it and did not materialise it. It has no public way
to plan one during a run, so this file uses a private class. `test_private_dagster.py` fails if that stops working.
"""

import dagster as dg
from dagster._core.events import AssetMaterializationPlannedData


def report_planned(context: dg.AssetExecutionContext, partition: str) -> None:
    for asset in context.selected_asset_keys:
        event = dg.DagsterEvent(
            dg.DagsterEventType.ASSET_MATERIALIZATION_PLANNED.value,
            context.job_name,
            event_specific_data=AssetMaterializationPlannedData(asset, partition),
            step_key=context.op_def.name,
        )
        context.instance.report_dagster_event(event, context.run.run_id)
