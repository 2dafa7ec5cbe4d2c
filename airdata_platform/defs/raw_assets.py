"""A source's raw asset: it fetches files, and keeps them as they were delivered."""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from airdata_platform.defs.keys import inbox_check_key, raw_key, raw_step
from airdata_platform.defs.metadata import inbox_check_result, raw_metadata
from airdata_platform.defs.partitions import partitioned
from airdata_platform.defs.resources import Alive
from airdata_platform.defs.run_config import options_schema
from airdata_platform.defs.step import BatchResource, Step, failing_plainly
from airdata_platform.errors import AirdataError, Gap
from airdata_platform.home import Home
from airdata_platform.intake.deliver import delivering, with_work
from airdata_platform.intake.inbox import InboxFolder
from airdata_platform.intake.offer import Offer
from airdata_platform.intake.search import Search
from airdata_platform.lake.problems import clear_problem, read_problems
from airdata_platform.lake.raw import RawFile, RawPartition, partition_path, snapshot_for
from airdata_platform.pipeline.state import pending
from airdata_platform.sources.interface import Source
from airdata_platform.sources.partitioning import shown

_AUTOMATION_TAGS = {"dagster/schedule_name", "dagster/sensor_name"}


class _Fetch:
    """The work of one raw step."""

    def __init__(self, step: Step) -> None:
        self._step, self._home, self._source, self._batch = step, step.home, step.source, step.batch
        self._wanted = step.partitions if step.is_keyed else None
        self._remarks: dict[str, list[str]] = {}
        """By partition, for each that has had an offer."""

    def deliver(self, offers: Sequence[Offer], remarks: Sequence[str] = ()) -> bool:
        """Deliver those offers that are for the run's partitions. Returns whether all of them have arrived."""
        own = [offer for offer in offers if self._wanted is None or offer.partition in self._wanted]
        for offer in own:
            self._remarks.setdefault(offer.partition, []).extend([*filter(None, [offer.remark]), *remarks])
        if others := sorted({offer.partition for offer in offers}.difference(self._remarks)):
            self._step.context.log.info(f"Left out, since the run is not for them: {', '.join(others)}.")
        with delivering(self._home, self._source.name, own, side_by_side=self._batch.side_by_side) as calls:
            for partition, deliver in calls.items():
                try:
                    deliver()
                except (AirdataError, OSError) as fault:
                    has_more = bool(pending(self._home.lake, self._home.warehouse, self._source, [partition]))
                    self._step.fail(partition, fault, goes_on=has_more, in_fetching=True)
        return len(own) == len(offers) and not any(self._step.has_failed(offer.partition) for offer in own)

    def from_inbox(self) -> None:
        """Deliver what waits in the inbox. A file that cannot be loaded is left to the inbox's check."""
        inbox = InboxFolder(self._home, self._source)
        # Only a run for some partitions must first look which units are for them.
        units = [(unit, []) for unit in inbox.unnoted()] if self._wanted is None else [*inbox.look().waiting.values()]
        for unit, partitions in units:
            if self._wanted is not None and set(partitions).isdisjoint(self._wanted):
                continue
            with inbox.searching(unit, partitions=self._wanted) as search:
                self._batch.side_by_side &= search.side_by_side
                offers = with_work(self._home, self._source.name, search.offers, dropped=True)
                if not (offers or partitions):
                    continue
                is_all_there = self._deliver_found(search, offers)
            if is_all_there and not search.faults and set(partitions) <= set(self._wanted or partitions):
                inbox.note_as_taken(unit, sorted({offer.partition for offer in search.offers}))

    def search(self, find: Any) -> None:
        """Deliver what `find` offers. It takes a `Search`."""
        by_hand = _AUTOMATION_TAGS.isdisjoint(self._step.context.run.tags)
        with Search(self._home, self._wanted, by_hand=by_hand) as search:
            search.run(find)
            offered = sorted({offer.partition for offer in search.offers})
            if self._wanted and offered and not shown(self._source.partitioning, offered):
                # The UI asks for a partition even if the options are for none that it knows.
                self._wanted, self._batch.partitions = None, offered
            self._batch.side_by_side &= search.side_by_side
            self._deliver_found(search, search.offers)

    def _deliver_found(self, search: Search, offers: Sequence[Offer]) -> bool:
        for line in search.report():
            self._step.context.log.info(line)
        offered = {offer.partition for offer in search.offers}
        for partition, fault in search.faults:
            if partition is None or self._wanted is None or partition in self._wanted:
                self._step.fail(partition, fault, goes_on=partition in offered, in_fetching=True)
        return self.deliver(offers, [line for line in search.report() if line.startswith("Left out")])

    def choose_partitions(self) -> None:
        """A run without Dagster partitions covers what was offered, besides what it would cover anyway."""
        if self._step.is_keyed or self._batch.attended:
            return
        named, self._batch.partitions = self._batch.partitions or [], None
        lake, warehouse = self._home.lake, self._home.warehouse
        if wanted := {*named, *self._remarks}:
            self._batch.partitions = sorted({*wanted, *pending(lake, warehouse, self._source, None)})
        self._step.choose_partitions()

    def report(self) -> None:
        """Report each partition that has files, or a reason why it has none."""
        step, name = self._step, self._source.name
        lake = snapshot_for(self._home.lake, name, step.partitions)
        failed_before = {problem.partition for problem in read_problems(self._home.lake, name)}
        all_files: list[RawFile] = []
        for partition in step.partitions:
            raw, remark = RawPartition(lake, name, partition), " ".join(dict.fromkeys(self._remarks.get(partition, ())))
            if not (remark or self._batch.attended or step.has_failed(partition) or raw.deliveries()):
                step.fail(partition, Gap(f"No files were found for it. Drop them into inbox/{name}, or give options."))
            if partition in failed_before and not step.has_failed(partition):
                clear_problem(self._home.lake, name, partition)
            files = self._files(raw)
            if step.is_keyed:
                folder = self._home.lake.address(f"raw/{partition_path(name, partition)}")
                step.report(partition, raw_key(self._source), raw_metadata(files, folder, remark))
            else:
                all_files += files
        if not step.is_keyed:
            if not (self._batch.partitions or self._batch.faults or lake.sizes(f"raw/{name}")):
                step.fail(
                    None, AirdataError(f"There is nothing to load. Drop files into inbox/{name}, or give options.")
                )
            remark = " ".join(dict.fromkeys(line for lines in self._remarks.values() for line in lines))
            step.report(None, raw_key(self._source), raw_metadata(all_files, lake.address(f"raw/{name}"), remark))

    def _files(self, raw: RawPartition) -> Sequence[RawFile]:
        """The partition's active files as their publisher named them."""
        if delivered_files := self._source.optional("find", "delivered_files"):
            return delivered_files(raw)
        return list({file.sha256: file for delivery in raw.active() for file in delivery.files}.values())


