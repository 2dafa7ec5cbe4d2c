"""`airdata status`."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from airdata_platform.home import Home
from airdata_platform.lake.problems import Problem, read_problems
from airdata_platform.lake.raw import Delivery, RawPartition, last_of_each_subject, raw_partitions, stray_manifests
from airdata_platform.pipeline import state
from airdata_platform.pipeline.dbt.project import SHARED
from airdata_platform.sources import registry
from airdata_platform.sources.inbox import InboxFolder
from airdata_platform.sources.interface import Source
from airdata_platform.tables.ledger import LOADS
from airdata_platform.warehouse.base import NothingLoaded, QueryError, Session

_FAILURES_SHOWN_FOR_SECONDS = 45 * 24 * 60 * 60


def _size(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.1f} MB"


def _loaded_lines(home: Home, source: Source, session: Session | None) -> Iterator[str]:
    if session is None or not state.landed_hashes(session, source.name):
        yield "nothing loaded"
        yield from source.coverage(home, None)
        return
    try:
        yield from source.coverage(home, session)
    except QueryError as error:
        # On a server, a source's first partitions are there before its models are.
        yield f"its models cannot be read: {str(error).splitlines()[0]}"
    [totals] = session.rows(
        "select count(*), sum(rows_kept), sum(rows_duplicate), sum(rows_rejected), sum(values_nulled) "
        f"from {session.name(LOADS)} where source = :source",
        {"source": source.name},
    )
    files, kept, duplicate, rejected, nulled = (int(total or 0) for total in totals)
    rows = f"{kept:,} rows kept, {duplicate:,} duplicate, {rejected:,} rejected"
    yield f"{files:,} files: {rows}; {nulled:,} unreadable values"


def _is_settled(refused: Delivery, accepted: Sequence[Delivery], inbox: Path) -> bool:
    """Whether a refusal is history: its files have been accepted or corrected, or taken out of the inbox."""
    hashes = {file.sha256 for delivery in accepted for file in delivery.files}
    later = [delivery for delivery in accepted if delivery.received_at >= refused.received_at]
    corrected = {file.address for delivery in later for file in delivery.files}
    if all(file.sha256 in hashes or file.address in corrected for file in refused.files):
        return True
    paths = [Path(file.address) for file in refused.files]
    return any(path.is_relative_to(inbox) and not path.exists() for path in paths)


def _set_aside_lines(home: Home, source: Source, partitions: Sequence[str]) -> dict[str, bool]:
    """A line for each delivery that is out of the warehouse with no later one in its place, and if it is settled."""
    delivered = {partition: RawPartition(home.lake, source.name, partition).deliveries() for partition in partitions}
    accepted = [delivery for deliveries in delivered.values() for delivery in deliveries if delivery.state == "active"]
    inbox = InboxFolder(home.path, source.name).path
    lines = {}
    for partition, deliveries in delivered.items():
        for last in last_of_each_subject(deliveries):
            if last.state != "active":
                name = " ".join([*partition.split("|")[:-1], last.subject])
                line = ": ".join(filter(None, (last.state, name, last.reason)))
                lines[line] = last.state == "refused" and _is_settled(last, accepted, inbox)
    return lines


def _failure_line(problem: Problem) -> str:
    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(problem.at))
    # Homes of format 1 name a problem of the inbox by a hash.
    what = "the inbox" if problem.partition.startswith("inbox|") else problem.partition
    return f"failed at {when}: {what}: {problem.message}"


def _source_lines(home: Home, source: Source, session: Session | None, steps: list[str]) -> list[str]:
    """What is loaded and what went wrong. Adds to `steps` what the user should do about it."""
    partitions = raw_partitions(home.lake, source.name)
    lines = list(_loaded_lines(home, source, session))
    set_aside = _set_aside_lines(home, source, partitions)
    lines += [line for line, is_settled in set_aside.items() if not is_settled]
    lines += InboxFolder(home.path, source.name).complaint_lines()
    lines += [f"ignored, since it is no manifest: {key}" for key in stray_manifests(home.lake, source.name)]
    for problem in read_problems(home.lake, source.name):
        is_recent = time.time() - problem.at < _FAILURES_SHOWN_FOR_SECONDS
        if is_recent and not any(problem.message in line for line in (*lines, *set_aside)):
            lines.append(_failure_line(problem))
            steps.append(
                f"see to what failed above, then run `airdata load {source.name}` for it again, or withdraw it"
            )
    if waiting := state.pending(home.lake, home.warehouse, source, partitions):
        lines.append(f"fetched but not published: {', '.join(waiting[:10])}{', …' if waiting[10:] else ''}")
        steps.append("repeat the load that was cut off, or `airdata rebuild`")
    if session and (lost := sorted(set(state.landed_hashes(session, source.name)).difference(partitions))):
        lines.append(f"in the warehouse but not in raw: {', '.join(lost[:10])}{', …' if lost[10:] else ''}")
        steps.append("restore the raw files that are missing, or give their rows up with `airdata rebuild`")
    return lines


def _check_lines(home: Home, results: Sequence[state.CheckResult]) -> Iterator[str]:
    yield from (_failure_line(problem) for problem in read_problems(home.lake, SHARED))
    for result in results:
        if result.status != "pass":
            yield f"{result.status}: {result.name} ({result.rows:,} rows). {result.description}".strip()
    yield f"{sum(result.status == 'pass' for result in results)} dbt tests passed"


def _disk_line(home: Home) -> str:
    sizes = {name: sum(home.lake.sizes(name).values()) for name in ("raw", "staged")}
    files = [*home.path.glob("*.duckdb"), *home.path.glob("build/*.duckdb")]
    sizes["warehouse"] = sum(path.stat().st_size for path in files)
    return "Disk: " + ", ".join(f"{name} {_size(size)}" for name, size in sizes.items() if size or name == "raw")


def status_lines(home: Home) -> Iterator[str]:
    yield f"Home: {home.path}{' (generated demo data)' if home.is_demo else ''}"
    yield f"Warehouse: {home.warehouse.location}"
    steps: list[str] = []
    with ExitStack() as stack:
        try:
            session = stack.enter_context(home.warehouse.reader())
        except NothingLoaded:
            session = None
        for source in registry.every():
            yield f"\n{source.title}"
            yield from (f"  {line}" for line in _source_lines(home, source, session, steps))
        results = state.check_results(session) if session else []
        if session and state.outdated(home, session, registry.every()):
            steps.append("the models or their settings have changed: repeat any load, or `airdata rebuild`")
    yield "\nChecks"
    yield from (f"  {line}" for line in _check_lines(home, results))
    yield f"\n{_disk_line(home)}"
    fallback = "`airdata query` lists the named queries" if results else "`airdata load airbnb CITY`, or `airdata demo`"
    yield from (f"Next: {step}" for step in dict.fromkeys(steps or [fallback]))
