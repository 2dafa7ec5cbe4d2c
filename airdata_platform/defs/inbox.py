"""A sensor that loads files dropped into a source's inbox, once they are fully written. It leaves them there."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import dagster as dg

from airdata_platform.defs.keys import inbox_check_key, job_name
from airdata_platform.defs.metadata import inbox_check_result
from airdata_platform.defs.partitions import add_partitions
from airdata_platform.defs.run_config import Batch, run_config
from airdata_platform.errors import AirdataError, explain
from airdata_platform.home import Home
from airdata_platform.sources.automation import Inbox
from airdata_platform.sources.inbox import Complaint, InboxFolder
from airdata_platform.sources.interface import Loader, Request

INBOX_TAG, TRY_TAG = "airdata/inbox", "airdata/try"
_TRIES = 3
# The cursor holds each unit's signature, and under these names what the sensor has already acted on.
_FAILED_RUNS, _RESUMED, _COMPLAINTS = "/failed runs", "/resumed", "/complaints"


def _run_requests(source: Loader, requests: Sequence[Request]) -> list[dg.RunRequest]:
    by_partition = defaultdict(list)
    for request in requests:
        by_partition[request.partition].append(request)
    return [
        dg.RunRequest(
            partition_key=partition if source.partitioning else None,
            run_config=run_config(Batch(partitions=[partition]), source, own),
            tags={INBOX_TAG: source.name},
        )
        for partition, own in by_partition.items()
    ]


def _new_files(home: Home, source: Loader, inbox: Inbox, cursor: dict[str, Any]) -> list[Request]:
    """Requests for the units that have changed since the cursor saw them. Saves a complaint about any other file."""
    folder = InboxFolder(home.path, source.name)
    units, misplaced = defaultdict(list), []
    for path in folder.files():
        if unit := inbox.unit_of(path):
            units[unit].append(path)
        else:
            misplaced.append(path)

    requests: list[Request] = []
    complaints = folder.complaints()
    for path in misplaced:
        if signature := folder.signature([path], home.settings.inbox_settle_seconds):
            complaints[path.as_posix()] = Complaint(f"It is not loaded. {inbox.layout}", [str(path)], signature)
    for unit, files in units.items():
        signature = folder.signature(files, home.settings.inbox_settle_seconds)
        # A unit that was turned away is tried at every tick, since a setting may have been the cause.
        if signature is None or (signature == cursor.get(unit) and unit not in complaints):
            continue
        cursor[unit] = signature
        complaints.pop(unit, None)
        try:
            requests += inbox.requests_for(home, folder.path, unit)
        except (AirdataError, OSError) as error:
            complaints[unit] = Complaint(explain(error, in_ui=True), list(map(str, files)), signature)
    folder.save_complaints(complaints)
    return requests


def _was_cut_off(instance: dg.DagsterInstance, run: dg.DagsterRun) -> bool:
    """Whether a failed run was killed or interrupted, and met no fault of its own."""
    for entry in instance.all_logs(run.run_id, of_type=dg.DagsterEventType.STEP_FAILURE):
        error = entry.get_dagster_event().step_failure_data.error
        if error and "Interrupt" not in error.to_string().strip().partition("\n")[0]:
            return False
    return True


def _retries(instance: dg.DagsterInstance, source: Loader, cursor: dict[str, Any]) -> list[dg.RunRequest]:
    """A request for each inbox run that has been cut off since the last tick."""
    failed = dg.RunsFilter(statuses=[dg.DagsterRunStatus.FAILURE], tags={INBOX_TAG: source.name})
    runs, seen = instance.get_runs(failed, limit=100), cursor.get(_FAILED_RUNS, [])
    cursor[_FAILED_RUNS] = [run.run_id for run in runs]
    requests = []
    for run in runs:
        tries = int(run.tags.get(TRY_TAG, 1))
        if run.run_id not in seen and tries < _TRIES and _was_cut_off(instance, run):
            tags = {INBOX_TAG: source.name, TRY_TAG: str(tries + 1)}
            key = run.tags.get("dagster/partition")
            requests.append(dg.RunRequest(partition_key=key, run_config=run.run_config, tags=tags))
    return requests


def _resumed(home: Home, source: Loader, cursor: dict[str, Any]) -> list[Request]:
    """Requests for deliveries whose question has been answered, each at its first tick alone."""
    waiting, seen = source.resumable(home), cursor.get(_RESUMED, [])
    cursor[_RESUMED] = [request.partition for request in waiting]
    return [request for request in waiting if request.partition not in seen]


def inbox_sensor(home: Home, source: Loader, inbox: Inbox) -> dg.SensorDefinition:
    @dg.sensor(
        name=f"{source.name}_inbox",
        job_name=job_name(source),
        description=f"Loads what is dropped into inbox/{source.name} in the home. Contacts nobody.",
        default_status=dg.DefaultSensorStatus.STOPPED if home.is_demo else dg.DefaultSensorStatus.RUNNING,
        minimum_interval_seconds=30,
    )
    def watch(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        # Opened again, so that a changed setting counts at once.
        current, cursor = Home(home.path), json.loads(context.cursor or "{}")
        requests = [*_resumed(current, source, cursor), *_new_files(current, source, inbox, cursor)]
        add_partitions(context.instance, source.partitioning, [request.partition for request in requests])
        runs = [*_retries(context.instance, source, cursor), *_run_requests(source, requests)]

        complaints, events = InboxFolder(home.path, source.name).complaint_lines(), []
        if complaints != cursor.get(_COMPLAINTS, []):
            cursor[_COMPLAINTS] = complaints
            result = inbox_check_result(inbox_check_key(source), complaints)
            context.log.warning(result.description)
            events.append(
                dg.AssetCheckEvaluation(
                    inbox_check_key(source).asset_key,
                    inbox_check_key(source).name,
                    result.passed,
                    result.metadata,
                    severity=result.severity,
                    description=result.description,
                )
            )
        skip_reason = " ".join(complaints) if complaints and not runs else None
        return dg.SensorResult(runs, skip_reason, json.dumps(cursor), asset_events=events)

    return watch
