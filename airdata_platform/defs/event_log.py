"""A quicker form of Dagster's SQLite event log, for commands.

It builds on a private class. `test_private_dagster.py` fails if that class changes under it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy
from dagster._core.storage.event_log import SqliteEventLogStorage

NO_OUTPUT_CAPTURE = {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"}
"""Config that leaves a command's output to its terminal. Capturing it would start four more processes."""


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
