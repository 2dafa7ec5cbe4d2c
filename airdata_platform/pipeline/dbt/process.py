"""One dbt command, run in a process that was started ahead of need."""

import json
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO, Self, cast

from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.pipeline.dbt.project import MANIFEST, environment, parsed


@dataclass(frozen=True)
class NodeResult:
    node: str
    status: str
    failures: int | None
    message: str | None


class Dbt:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None

    def warm_up(self) -> subprocess.Popen[bytes]:
        self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-m", "airdata_platform.pipeline.dbt.worker", str(parsed(self._home) / MANIFEST)],
            env=environment(self._home),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            bufsize=0,
        )
        return self._process

    def run(self, arguments: Sequence[str]) -> list[NodeResult]:
        with self, self._home.scratch() as folder:
            process, report = self.warm_up(), folder / "report.json"
            places = ["--target-path", str(folder), "--log-path", str(self._home.path / "logs")]
            quiet = ["--no-write-json", "--log-level", "none", "--log-level-file", "info"]
            order = {"arguments": [*arguments, *places, *quiet], "report": str(report)}
            if process.poll() is None:
                cast(IO[bytes], process.stdin).write(json.dumps(order).encode() + b"\n")
            complaint = cast(IO[bytes], process.stderr).read().decode(errors="replace").strip()
            if process.wait() or not report.exists():
                last_line = complaint.rpartition("\n")[2] or f"status {process.returncode}"
                raise AirdataError(f"dbt stopped before it had finished ({last_line}). Run the same command again.")
            found = json.loads(report.read_bytes())
        if found["error"]:
            raise AirdataError(f"dbt could not run: {found['error']}")
        return [NodeResult(**result) for result in found["results"]]
