"""A program that runs airdata and gets a signal at a named point: kill.py SIGNAL POINT ARGUMENTS..."""

import os
import pkgutil
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

from airdata_platform.cli.main import main
from airdata_platform_tests.warm.programs import warm, warm_dbt

P = "airdata_platform."
# The function, and whether the process dies before or after its first call.
POINTS = {
    "raw file kept": (P + "lake.raw:RawPartition.keep", "after"),
    "delivery recorded": (P + "lake.raw:RawPartition.deliver", "after"),
    "staged but for the manifest": (P + "lake.staged:write_json", "before"),
    "inside the transaction": (P + "warehouse.duckdb:DuckDBSession.copy", "after"),
    "committed": (P + "defs.publishing:run_dbt", "before"),
    "inside dbt": (P + "defs.publishing:run_dbt", "during"),
    "built": (P + "pipeline.build:Build._record_results", "after"),
    "copied but not swapped": (P + "warehouse.duckdb:os.fsync", "publishing"),
    "published": (P + "warehouse.duckdb:DuckDBWarehouse.publish", "after"),
}
# For Ctrl-C alone. To a kill, this is the same as "inside dbt".
BETWEEN_EVENTS = "between dbt's events"
_EVERY_POINT = POINTS | {BETWEEN_EVENTS: (P + "defs.dbt_run:_note_result", "after")}


_NOT_YET_SENT = threading.Semaphore()


def send(name):
    """SIGKILL hits this process alone. SIGINT hits its children too, as Ctrl-C in a terminal does."""
    if _NOT_YET_SENT.acquire(blocking=False):
        os.kill(0 if name == "SIGINT" else os.getpid(), signal.Signals[name])


def die_after_some_models(die):
    log = Path(os.environ["AIRDATA_HOME"], "logs", "dbt.log")
    log.parent.mkdir(exist_ok=True)
    log.touch()
    before = log.read_text().count(" OK ")
    while log.read_text().count(" OK ") < before + 3:
        time.sleep(0.005)
    die()


def arm(target, when, die):
    owner_name, _, name = target.replace(":", ".", 1).rpartition(".")
    owner = pkgutil.resolve_name(owner_name)
    original = getattr(owner, name)

    def fatal(*arguments, **options):
        if when == "before" or (when == "publishing" and sys._getframe(1).f_code.co_name == "_swap_in"):
            die()
        if when == "during":
            threading.Thread(target=die_after_some_models, args=[die], daemon=True).start()
        result = original(*arguments, **options)
        # Also "during", since dbt may end before the thread has seen its models.
        if when in ("after", "during"):
            die()
        return result

    setattr(owner, name, fatal)


def _run(airdata, command):
    root = Path(__file__).parents[2]
    # A session of its own, so that Ctrl-C reaches no process of the tests.
    return subprocess.run(
        command, cwd=root, env=airdata.variables(), capture_output=True, text=True, start_new_session=True
    )


def kill(airdata, point, *arguments):
    """Run a command on the home, in a process that dies at `point`."""
    done = _run(airdata, warm("airdata", __name__, "SIGKILL", point, *arguments))
    assert done.returncode == -signal.SIGKILL, f"{point}: {done.stderr}"


def interrupt(airdata, point, *arguments):
    """Run a command on the home, and press Ctrl-C at `point`."""
    done = _run(airdata, [sys.executable, "-m", __name__, "SIGINT", point, *map(str, arguments)])
    assert done.returncode == 130 and "Traceback" not in done.stderr, f"{point}: {done.stderr}"


if __name__ == "__main__":
    signal_name = sys.argv.pop(1)
    arm(*_EVERY_POINT[sys.argv.pop(1)], partial(send, signal_name))
    if signal_name == "SIGINT":
        assert os.getpgrp() == os.getpid(), "SIGINT would reach other programs"
        # A shell starts background jobs deaf to SIGINT.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        main()
    else:
        with warm_dbt():
            main()
