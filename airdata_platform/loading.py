"""The commands that change the warehouse: run a job if there is work, and say what came of it.

Dagster is imported only once there is work, so that a load with nothing new stays quick.
"""

import gc
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from traceback import format_exception
from types import ModuleType

from airdata_platform import progress
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.problems import MODELS, Problem, read_problems
from airdata_platform.lake.raw import RawPartition, raw_partitions
from airdata_platform.lake.staged import lock_staged, partition_id
from airdata_platform.pipeline import state
from airdata_platform.pipeline.dbt.process import DbtWorker
from airdata_platform.pipeline.dbt.project import MINE
from airdata_platform.pipeline.mine.faults import faults_of, record_faults, waiting_lines
from airdata_platform.pipeline.mine.frame_index import stored_frames, unaccounted_tables
from airdata_platform.pipeline.mine.plan import note_withdrawal, published_plan
from airdata_platform.pipeline.mine.project import has_models, user_project
from airdata_platform.pipeline.move import adopt_home_lake
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Load, Request, Source
from airdata_platform.tables.ledger import LOADS, PARTITIONS
from airdata_platform.warehouse.base import NothingLoaded

_NOTES_SHOWN = 8


@contextmanager
def _naming_a_full_disk(home: Home) -> Iterator[None]:
    """Turn a full disk into one message. Whichever library was writing reports it, each in a way of its own."""
    try:
        yield
    except Exception as error:
        if re.search("No space left|disk is full|disk I/O error|quota exceeded", "".join(format_exception(error))):
            place = f"{home.path}{', or on the server of AIRDATA_WAREHOUSE' if home.settings.warehouse else ''}"
            raise AirdataError(f"No space left for {place}. Free some, and run the same command again.") from None
        raise


def _import_launch() -> ModuleType:
    """The module that launches runs, which imports Dagster."""
    # A third of the time to import it would go on collecting garbage among objects that all stay.
    gc.disable()
    from airdata_platform.defs import launch

    gc.freeze()
    gc.enable()
    return launch


@contextmanager
def _dagster(home: Home) -> Iterator[tuple[ModuleType, DbtWorker]]:
    """The module that launches runs, and a dbt process that has been starting while it was imported."""
    with _naming_a_full_disk(home), closing(DbtWorker(home.warehouse)) as worker:
        home.create()
        worker.start()
        yield _import_launch(), worker


def _run(
    home: Home, source: Source, partitions: Sequence[str], requests: Sequence[Request] = (), *, rebuild: bool = False
) -> list[Problem]:
    with _dagster(home) as (launch, worker):
        problems: list[Problem] = launch.launch(home, source.name, worker, partitions, requests, rebuild=rebuild)
    return problems


def _describe(problems: Sequence[Problem]) -> str:
    return "\n".join(f"{problem.partition}: {problem.message}" for problem in problems)


def _outdated(home: Home) -> dict[str, str | None]:
    """The outdated sources, each with one of its partitions, and the shared models if they are outdated."""
    try:
        with home.warehouse.reader() as session:
            owners = state.outdated(home, session, registry.every())
            landed = {owner: list(state.landed_hashes(session, owner)) for owner in owners}
    except NothingLoaded:
        return {}
    return {owner: max(landed[owner] or raw_partitions(home.lake, owner), default=None) for owner in owners}


def update_models(home: Home, own: str | None = None) -> bool:
    """Build again each source whose tables, models or settings have changed. Returns whether there was any.

    A failure is raised if it is the command's `own` source. Any other's is only reported, and that source is then
    left for a command of its own.
    """
    tried: set[str] = set()
    while todo := {owner: key for owner, key in _outdated(home).items() if owner not in tried}:
        owner, key = next(iter(todo.items()))
        tried.add(owner)
        if owner != own and any(problem.partition == MODELS for problem in read_problems(home.lake, owner)):
            progress.say(f"The {owner} models are out of date, since their last build failed. See `airdata status`.")
            continue
        progress.say(f"Bringing the {owner} tables up to date with this release and its settings.")
        try:
            with _dagster(home) as (launch, worker):
                if problems := launch.launch_models(home, owner, worker, key):
                    raise AirdataError(_describe(problems))
        except AirdataError as error:
            if owner == own:
                raise
            progress.say(f"Not all of {owner} could be brought up to date, and the rest stays as it was: {error}")
    return bool(tried)


def _build_mine(home: Home, *, afresh: bool) -> bool:
    project = user_project(home, registry.NAMES)
    plan = published_plan(home, registry.every(), project)
    for line in waiting_lines(project, plan, project.graph.models if project.graph else ()):
        progress.say(line)
    if plan.has_work or (afresh and plan.stamps):
        with _naming_a_full_disk(home):
            _import_launch().launch_mine(home, afresh=afresh)
        return True
    faults = faults_of(project, plan, {})
    record_faults(home.lake, "", faults)
    if faults:
        raise AirdataError("\n".join(faults))
    return False


def update_mine(home: Home, *, afresh: bool = False) -> bool:
    """Build those of the user's models that are out of date. Returns whether there was any."""
    if not has_models(home):
        return False
    try:
        return _build_mine(home, afresh=afresh)
    except AirdataError as error:
        summary = "airdata's own tables are published, but not all of your models."
        raise AirdataError(f"{summary} Repair this, then run `airdata build`:\n{error}") from None


