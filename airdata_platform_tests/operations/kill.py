"""A program that runs airdata and dies by SIGKILL at a named point: kill.py POINT ARGUMENTS..."""

import os
import pkgutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

from airdata_platform.cli.main import main

P = "airdata_platform."
# The function, and whether the process dies before or after its first call.
POINTS = {
    "raw file kept": (P + "lake.raw:RawPartition.keep", "after"),
    "delivery recorded": (P + "lake.raw:RawPartition.deliver", "after"),
    "staged but for the manifest": (P + "lake.staged:write_json", "before"),
    "inside the transaction": (P + "warehouse.duckdb:DuckDBSession.copy", "after"),
    "committed": (P + "defs.dbt_assets:run_dbt", "before"),
    "inside dbt": (P + "defs.dbt_assets:run_dbt", "during"),
    "built": (P + "pipeline.build:Build._record_results", "after"),
    "copied but not swapped": (P + "warehouse.duckdb:os.fsync", "publishing"),
    "published": (P + "warehouse.duckdb:DuckDBWarehouse.publish", "after"),
}


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def die_after_some_models():
    log = Path(os.environ["AIRDATA_HOME"], "logs", "dbt.log")
    log.parent.mkdir(exist_ok=True)
    log.touch()
    before = log.read_text().count(" OK ")
    while log.read_text().count(" OK ") < before + 3:
        time.sleep(0.005)
    die()


def arm(target, when):
    owner_name, _, name = target.replace(":", ".", 1).rpartition(".")
    owner = pkgutil.resolve_name(owner_name)
    original = getattr(owner, name)

    def fatal(*arguments, **options):
        if when == "before" or (when == "publishing" and sys._getframe(1).f_code.co_name == "_swap_in"):
            die()
        if when == "during":
            threading.Thread(target=die_after_some_models, daemon=True).start()
        result = original(*arguments, **options)
        if when == "after":
            die()
        return result

    setattr(owner, name, fatal)


def killed(airdata, point, *arguments):
    """Run a command on the home, in a process that dies at `point`."""
    command = [sys.executable, "-m", __name__, point, *map(str, arguments)]
    environment = os.environ | airdata.environment | {"AIRDATA_HOME": str(airdata.path)}
    return subprocess.run(command, cwd=Path(__file__).parents[2], env=environment, capture_output=True, text=True)


if __name__ == "__main__":
    arm(*POINTS[sys.argv.pop(1)])
    main()
