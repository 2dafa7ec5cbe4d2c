"""`airdata load`: find what is offered, run a job if there is work, and say what came of it."""

from collections.abc import Sequence
from contextlib import suppress

from airdata_platform import progress
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.intake.batch import Batch, describe_faults
from airdata_platform.intake.deliver import with_work
from airdata_platform.intake.offer import Offer
from airdata_platform.intake.options import Options
from airdata_platform.intake.search import Search
from airdata_platform.lake.problems import read_problems
from airdata_platform.lake.raw import RawPartition
from airdata_platform.lake.staged import partition_id
from airdata_platform.loading.runs import naming_a_full_disk, run_job
from airdata_platform.loading.updating import update_mine, update_models
from airdata_platform.pipeline import state
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Source
from airdata_platform.tables.ledger import LOADS
from airdata_platform.warehouse.base import NothingLoaded

_NOTES_SHOWN = 8


def _summarise(home: Home, source: Source, partitions: Sequence[str]) -> None:
    ids = ", ".join(str(partition_id(source.name, partition)) for partition in partitions)
    try:
        with home.warehouse.reader() as session:
            loads = f"from {session.name(LOADS)} where partition_id in ({ids})"
            [totals] = session.rows(
                "select count(*), sum(rows_read), sum(rows_kept), sum(rows_duplicate), sum(rows_rejected), "
                f"sum(values_nulled) {loads}"
            )
            notes = session.rows(
                f"select note, count(*), min(subject || ' ' || file) {loads} and note is not null "
                f"group by note order by 2, 3 limit {_NOTES_SHOWN + 1}"
            )
    except NothingLoaded:
        return
    files, read, kept, duplicate, rejected, nulled = (int(total or 0) for total in totals)
    if files:
        progress.say(
            f"Published {files:,} {'file' if files == 1 else 'files'}. Rows: {read:,} read, {kept:,} kept, "
            f"{duplicate:,} duplicate, {rejected:,} rejected. Unreadable values: {nulled:,}."
        )
    for note, count, first_file in notes[:_NOTES_SHOWN]:
        progress.say(f"  {first_file}{f' and {count - 1:,} more' if count > 1 else ''}: {note}")
    if rejected or len(notes) > _NOTES_SHOWN:
        progress.say("  ops.loads has every file's account, and ops.rejects every rejected row.")


def _advise(home: Home, loaded: Source) -> None:
    with suppress(NothingLoaded), home.warehouse.reader() as session:
        for source in registry.every():
            for line in source.advice(session, loaded.name):
                progress.say(line)


def _partitions_to_run(home: Home, source: Source, offers: Sequence[Offer], new: Sequence[Offer]) -> list[str]:
    """Those with something new, and of the others those that are not published or whose last run failed."""
    named = {offer.partition for offer in offers}
    failed = named.intersection(problem.partition for problem in read_problems(home.lake, source.name))
    unpublished = state.pending(home.lake, home.warehouse, source, named)
    return sorted({*(offer.partition for offer in new), *failed, *unpublished})


def _require_some_files(home: Home, source: Source, offers: Sequence[Offer]) -> None:
    """Raise if the offers have brought nothing, as when no file has passed a filter."""
    partitions = {offer.partition for offer in offers}
    if partitions and not any(RawPartition(home.lake, source.name, key).active() for key in partitions):
        remarks = dict.fromkeys(offer.remark for offer in offers if offer.remark)
        raise AirdataError(" ".join(["There was nothing to load.", *remarks]))


def _load(home: Home, source: Source, options: Options, search: Search) -> list[str]:
    """Run the job for what the search has found, if there is work. Returns what has gone wrong."""
    new = with_work(home, source.name, search.offers)
    todo = _partitions_to_run(home, source, search.offers, new)
    if not todo:
        _require_some_files(home, source, search.offers)
        was_outdated = update_models(home, source.name)
        if not (update_mine(home) or was_outdated or search.faults):
            progress.say("Nothing new: the warehouse is up to date.")
        return []
    side_by_side = search.side_by_side or home.settings.workers is not None
    batch = Batch(todo, new, side_by_side=side_by_side)
    run_job(home, source, batch, options)
    errors = batch.describe()
    if published := [partition for partition in todo if partition not in batch.faults]:
        _summarise(home, source, published)
        update_models(home, source.name)
        _advise(home, source)
        try:
            update_mine(home)
        except AirdataError as error:
            errors.append(str(error))
        if not errors:
            _require_some_files(home, source, search.offers)
        progress.say(f"Next: {source.first_question(published[0])}")
    return errors


def run_load(home: Home, source: Source, options: Options) -> None:
    """Load what the options name. Raises at the end if a file or a partition has failed."""
    errors = []
    with Search(home) as search, home.warehouse.keeping_a_reader():
        with naming_a_full_disk(home):
            search.run(lambda search: source.find(search, options))
        for line in search.report():
            progress.say(line)
        if search.offers or not search.faults:
            try:
                errors = _load(home, source, options, search)
            except AirdataError as error:
                errors = [str(error)]
    if errors := errors + describe_faults(search.faults):
        raise AirdataError("\n".join(errors))