def upgrade(home: Home) -> None:
    """Bring all tables up to date for a command that only reads, and so goes on if the user's models fail."""
    update_models(home)
    try:
        update_mine(home)
    except AirdataError as error:
        progress.say(str(error))


def build(home: Home, *, afresh: bool) -> None:
    """Bring the user's models up to date, after whatever of the platform's they read."""
    if not has_models(home):
        raise AirdataError(f"There are no models of your own. Put them in {home.path / 'models'}.")
    try:
        with home.warehouse.reader():
            pass
    except NothingLoaded as error:
        raise AirdataError(f"{error} Load what your models read, and they are built after it.") from None
    update_models(home)
    if not _build_mine(home, afresh=afresh):
        progress.say("Nothing to build: no model's SQL or inputs have changed.")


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
            f"Published {files:,} files. Rows: {read:,} read, {kept:,} kept, {duplicate:,} duplicate, "
            f"{rejected:,} rejected. Unreadable values: {nulled:,}."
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
    problems = _run(home, source, todo, load.requests)
    failed = {problem.partition for problem in problems}
    errors = [_describe(problems)] if problems else []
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


def withdraw(home: Home, source: Source, what: Sequence[str]) -> None:
    named = source.named(home, what)
    saved = registry.loader(source.name).before_withdrawal(home, list(named))
    if named and has_models(home):
        note_withdrawal(home.lake, source.name)
    for partition in named:
        home.create()
        raw = RawPartition(home.lake, source.name, partition)
        with raw.lock(), lock_staged(home.lake, source.name, partition):
            # Read again under the locks, since a load may have been adding to these subjects.
            subjects = {delivery.subject for delivery in named[partition]}
            for delivery in raw.deliveries():
                if delivery in named[partition] or (delivery.state == "active" and delivery.subject in subjects):
                    raw.set_aside(delivery, "withdrawn")
    # An earlier withdrawal may have been cut off before it was published.
    with_withdrawals = [
        partition
        for partition in raw_partitions(home.lake, source.name)
        if any(each.state == "withdrawn" for each in RawPartition(home.lake, source.name, partition).deliveries())
    ]
    # The named ones run even if readers never saw them, since an unfinished load may be about to publish them.
    todo = sorted({*named, *state.pending(home.lake, home.warehouse, source, [*with_withdrawals, *saved])})
    if not todo:
        raise AirdataError(f"Nothing held is named {' '.join(what)}. `airdata status` lists what is.")
    if problems := _run(home, source, todo):
        raise AirdataError(_describe(problems))
    progress.say(f"Withdrew {' '.join(what)}. Its raw files are kept; load it again to bring it back.")
    update_mine(home)


def _landed_partitions(home: Home) -> tuple[dict[str, list[str]], list[str]]:
    """By source, the partitions in the warehouse; and the names of those that have rows which raw lacks."""
    warehouse, landed, lost = home.warehouse, {}, []
    with warehouse.lock():
        with suppress(AirdataError), warehouse.reader():
            # The published file can be read, so nothing in a private build is needed, whatever state that is in.
            warehouse.discard_unpublished()
        with warehouse.writer() as session:
            if session.name(PARTITIONS) not in session.relations():
                return {}, []
            for name in registry.NAMES:
                landed[name] = sorted(state.landed_hashes(session, name))
                lost += [
                    f"{name} {key}" for key in landed[name] if state.only_in_warehouse(home.lake, session, name, key)
                ]
            lost += unaccounted_tables(home.lake, session)
    return landed, lost


def _restore_frames(home: Home) -> None:
    """Make the tables of the user's Dagster assets again from the lake."""
    from airdata_platform.pipeline.mine.frames import restore_frames

    with home.warehouse.reader() as session:
        has_tables = any(name.startswith(f"{session.prefix}{MINE}.") for name in session.relations())
    if has_tables or stored_frames(home.lake):
        restore_frames(home, registry.every())


def rebuild(home: Home, confirm: Callable[[str], bool]) -> None:
    """Make the warehouse what a new home would build from raw. `confirm` is asked before any data is given up."""
    adopt_home_lake(home)
    delivered = {name: raw_partitions(home.lake, name) for name in registry.NAMES}
    if not any(delivered.values()):
        raise AirdataError(f"There are no raw files in {home.lake.address('raw')}.")
    home.create()
    landed, lost = _landed_partitions(home)
    if lost:
        names = ", ".join(lost[:20]) + (f" and {len(lost) - 20:,} more" if lost[20:] else "")
        question = f"The warehouse has rows whose files are not in {home.lake.address('raw')}: {names}."
        if not confirm(f"{question} A rebuild drops them for good."):
            raise AirdataError(f"{question} Restore those files, or add --yes to drop the rows. Nothing was changed.")
    errors, count = [], 0
    for source in registry.every():
        partitions = sorted({*delivered[source.name], *landed.get(source.name, ())})
        count += len(delivered[source.name])
        try:
            if partitions and (problems := _run(home, source, partitions, rebuild=True)):
                errors.append(_describe(problems))
        except AirdataError as error:
            errors.append(str(error))
    if errors:
        raise AirdataError("\n".join(errors))
    update_models(home)
    progress.say(f"Rebuilt {count:,} partitions in {home.warehouse.location}.")
    _restore_frames(home)
    update_mine(home, afresh=True)
