"""`airdata load`: run a job if there is work, and say what came of it."""

from collections.abc import Sequence
from contextlib import suppress

from airdata_platform import progress
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.staged import partition_id
from airdata_platform.loading.runs import describe, run_job
from airdata_platform.loading.updating import update_mine, update_models
from airdata_platform.pipeline import state
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Load, Source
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


def run_load(home: Home, source: Source, load: Load) -> None:
    """Fetch what is requested, and publish every named partition that is not published yet."""
    requested = {request.partition for request in load.requests}
    todo = sorted(requested.union(state.pending(home.lake, home.warehouse, source, load.partitions)))
    if not todo:
        was_outdated = update_models(home, source.name)
        if not (update_mine(home) or was_outdated):
            progress.say("Nothing new: the warehouse is up to date.")
        return
    side_by_side = load.side_by_side or home.settings.workers is not None
    problems = run_job(home, source, todo, load.requests, side_by_side=side_by_side)
    failed = {problem.partition for problem in problems}
    errors = [describe(problems)] if problems else []
    if published := [partition for partition in todo if partition not in failed]:
        _summarise(home, source, published)
        update_models(home, source.name)
        _advise(home, source)
        try:
            update_mine(home)
        except AirdataError as error:
            errors.append(str(error))
        progress.say(f"Next: {load.next_command}")
    if errors:
        raise AirdataError("\n".join(errors))
