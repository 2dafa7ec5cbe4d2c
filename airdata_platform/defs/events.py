"""Report a step's results for every partition of its run. Dagster itself reports only the run's own key."""

from collections.abc import Iterator, Mapping
from typing import Any

import dagster as dg
from dagster._core.definitions.asset_checks.asset_check_evaluation import AssetCheckEvaluation
from dagster._core.events import AssetMaterializationPlannedData, StepMaterializationData

Metadata = Mapping[str, Any]
Outcome = Mapping[dg.AssetKey, Metadata]


class Reporter:
    def __init__(self, context: dg.AssetExecutionContext) -> None:
        self._context = context
        self.run_id = context.run.run_id
        self.key = context.partition_key if context.has_partition_key else None

    def _send(self, kind: dg.DagsterEventType, data: Any) -> None:
        step_key = self._context.get_step_execution_context().step.key
        event = dg.DagsterEvent(kind.value, self._context.job_name, event_specific_data=data, step_key=step_key)
        self._context.instance.report_dagster_event(event, self.run_id)

    def _check(self, check: dg.AssetCheckKey, partition: str | None, passed: bool, metadata: Metadata) -> None:
        evaluation = AssetCheckEvaluation(check.asset_key, check.name, passed, metadata, partition=partition)
        self._send(dg.DagsterEventType.ASSET_CHECK_EVALUATION, evaluation)

    def failed(self, partition: str, message: str, *, check: bool) -> None:
        """A partition shows as failed when a run that failed had planned it and did not materialise it."""
        key = partition if self.key else None
        if key != self.key:
            for asset in self._context.selected_asset_keys:
                planned = AssetMaterializationPlannedData(asset, key)
                self._send(dg.DagsterEventType.ASSET_MATERIALIZATION_PLANNED, planned)
        if check:
            for each in self._context.selected_asset_check_keys:
                self._check(each, key, False, {"cause": message})

    def results(
        self, outcomes: Mapping[str | None, Outcome], *, checks: bool = False, without: dg.AssetKey | None = None
    ) -> Iterator[dg.MaterializeResult | dg.AssetCheckResult]:
        """`outcomes` has each partition's metadata by asset. With `checks`, every check of the step has passed.

        `without` is an asset whose result for the run's own key has been yielded already.
        """
        context = self._context
        passed = sorted(context.selected_asset_check_keys) if checks else []
        for partition, outcome in outcomes.items():
            if partition != self.key:
                for asset, metadata in outcome.items():
                    event = dg.AssetMaterialization(asset, metadata=metadata, partition=partition)
                    self._send(dg.DagsterEventType.ASSET_MATERIALIZATION, StepMaterializationData(event))
                for check in passed:
                    self._check(check, partition, True, outcome[check.asset_key])
        own = outcomes[self.key]
        for asset, metadata in own.items():
            if asset != without:
                yield dg.MaterializeResult(asset_key=asset, metadata=metadata)
        for check in passed:
            yield dg.AssetCheckResult(
                passed=True, asset_key=check.asset_key, check_name=check.name, metadata=own[check.asset_key]
            )
