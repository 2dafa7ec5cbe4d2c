"""A program that imports dbt, waits for one command from `relay.py`, and runs it: runner.py MANIFEST FOLDER"""

import json
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from mashumaro.config import BaseConfig

from airdata_platform.garbage import collect_seldom, making_what_stays
from airdata_platform.pipeline.dbt.relay import DEADLINE, ORDER, PAST_DEADLINE, POLL_SECONDS

# Or importing dbt would generate the code to serialise many classes that a build never uses.
BaseConfig.lazy_compilation = True
with making_what_stays():
    from dbt.cli.main import dbtRunner

    from airdata_platform.pipeline.dbt import preloading, shortcuts


def _end_with_parent(folder: Path) -> None:
    """Exit when standard input closes. A dbt that outlived a killed load would keep the next one from the warehouse."""
    os.read(0, 1)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _end_at_deadline(deadline: Path) -> Callable[[object], None]:
    """Exit once the deadline has passed. Returns the same check as a callback for dbt's events.

    The thread ends a dbt that waits for a statement. The callback runs before each statement is sent, so a machine
    that wakes from sleep sends none.
    """

    def check(_event: object = None) -> None:
        if time.time() > deadline.stat().st_mtime:
            os._exit(PAST_DEADLINE)

    def watch() -> None:
        while True:
            check()
            time.sleep(0.1)

    threading.Thread(target=watch, daemon=True).start()
    return check


def main(manifest_path: Path, folder: Path) -> None:
    threading.Thread(target=_end_with_parent, args=[folder], daemon=True).start()
    shortcuts.keep_compiled_templates(manifest_path.with_name("templates"))
    shortcuts.parse_only_the_opening()
    shortcuts.pass_over_other_names()
    shortcuts.name_no_source_of_flags()
    # dbt's locks outlive `os._exit`. Python's helper process then removes them, and would warn of that in the output.
    os.environ["PYTHONWARNINGS"] = "ignore:resource_tracker"
    with making_what_stays():
        manifest = preloading.preload(manifest_path)
        import_module(f"dbt.adapters.{os.environ['AIRDATA_DBT_TARGET']}").Plugin.credentials.json_schema()
    collect_seldom()
    while not (folder / ORDER).exists():
        time.sleep(POLL_SECONDS)
    order = json.loads((folder / ORDER).read_bytes())
    os.environ |= order["variables"]
    callbacks: list[Callable[[Any], None]] = []
    if (folder / DEADLINE).exists():
        callbacks.append(_end_at_deadline(folder / DEADLINE))
    else:
        shortcuts.drop_debug_events()  # The callback needs them.
    result = dbtRunner(manifest, callbacks).invoke(order["arguments"])
    sys.stdout.flush()
    os._exit(0 if result.success else 1)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
