"""dbt's manifest, parsed once per version of the project into the user's cache. The project may be read-only."""

import hashlib
import os
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path

from airdata_platform import plugins, progress
from airdata_platform.errors import AirdataError
from airdata_platform.pipeline.dbt import project
from airdata_platform.pipeline.dbt.assembly import assembled_files
from airdata_platform.pipeline.dbt.project import Files
from airdata_platform.warehouse.base import Warehouse

MANIFEST = "manifest.json"
PACKED_MANIFEST = "partial_parse.msgpack"
"""The same in the form that dbt itself loads."""
_WRITTEN = "project"
"""The folder beside them that holds the project, if it was put together from several places."""


class ParseError(AirdataError):
    """dbt could not parse a project. `output` is what it printed."""

    def __init__(self, output: str) -> None:
        super().__init__(f"dbt cannot parse its project: {output[-2000:]}")
        self.output = output


def dbt_environment(warehouse: Warehouse, parsed: Path) -> dict[str, str]:
    """The environment of a dbt process for a parsed project. The user's DBT_ variables belong to other projects."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    folder = parsed / _WRITTEN if (parsed / _WRITTEN).exists() else project.PROJECT
    folders = {"DBT_PROJECT_DIR": str(folder), "DBT_PROFILES_DIR": str(project.PROJECT)}
    return inherited | folders | warehouse.dbt_environment()


def parse(warehouse: Warehouse, folder: Path, files: Files | None) -> None:
    """Put `MANIFEST` and `PACKED_MANIFEST` in `folder`: those of a project made of `files`, or else of airdata's."""
    shutil.rmtree(folder / _WRITTEN, ignore_errors=True)
    for name, content in (files or {}).items():
        path = folder / _WRITTEN / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    with TemporaryDirectory(dir=folder) as target:
        command = [sys.executable, "-P", "-m", "airdata_platform.pipeline.dbt.parser", "--quiet", "--no-use-colors"]
        command += ["--target-path", target, "--log-path", target]
        environment = dbt_environment(warehouse, folder)
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        if done.returncode:
            raise ParseError((done.stdout or done.stderr).strip())
        for name in (PACKED_MANIFEST, MANIFEST):
            shutil.move(Path(target, name), folder / name)


def cache_folder(parent: Path, warehouse: Warehouse, files: Files) -> Path:
    """A folder in `parent` for the parse of these files. Its name changes with all that the parse depends on."""
    libraries = ("dbt-core", "dbt-adapters", f"dbt-{warehouse.adapter}", "jinja2")
    versions = [found.version for name in libraries for found in distributions(name=name)]
    identity = [project.files_version(files), project.PROJECT, versions, sys.version]
    folder = parent / hashlib.sha256(repr([identity, warehouse.dbt_identity()]).encode()).hexdigest()[:16]
    parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def parsed_project(warehouse: Warehouse) -> Path:
    """The folder that holds `MANIFEST` and `PACKED_MANIFEST` for this warehouse and the installed sources."""
    assembled = assembled_files() if plugins.packages() else None
    folder = cache_folder(user_cache_path("airdata"), warehouse, assembled or project.project_files())
    with FileLock(folder / "lock"):
        if not (folder / MANIFEST).exists():
            progress.say("Parsing the dbt project, once for this version.")
            parse(warehouse, folder, assembled)
    return folder
