"""A program that imports dbt, waits for one command from `relay.py`, and runs it: worker.py MANIFEST FOLDER"""

import gc
import json
import os
import shutil
import sys
import threading
import time
from pathlib import Path

from dbt.cli.main import dbtRunner
from dbt.contracts.graph.manifest import Manifest
from dbt.parser.manifest import extended_mashumuro_decoder

from airdata_platform.pipeline.dbt.relay import ORDER, POLL_SECONDS


def _end_with_parent(folder: Path) -> None:
    """Exit when standard input closes. A dbt that outlived a killed load would keep the next one from the warehouse."""
    os.read(0, 1)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def main(manifest_path: Path, folder: Path) -> None:
    threading.Thread(target=_end_with_parent, args=[folder], daemon=True).start()
    __import__(f"dbt.adapters.{os.environ['AIRDATA_DBT_TARGET']}")
    manifest = Manifest.from_msgpack(manifest_path.read_bytes(), decoder=extended_mashumuro_decoder)
    manifest.build_flat_graph()
    # All that has been loaded so far stays, so collecting garbage among it would only cost time.
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
    while not (folder / ORDER).exists():
        time.sleep(POLL_SECONDS)
    order = json.loads((folder / ORDER).read_bytes())
    os.environ |= order["variables"]
    result = dbtRunner(manifest).invoke(order["arguments"])
    sys.stdout.flush()
    os._exit(0 if result.success else 1)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
