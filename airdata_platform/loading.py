"""What the commands that change the warehouse have in common: run the job if there is work, and say what came of it."""

import gc
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from traceback import format_exception

from airdata_platform import progress
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.problems import Problem
from airdata_platform.lake.raw import RawPartition, raw_partitions
from airdata_platform.lake.staged import lock_staged, partition_id
from airdata_platform.pipeline.build import is_outdated
from airdata_platform.pipeline.dbt.process import Dbt
from airdata_platform.pipeline.move import adopt_home_lake
from airdata_platform.pipeline.steps import pending
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Load, Request, Source
from airdata_platform.tables.ledger import LOADS
from airdata_platform.warehouse.base import NothingLoaded

_NOTES_SHOWN = 8


@contextmanager
def _naming_a_full_disk(home: Home) -> Iterator[None]:
    """Whichever library was writing reports it, each with an exception of its own."""
    try:
        yield
    except Exception as error:
        if re.search("No space left|disk is full|disk I/O error|quota exceeded", "".join(format_exception(error))):
            place = f"{home.path}{', or on the server of AIRDATA_WAREHOUSE' if home.settings.warehouse else ''}"
            raise AirdataError(f"No space left for {place}. Free some, and run the same command again.") from None
        raise


def _run(
    home: Home, source: Source, partitions: Sequence[str], requests: Sequence[Request], force: bool = False
) -> list[Problem]:
    home.create()
    with Dbt(home) as dbt:
        dbt.warm_up()
        # A third of the time to import these goes on collecting garbage among objects that all stay.
        gc.disable()
        from airdata_platform.defs.launch import launch

        gc.freeze()
        gc.enable()
        with _naming_a_full_disk(home):
            return launch(home, source, dbt, partitions, requests, force=force)


def _raise_for(problems: Sequence[Problem]) -> None:
    if problems:
        raise AirdataError("\n".join(f"{problem.partition}: {problem.message}" for problem in problems))


def _summarise(home: Home, source: Source, partitions: Sequence[str]) -> None:
    ids = ", ".join(str(partition_id(source.name, partition)) for partition in partitions)
    try:
        with home.warehouse.reader() as session:
            rows = f"from {session.name(LOADS)} where partition_id in ({ids})"
            totals = session.rows(
                "select count(*), sum(rows_read), sum(rows_kept), sum(rows_duplicate), sum(rows_rejected), "
                f"sum(values_nulled) {rows}"
            )[0]
            notes = session.rows(
                f"select note, count(*), min(subject || ' ' || file) {rows} and note is not null "
                f"group by note order by 2, 3 limit {_NOTES_SHOWN + 1}"
            )
    except NothingLoaded:
        return
    if totals[0]:
        progress.say(
            "Published {:,} files. Rows: {:,} read, {:,} kept, {:,} duplicate, {:,} rejected. "
            "Unreadable values: {:,}.".format(*map(int, totals))
        )
    for note, files, first in notes[:_NOTES_SHOWN]:
        progress.say(f"  {first}{f' and {files - 1:,} more' if files > 1 else ''}: {note}")
    if totals[4] or len(notes) > _NOTES_SHOWN:
        progress.say("  ops.loads has every file's account, and ops.rejects every rejected row.")


def run_load(home: Home, source: Source, load: Load) -> None:
    partitions, requests, then = load.partitions, load.requests, load.next_command
    todo = sorted({*(request.partition for request in requests), *pending(home, source, partitions)})
    if not todo and is_outdated(home):
        todo = list(partitions[:1])
    if not todo:
        progress.say("Nothing new: the warehouse is up to date.")
        return
    problems = _run(home, source, todo, requests)
    failed = {problem.partition for problem in problems}
    if landed := [partition for partition in todo if partition not in failed]:
        _summarise(home, source, landed)
        progress.say(f"Next: {then}")
    _raise_for(problems)


def withdraw(home: Home, source: Source, what: Sequence[str]) -> None:
    named = source.named(home, what)
    for partition, deliveries in named.items():
        raw = RawPartition(home.lake, source.name, partition)
        with raw.lock(), lock_staged(home.lake, source.name, partition):
            for delivery in deliveries:
                raw.set_aside(delivery, "withdrawn")
    # Also those of an earlier withdrawal that was cut off.
    raws = (RawPartition(home.lake, source.name, key) for key in raw_partitions(home.lake, source.name))
    touched = [raw.partition for raw in raws if any(each.state == "withdrawn" for each in raw.deliveries())]
    if not (todo := pending(home, source, touched)) and not named:
        raise AirdataError(f"Nothing held is named {' '.join(what)}. `airdata status` lists what is.")
    _raise_for(_run(home, source, todo, []) if todo else [])
    progress.say(f"Withdrew {' '.join(what)}. Its raw files are kept; load it again to bring it back.")


def rebuild(home: Home) -> None:
    adopt_home_lake(home)
    held = {source: keys for source in registry.every() if (keys := raw_partitions(home.lake, source.name))}
    if not held:
        raise AirdataError(f"There are no raw files in {home.lake.address('raw')}.")
    problems = []
    for source, partitions in held.items():
        problems += _run(home, source, partitions, [], force=True)
    _raise_for(problems)
    progress.say(f"Rebuilt {sum(map(len, held.values())):,} partitions in {home.warehouse.location}.")
