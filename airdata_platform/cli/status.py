"""`airdata status`."""

import time
from collections.abc import Iterator
from contextlib import ExitStack

from airdata_platform.home import Home
from airdata_platform.lake.problems import read_problems
from airdata_platform.lake.raw import RawPartition, raw_partitions
from airdata_platform.pipeline.build import is_outdated, read_results
from airdata_platform.pipeline.commit import held_hashes
from airdata_platform.pipeline.steps import pending
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Source
from airdata_platform.tables.ledger import LOADS
from airdata_platform.warehouse.base import NothingLoaded, QueryError, Session

_FAILURES_SHOWN_FOR_SECONDS = 45 * 24 * 60 * 60


def _size(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.1f} MB"


def _held(home: Home, source: Source, session: Session) -> Iterator[str]:
    try:
        yield from source.coverage(home, session)
    except QueryError as error:
        # On a server, a source's first partitions are there before its models are.
        yield f"its models cannot be read: {str(error).splitlines()[0]}"
    totals = session.rows(
        "select count(*), sum(rows_kept), sum(rows_duplicate), sum(rows_rejected), sum(values_nulled) "
        f"from {session.name(LOADS)} where source = :source",
        {"source": source.name},
    )[0]
    yield "{:,} files: {:,} rows kept, {:,} duplicate, {:,} rejected; {:,} unreadable values".format(
        *(int(total or 0) for total in totals)
    )


def _set_aside(home: Home, source: Source, partitions: list[str]) -> Iterator[tuple[str, bool]]:
    """Deliveries that are out of the warehouse, unless a later one took their place, and whether each is settled.

    A refusal is settled once the same files have been accepted.
    """
    delivered = {partition: RawPartition(home.lake, source.name, partition).deliveries() for partition in partitions}
    active = (delivery for deliveries in delivered.values() for delivery in deliveries if delivery.state == "active")
    accepted = {file.sha256 for delivery in active for file in delivery.files}
    for partition, deliveries in delivered.items():
        for last in {delivery.subject: delivery for delivery in deliveries}.values():
            if last.state != "active":
                name = " ".join([*partition.split("|")[:-1], last.subject])
                settled = last.state == "refused" and accepted >= {file.sha256 for file in last.files}
                yield ": ".join(filter(None, (last.state, name, last.reason))), settled


def status_lines(home: Home) -> Iterator[str]:
    yield f"Home: {home.path}{' (generated demo data)' if home.is_demo else ''}"
    yield f"Warehouse: {home.warehouse.location}"
    steps = []
    with ExitStack() as stack:
        try:
            session = stack.enter_context(home.warehouse.reader())
        except NothingLoaded:
            session = None
        for source in registry.every():
            partitions = raw_partitions(home.lake, source.name)
            loaded = session is not None and held_hashes(session, source.name)
            lines = (
                list(_held(home, source, session))
                if session and loaded
                else ["nothing loaded", *source.coverage(home, None)]
            )
            set_aside = dict(_set_aside(home, source, partitions))
            lines += (line for line, settled in set_aside.items() if not settled)
            for problem in read_problems(home.lake, source.name):
                recent = time.time() - problem.at < _FAILURES_SHOWN_FOR_SECONDS
                if recent and not any(problem.message in line for line in (*lines, *set_aside)):
                    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(problem.at))
                    lines.append(f"failed at {when}: {problem.partition}: {problem.message}")
                    steps.append(f"see to what failed above, then run `airdata load {source.name}` for it again")
            if waiting := pending(home, source, partitions):
                lines.append(f"fetched but not published: {', '.join(waiting[:10])}{', …' if waiting[10:] else ''}")
                steps.append("repeat the load that was cut off, or `airdata rebuild`")
            yield f"\n{source.title}"
            yield from (f"  {line}" for line in lines)
        results = read_results(session) if session else {}
    yield "\nChecks"
    unwell = {node: result for node, result in results.items() if result[0] in ("warn", "fail", "error")}
    yield from (f"  {status}: {node.split('.')[2]} ({rows or 0:,} rows)" for node, (status, rows) in unwell.items())
    yield f"  {sum(status == 'pass' for status, _ in results.values())} dbt tests passed"
    sizes = {name: sum(home.lake.sizes(name).values()) for name in ("raw", "staged")}
    files = [path for pattern in ("*.duckdb", "build/*.duckdb") for path in home.path.glob(pattern)]
    sizes["warehouse"] = sum(path.stat().st_size for path in files)
    yield "\nDisk: " + ", ".join(f"{name} {_size(size)}" for name, size in sizes.items() if size or name == "raw")
    if is_outdated(home):
        steps.append("the models or their settings have changed: repeat any load, or `airdata rebuild`")
    fallback = "`airdata query` lists the named queries" if results else "`airdata load airbnb CITY`, or `airdata demo`"
    yield from (f"Next: {step}" for step in dict.fromkeys(steps or [fallback]))