def _fetch(step: Step, given: dict[str, Any]) -> None:
    """Fetch what a command has found, or what the run's options name, or else what the inbox and the settings have."""
    home, source, batch = step.home, step.source, step.batch
    fetch = _Fetch(step)
    if batch.offers is not None:
        step.announce("Fetching" if batch.offers else "Listing the files of")
        fetch.deliver(batch.offers)
    elif step.is_keyed and not step.partitions:
        return
    elif home.is_demo:
        fetch.deliver([Offer(partition, remark="The demo fetches nothing.") for partition in step.partitions])
    elif given:
        options = source.options_type.read(given).with_paths_from(home.path)
        fetch.search(lambda search: source.find(search, options))
    else:
        fetch.from_inbox()
        if find := source.optional("find", "find_resumable" if batch.inbox_only else "find_configured"):
            fetch.search(find)
    fetch.choose_partitions()
    fetch.report()


def raw_asset(source: Source) -> dg.AssetsDefinition:
    description = f"Raw: the files of {source.title} as they were delivered. {source.credit}"
    inbox_check = inbox_check_key(source)
    inbox_rule = f"Warns of files in inbox/{source.name} that are misplaced or not recognised, and so not loaded."

    @dg.multi_asset(
        name=raw_step(source),
        specs=[dg.AssetSpec(raw_key(source), description=description, kinds={"raw"}, skippable=True)],
        check_specs=[dg.AssetCheckSpec(inbox_check.name, asset=inbox_check.asset_key, description=inbox_rule)],
        config_schema=options_schema(source),
        can_subset=True,
        group_name=source.name,
        **partitioned(source),
    )
    def fetch(
        context: dg.AssetExecutionContext, home: dg.ResourceParam[Home], batch: BatchResource, alive: Alive
    ) -> Iterator[Any]:
        step = Step(context, home, batch, source)
        with failing_plainly(home, batch):
            if context.selected_asset_keys:
                _fetch(step, dict(context.op_execution_context.op_config))
            if context.selected_asset_check_keys:
                step.report_check(None, inbox_check_result(inbox_check, InboxFolder(home, source).look()))
        yield from step.finish()

    return fetch
