"""Start and end the dbt worker. `relay.py` says how dagster-dbt reaches it."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from airdata_platform.errors import AirdataError
from airdata_platform.pipeline.dbt.manifest import PACKED_MANIFEST, dbt_environment, parsed_project
from airdata_platform.pipeline.dbt.relay import OUTPUT, RUNNING
from airdata_platform.warehouse.base import Warehouse

# Collecting garbage would take a third of the time that importing dbt needs.
_START = "import gc, runpy; gc.disable(); runpy.run_module('airdata_platform.pipeline.dbt.worker', run_name='__main__')"


def relay_executable() -> str:
    folders = [sysconfig.get_path("scripts"), str(Path(sys.argv[0]).parent), os.environ.get("PATH", "")]
    if not (path := shutil.which("airdata-dbt", path=os.pathsep.join(folders))):
        raise AirdataError("The program airdata-dbt is missing. Install airdata again: in a clone, run `make setup`.")
    return path


@contextmanager
def _running_worker(warehouse: Warehouse, parsed: Path) -> Iterator[Path]:
    manifest = parsed / PACKED_MANIFEST
    with tempfile.TemporaryDirectory(prefix="airdata-dbt-") as name:
        folder = Path(name)
        (folder / RUNNING).touch()
        with (folder / OUTPUT).open("wb") as output:
            process = subprocess.Popen(
                [sys.executable, "-P", "-u", "-c", _START, str(manifest), name],
                env=dbt_environment(warehouse, parsed),
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
            )
        watcher = threading.Thread(target=lambda: (folder / RUNNING).rename(folder / f"exit.{process.wait()}"))
        watcher.daemon = True
        watcher.start()
        with process:
            try:
                yield folder
            finally:
                process.kill()
                watcher.join()


class DbtWorker:
    """One dbt process at a time, which serves one command."""

    def __init__(self, warehouse: Warehouse, parsed: Path | None = None) -> None:
        """`parsed` is the folder of a parsed project other than the platform's."""
        self._warehouse, self._parsed = warehouse, parsed
        self._stack = ExitStack()
        self._folder: Path | None = None

    def start(self) -> Path:
        """Start the process unless it is waiting already. Returns the folder to give dbt as its target path."""
        if self._folder is None:
            parsed = self._parsed or parsed_project(self._warehouse)
            self._folder = self._stack.enter_context(_running_worker(self._warehouse, parsed))
        return self._folder

    def close(self) -> None:
        """End the process, whatever it is doing."""
        self._folder = None
        self._stack.close()
