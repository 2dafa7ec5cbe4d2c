"""Take a step's partitions through an IO manager, and report each table's rows and check."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import dagster as dg

from airdata_platform import progress
from airdata_platform.defs.io_managers.base import Content, Parcel, PartitionIOManager, Receipt
from airdata_platform.defs.metadata import check_result
from airdata_platform.defs.step import Step, failing_plainly
from airdata_platform.errors import AirdataError, BadInput, explain
from airdata_platform.lake.raw import NOTHING
from airdata_platform.tables.contract import ContractFailure, FailureCase, Verdict
from airdata_platform.tables.declaration import Table

_EMPTY = "The partition has no files, so there are no rows. Its raw asset gives the reason."


class TableAssets:
    """A step's view of its assets: one for each table, and one check for each of the source's own tables."""

    def __init__(self, step: Step, tables: Mapping[dg.AssetKey, Table], check_name: str) -> None:
        self._step, self._tables = step, tables
        self._checks = {dg.AssetCheckKey(key, check_name): table for key, table in tables.items()}
        self._selected_checks = sorted(step.context.selected_asset_check_keys)
        self._receipts: list[Receipt] = []
        """Of the earlier partitions that the run's own result covers: all of them, if Dagster sees no partitions."""
        step.on_bad_input = self._log_failed_check

    def store(
        self,
        manager: PartitionIOManager[Content],
        produce: Callable[[str], AbstractContextManager[Content]],
        verb: str,
    ) -> Iterator[Any]:
        """Produce and store each partition. The last is the step's output, which Dagster hands to `manager`."""
        step = self._step
        step.announce(verb)
        if not step.partitions:
            raise dg.Failure(f"Nothing has been fetched. Materialise raw/{step.source.name} first.")
        *earlier, last = step.partitions
        if earlier:
            self._store_earlier(manager, produce, verb, earlier)
        with step.last_attempt(last):
            step.require_input(last)
            with produce(last) as content:
                parcel = Parcel(step.source, content, partial(step.last_attempt, last), self._own_metadata)
                for key in sorted(step.context.selected_asset_keys):
                    yield dg.MaterializeResult(asset_key=key, value=parcel)
        assert parcel.receipt
        yield from self._check_results([*self._receipts, parcel.receipt])
        step.finish()

    def _store_earlier(
        self,
        manager: PartitionIOManager[Content],
        produce: Callable[[str], AbstractContextManager[Content]],
        verb: str,
        partitions: Sequence[str],
    ) -> None:
        step = self._step
        with (
            failing_plainly(step.home, step.batch),
            manager.storing(step.source, count_rows=False) as store,
            progress.task(verb, len(step.partitions), "partitions") as advance,
        ):
            for partition in partitions:
                with step.attempt(partition):
                    step.require_input(partition)
                    with produce(partition) as content:
                        self._report_earlier(partition, store(content))
                advance(1)

    def _report_earlier(self, partition: str, receipt: Receipt) -> None:
        step = self._step
        if not step.is_other(partition):
            self._receipts.append(receipt)
            return
        for key, table in self._tables.items():
            step.log_materialization(partition, key, {"dagster/partition_row_count": receipt.staged.count(table)})
        for result in self._check_results([receipt]):
            step.log_check(partition, result)

    def _own_metadata(self, receipt: Receipt, key: dg.AssetKey) -> dict[str, Any]:
        table = self._tables[key]
        rows = sum(stored.staged.count(table) for stored in (*self._receipts, receipt))
        metadata = {"dagster/partition_row_count" if self._step.key else "rows in this run": rows}
        if table.name in receipt.total_rows:
            metadata["dagster/row_count"] = receipt.total_rows[table.name]
        return metadata

    def _check_results(self, receipts: Sequence[Receipt]) -> Iterator[dg.AssetCheckResult]:
        is_empty = all(receipt.staged.load_hash == NOTHING for receipt in receipts)
        for check in self._selected_checks:
            name = self._checks[check].name
            verdict = sum((receipt.verdicts[name] for receipt in receipts), Verdict())
            warnings = " ".join(filter(None, (receipt.staged.warnings.get(name) for receipt in receipts)))
            yield check_result(check, verdict, warning=_EMPTY if is_empty else warnings)

    def _log_failed_check(self, partition: str, error: BadInput) -> None:
        """Fail the check of the table that the bad input was meant for. The others were not checked to the end."""
        step = self._step
        cause = explain(error, in_ui=not step.batch.attended)
        unreadable = Verdict.failing(FailureCase("the file", "accepted", cause))
        verdict = error.verdict if isinstance(error, ContractFailure) else unreadable
        for check, table in self._checks.items():
            if table.name == (error.table or step.source.tables[0].name):
                step.log_check(partition, check_result(check, verdict, cause=cause))

    def check_stored(self, inspect: Callable[[str, Sequence[Table]], Receipt]) -> Iterator[dg.AssetCheckResult]:
        """Run the selected checks alone. `inspect` checks some tables of one partition where they are stored."""
        step, tables = self._step, [self._checks[check] for check in self._selected_checks]
        receipts = []
        for partition in step.partitions:
            try:
                receipts.append(inspect(partition, tables))
            except AirdataError as error:
                raise dg.Failure(f"{partition}: {error.in_ui}") from None
            if step.covers_all_partitions:
                for result in self._check_results(receipts[-1:]):
                    step.log_check(partition, result)
        yield from self._check_results(receipts)
