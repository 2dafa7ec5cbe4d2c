"""`airdata ui` as a process, and its GraphQL API."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import requests


def wait_for(condition, what, seconds=180):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            if found := condition():
                return found
        time.sleep(1)
    raise AssertionError(f"Gave up waiting for {what}.")


def graphql(url, query, **variables):
    answer = requests.post(f"{url}/graphql", json={"query": query, "variables": variables}, timeout=120).json()
    assert "errors" not in answer, answer
    return answer["data"]


@contextmanager
def running_ui(airdata):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    with (airdata.path.parent / "ui.log").open("w") as log:
        process = airdata.start("ui", "--port", port, stdout=log, stderr=log, start_new_session=True)
    try:
        wait_for(lambda: graphql(url, "{ assetNodes { id } }")["assetNodes"], "the UI")
        yield url
    finally:
        process.send_signal(signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            process.wait(30)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
