"""The Dagster instance that the CLI writes to and the UI shows."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dagster as dg
import sqlalchemy
import yaml
from dagster._core.instance.ref import InstanceRef
from dagster._core.storage.event_log import SqliteEventLogStorage
from filelock import FileLock

from airdata_platform.home import Home

_NOTICE = "# Written by airdata at each start. To configure Dagster yourself, set dagster_home.\n"
# A command's output belongs to its terminal. Capturing it starts four more processes.
_NO_CAPTURE = {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"}


class OpenEventLog(SqliteEventLogStorage):
    """Dagster's own event log, in the same files, with its connections kept open.

    Dagster makes an engine for each event, and so compiles each statement and checkpoints the file every time. A
    batch of partitions spends longer on that than on its data.
    """

    def __init__(self, base_dir: str, inst_data: Any = None) -> None:
        self._engines: dict[str, sqlalchemy.Engine] = {}
        super().__init__(base_dir, inst_data)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "OpenEventLog":
        return cls(inst_data=inst_data, **config_value)

    @contextmanager
    def _connect(self, shard: str) -> Iterator[sqlalchemy.Connection]:
        with self._db_lock:
            if shard not in self._engines:
                engine = sqlalchemy.create_engine(self.conn_string_for_shard(shard), connect_args={"timeout": 60})
                # With a write-ahead log, this can lose the last events in a power cut but cannot damage the file.
                sqlalchemy.event.listen(
                    engine, "connect", lambda sqlite, _: sqlite.execute("pragma synchronous = normal")
                )
                self._initdb(engine)
                self._engines[shard] = engine
            with self._engines[shard].begin() as connection:
                yield connection

    def dispose(self) -> None:
        for engine in self._engines.values():
            engine.dispose()
        super().dispose()


def dagster_home(home: Home) -> Path:
    if home.settings.dagster_home:
        return home.path / home.settings.dagster_home.expanduser()
    folder = home.path / "dagster"
    folder.mkdir(parents=True, exist_ok=True)
    config = {
        "telemetry": {"enabled": False},
        "nux": {"enabled": False},
        "freshness": {"enabled": True},
        "run_monitoring": {"enabled": True, "poll_interval_seconds": 30},
        "retention": {"sensor": {"purge_after_days": {"skipped": 2}}},
        "concurrency": {"runs": {"max_concurrent_runs": home.settings.max_runs}},
    }
    draft = folder / f".dagster.{os.getpid()}"
    draft.write_text(_NOTICE + yaml.safe_dump(config))
    draft.replace(folder / "dagster.yaml")
    return folder


def open_instance(home: Home) -> dg.DagsterInstance:
    folder = dagster_home(home)
    storage = {"module": __name__, "class": "OpenEventLog", "config": {"base_dir": str(folder / "history" / "runs")}}
    overrides = {} if home.settings.dagster_home else {"event_log_storage": storage, "compute_logs": _NO_CAPTURE}
    # Two first commands at once would both create the tables.
    with FileLock(folder / "open.lock"):
        return dg.DagsterInstance.from_ref(InstanceRef.from_dir(str(folder), overrides=overrides))
