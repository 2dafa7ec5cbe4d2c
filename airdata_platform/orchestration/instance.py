"""The Dagster instance that the CLI writes to and the UI shows."""

import os
from pathlib import Path

import dagster as dg
import yaml
from filelock import FileLock

from airdata_platform.home import Home

_NOTICE = "# Written by airdata at each start. To configure Dagster yourself, set dagster_home.\n"


def dagster_home(home: Home) -> Path:
    if home.settings.dagster_home:
        return home.path / home.settings.dagster_home.expanduser()
    folder = home.path / "dagster"
    folder.mkdir(parents=True, exist_ok=True)
    config = {
        "telemetry": {"enabled": False},
        "concurrency": {"runs": {"max_concurrent_runs": home.settings.max_runs}},
    }
    draft = folder / f".dagster.{os.getpid()}"
    draft.write_text(_NOTICE + yaml.safe_dump(config))
    draft.replace(folder / "dagster.yaml")
    return folder


def open_instance(home: Home) -> dg.DagsterInstance:
    folder = dagster_home(home)
    # Two first commands at once would both create the tables.
    with FileLock(folder / "open.lock"):
        return dg.DagsterInstance.from_config(str(folder))
