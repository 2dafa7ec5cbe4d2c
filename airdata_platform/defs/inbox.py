"""A sensor that starts a run when a source's inbox has something that is not published."""

import time
from typing import NamedTuple

import dagster as dg

from airdata_platform.defs.automations import batch_request
from airdata_platform.defs.keys import inbox_check_key, job_name
from airdata_platform.defs.metadata import inbox_check_result
from airdata_platform.defs.watch import UNFINISHED
from airdata_platform.home import Home
from airdata_platform.intake.inbox import InboxFolder, InboxState
from airdata_platform.intake.search import Search
from airdata_platform.lake.raw import hash_of
from airdata_platform.pipeline.state import pending
from airdata_platform.sources.interface import Source

WORK_TAG = "airdata/inbox"
"""On an inbox's run: a hash of the work that it was started for."""
_TRIES = 3
_SECONDS_BETWEEN_TICKS = 9
"""In effect ten, since Dagster's daemon comes round every five seconds."""
_SECONDS_BETWEEN_LOOKS = 30
_SECONDS_TO_LIST_PARTITIONS = 30
"""Dagster gives up on a tick after a minute. What is left unread waits for the next run."""
_SECONDS_TO_FIND_WORK = 5
"""For a source without Dagster's partitions, whose run takes all that waits, whether the sensor has read it or not."""


class _LastLook(NamedTuple):
    """The sensor's cursor. It only spares looking, and reporting the same result of the check, at every tick."""

    complaints: str = "none"
    glance: str = ""
    at: str = "0"

    def still_holds(self, glance: str) -> bool:
        return glance == self.glance and 0 <= time.time() - float(self.at) < _SECONDS_BETWEEN_LOOKS


def _resumable(home: Home, source: Source) -> list[str]:
    """The partitions that were waiting for an answer which has now been given."""
    if not (find := source.optional("find", "find_resumable")):
        return []
    with Search(home, only_looking=True, by_hand=False) as search:
        search.run(find)
    return [offer.partition for offer in search.offers]


def _requests(instance: dg.DagsterInstance, home: Home, source: Source, inbox: InboxState) -> list[dg.RunRequest]:
    """One run for all that is to do, unless it has been tried often enough or the user has terminated it."""
    unpublished = pending(home.lake, home.warehouse, source, inbox.taken) if inbox.taken else []
    resumable = _resumable(home, source)
    offered = [partition for _, partitions in inbox.waiting.values() for partition in partitions]
    if not (partitions := sorted({*offered, *unpublished, *resumable})):
        return []
    units = [*(unit for unit, _ in inbox.waiting.values()), *inbox.unread]
    work = f"{hash_of(source.name, [unit.signature for unit in units], unpublished, resumable, inbox.notes):x}"
    tries = instance.get_runs(dg.RunsFilter(tags={WORK_TAG: work}), limit=_TRIES)
    if len(tries) == _TRIES or any(run.status == dg.DagsterRunStatus.CANCELED for run in tries):
        return []
    return batch_request(instance, source, partitions, tags={WORK_TAG: work}, inbox_only=True)


def _check_evaluation(source: Source, inbox: InboxState) -> dg.AssetCheckEvaluation:
    check = inbox_check_key(source)
    result = inbox_check_result(check, inbox)
    return dg.AssetCheckEvaluation(
        check.asset_key,
        check.name,
        result.passed,
        result.metadata,
        severity=result.severity,
        description=result.description,
    )


def inbox_sensor(home: Home, source: Source) -> dg.SensorDefinition:
    @dg.sensor(
        name=f"{source.name}_inbox",
        job_name=job_name(source),
        description=f"Loads what is dropped into inbox/{source.name} in the home. Contacts nobody.",
        default_status=dg.DefaultSensorStatus.STOPPED if home.is_demo else dg.DefaultSensorStatus.RUNNING,
        minimum_interval_seconds=_SECONDS_BETWEEN_TICKS,
    )
    def watch(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        # Opened again, so that a changed setting counts at once.
        current = Home(home.path)
        folder = InboxFolder(current, source)
        last, glance = _LastLook(*(context.cursor or "").split()), folder.glance()
        if last.still_holds(glance):
            return dg.SensorResult(skip_reason="No file has settled since the last look at the inbox.")
        if context.instance.get_runs(dg.RunsFilter(job_name=job_name(source), statuses=UNFINISHED), limit=1):
            return dg.SensorResult(skip_reason=f"Waiting for a run of {job_name(source)} to end.")
        seconds = _SECONDS_TO_LIST_PARTITIONS if source.partitioning else _SECONDS_TO_FIND_WORK
        inbox = folder.look(take_notes=True, seconds=seconds)
        runs = _requests(context.instance, current, source, inbox)
        complaints = " ".join(inbox.complaint_lines)
        result = last.complaints if inbox.unread else f"{hash_of(complaints):x}" if complaints else "none"
        events = [_check_evaluation(source, inbox)] if result != last.complaints else []
        cursor = " ".join(_LastLook(result, glance, str(time.time())))
        return dg.SensorResult(runs, complaints if complaints and not runs else None, cursor, asset_events=events)

    return watch
