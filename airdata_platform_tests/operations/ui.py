"""`airdata ui` as a process, and its GraphQL API."""

import os
import signal
import subprocess
from contextlib import contextmanager, suppress

import requests

from airdata_platform_tests.loopback import free_port
from airdata_platform_tests.waits import DEADLINE_SECONDS, wait_for


def graphql(url, query, **variables):
    request = {"query": query, "variables": variables}
    answer = requests.post(f"{url}/graphql", json=request, timeout=DEADLINE_SECONDS).json()
    assert "errors" not in answer, answer
    return answer["data"]


@contextmanager
def running_ui(airdata):
    port, log = free_port(), airdata.path.parent / "ui.log"
    url = f"http://127.0.0.1:{port}"
    with log.open("w") as output:
        process = airdata.start("ui", "--port", port, stdout=output, stderr=output, start_new_session=True)

    def shows_assets():
        assert process.poll() is None, log.read_text()
        with suppress(requests.ConnectionError):
            return graphql(url, "{ assetNodes { id } }")["assetNodes"]

    try:
        wait_for(shows_assets, "the UI")
        yield url
    finally:
        process.send_signal(signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            process.wait(30)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


_LAUNCH = """mutation($params: LaunchBackfillParams!) {
    launchPartitionBackfill(backfillParams: $params) {
        ... on LaunchBackfillSuccess { backfillId }
        ... on PythonError { message }
    }
}"""
_REPOSITORY = {"repositoryName": "__repository__", "repositoryLocationName": "airdata"}
_ASSETS = "query($job: PipelineSelector!) { assetNodes(pipeline: $job) { assetKey { path } } }"


def launch_backfill(url, source, partitions, *, from_job_page=False):
    """Ask for what the page of the source's assets, or of its job, would. Returns the backfill's id."""
    job = f"load_{source}"
    if from_job_page:
        target = {"selector": {"partitionSetName": f"{job}_partition_set", "repositorySelector": _REPOSITORY}}
    else:
        nodes = graphql(url, _ASSETS, job=_REPOSITORY | {"pipelineName": job})["assetNodes"]
        target = {"assetSelection": [node["assetKey"] for node in nodes]}
    launched = graphql(url, _LAUNCH, params=target | {"partitionNames": list(partitions)})["launchPartitionBackfill"]
    assert "backfillId" in launched, launched
    return launched["backfillId"]


_LAUNCH_RUN = """mutation($params: ExecutionParams!) {
    launchRun(executionParams: $params) {
        ... on LaunchRunSuccess { run { runId } }
        ... on RunConfigValidationInvalid { errors { message } }
        ... on PythonError { message }
    }
}"""


def launch_run(url, job, *, config=None, partition=None, asset=None):
    """Ask for what a job's launchpad would, or an asset's Materialize button. Returns the run's id."""
    selector = _REPOSITORY | {"jobName": job, "assetSelection": [{"path": [asset]}] if asset else None}
    tags = [{"key": "dagster/partition", "value": partition}] if partition else []
    params = {"selector": selector, "runConfigData": config or {}, "executionMetadata": {"tags": tags}}
    launched = graphql(url, _LAUNCH_RUN, params=params)["launchRun"]
    assert "run" in launched, launched
    return launched["run"]["runId"]


def stop_sensor(url, name):
    state = "query($sensor: SensorSelector!) { sensorOrError(sensorSelector: $sensor) { ... on Sensor { id } } }"
    sensor = graphql(url, state, sensor=_REPOSITORY | {"sensorName": name})["sensorOrError"]["id"]
    stopped = graphql(url, "mutation($id: String!) { stopSensor(id: $id) { __typename } }", id=sensor)
    assert stopped["stopSensor"]["__typename"] == "StopSensorMutationResult", stopped
