"""dbt's manifest, parsed once per version of the project into the user's cache. The project may be read-only."""

import hashlib
import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path

from airdata_platform import progress
from airdata_platform.errors import AirdataError
from airdata_platform.pipeline.dbt import project
from airdata_platform.warehouse.base import Warehouse

MANIFEST = "manifest.json"
PACKED_MANIFEST = "partial_parse.msgpack"
"""The same in the form that dbt itself loads."""


def dbt_environment(warehouse: Warehouse) -> dict[str, str]:
    """The environment of a dbt process. The user's own DBT_ variables belong to their other projects."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    folders = {"DBT_PROJECT_DIR": str(project.PROJECT), "DBT_PROFILES_DIR": str(project.PROJECT)}
    return inherited | folders | warehouse.dbt_environment()


def _parse(warehouse: Warehouse, folder: Path) -> None:
    progress.say("Parsing the dbt project, once for this version.")
    with TemporaryDirectory(dir=folder) as target:
        command = [sys.executable, "-P", "-m", "dbt.cli.main", "parse", "--quiet", "--no-use-colors"]
        command += ["--target-path", target, "--log-path", target]
        done = subprocess.run(command, env=dbt_environment(warehouse), capture_output=True, text=True, check=False)
        if done.returncode:
            raise AirdataError(f"dbt cannot parse its project: {(done.stdout or done.stderr).strip()[-2000:]}")
        for name in (PACKED_MANIFEST, MANIFEST):
            shutil.move(Path(target, name), folder / name)


def parsed_project(warehouse: Warehouse) -> Path:
    """The folder that holds `MANIFEST` and `PACKED_MANIFEST` for this warehouse."""
    identity = [project.project_version(), project.PROJECT, version("dbt-core"), sys.version, warehouse.dbt_identity()]
    folder = user_cache_path("airdata") / hashlib.sha256(repr(identity).encode()).hexdigest()[:16]
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / MANIFEST).exists():
            _parse(warehouse, folder)
    return folder
