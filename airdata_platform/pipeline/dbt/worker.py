"""A program that starts dbt, waits for one command on standard input, and writes the results to a file.

It is started when a run begins, so that dbt's seconds of start-up pass while the data is staged.
"""

import gc
import json
import os
import sys
import threading
from pathlib import Path


def _end_with_parent() -> None:
    """A dbt that outlived a killed load would hold the build file against the next one."""
    os.read(0, 1)
    os._exit(1)


def main(manifest_path: Path) -> None:
    gc.disable()
    from dbt.cli.main import dbtRunner
    from dbt.contracts.graph.manifest import Manifest
    from dbt.parser.manifest import extended_mashumuro_decoder

    __import__(f"dbt.adapters.{os.environ['AIRDATA_DBT_TARGET']}")
    manifest = Manifest.from_msgpack(manifest_path.read_bytes(), decoder=extended_mashumuro_decoder)
    manifest.build_flat_graph()
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
    if not (line := sys.stdin.readline()):
        os._exit(0)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    order = json.loads(line)
    done = dbtRunner(manifest).invoke(order["arguments"])
    results = [
        {"node": each.node.unique_id, "status": each.status.value, "failures": each.failures, "message": each.message}
        for each in getattr(done.result, "results", [])
    ]
    error = str(done.exception) if done.exception else None
    Path(order["report"]).write_text(json.dumps({"results": results, "error": error}))
    os._exit(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
