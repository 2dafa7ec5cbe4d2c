"""A sensor that loads files dropped into a source's inbox, once they are fully written. It leaves them there."""

import json
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import dagster as dg

from airdata_platform.defs.keys import job_name
from airdata_platform.defs.partitions import add_partitions
from airdata_platform.defs.work import run_request
from airdata_platform.errors import AirdataError, explain
from airdata_platform.home import Home
from airdata_platform.lake.problems import Problem, clear_problem, record_problem
from airdata_platform.lake.raw import hash_of
from airdata_platform.sources.interface import Loader, Request

_UNFINISHED = (".part", ".partial", ".crdownload", ".tmp", ".filepart")


def _signature(files: Sequence[Path], settle_seconds: float) -> int | None:
    """None while a file may still be growing. ctime, since a copy may keep its original's mtime."""
    try:
        states = {str(path): path.stat() for path in files}
    except FileNotFoundError:
        return None
    newest = max(state.st_ctime for state in states.values())
    if time.time() - newest < settle_seconds or any(path.suffix in _UNFINISHED for path in files):
        return None
    return hash_of(sorted((Path(path).name, state.st_size, state.st_mtime_ns) for path, state in states.items()))


def inbox_sensor(home: Home, source: Loader) -> dg.SensorDefinition:
    rules = source.inbox
    assert rules
    inbox = home.path / "inbox" / source.name

    def units() -> Iterable[tuple[str, list[Path]]]:
        found: dict[str, list[Path]] = {}
        for path in sorted(inbox.rglob("[!.~]*")):
            if path.is_file() and (unit := rules.unit_of(path.relative_to(inbox))):
                found.setdefault(unit, []).append(path)
        return found.items()

    @dg.sensor(
        name=f"{source.name}_inbox",
        job_name=job_name(source),
        description=f"Loads what is dropped into inbox/{source.name} in the home. Contacts nobody.",
        default_status=dg.DefaultSensorStatus.STOPPED if home.is_demo else dg.DefaultSensorStatus.RUNNING,
        minimum_interval_seconds=30,
    )
    def watch(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        handled = json.loads(context.cursor or "{}")
        requests: list[Request] = []
        for unit, files in units():
            signature, name = _signature(files, home.settings.inbox_settle_seconds), f"inbox|{hash_of(unit)}"
            if signature in (None, handled.get(unit)):
                continue
            handled[unit] = signature
            try:
                requests += rules.requests_for(home, inbox, unit)
                clear_problem(home.lake, source.name, name)
            except (AirdataError, OSError) as error:
                context.log.warning(explain(error))
                record_problem(home.lake, source.name, Problem(name, "", explain(error), rest_can_land=False))
        add_partitions(context.instance, source.partitioning, [request.partition for request in requests])
        return dg.SensorResult(
            [run_request(request, partitioned=source.partitioning is not None) for request in requests],
            cursor=json.dumps(handled),
        )

    return watch
