"""The dbt project, parsed once per version into the user's cache: the installed folder may be read-only."""

import hashlib
import os
import pickle
import subprocess
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path

from airdata_platform import progress
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home

PROJECT = Path(__file__).parents[3] / "dbt_transform"
MANIFEST, GRAPH = "partial_parse.msgpack", "graph.pickle"


class Model(NamedTuple):
    """A model or snapshot, with the asset key and lineage that dagster-dbt gives it."""

    node: str
    key: list[str]
    deps: list[list[str]]
    tags: list[str]
    relation: str
    description: str
    sql: str
    columns: dict[str, str]
    rows_of: str | None
    """The staged table of which it is a view, row for row."""


class Test(NamedTuple):
    node: str
    name: str
    asset: list[str]


class Graph(NamedTuple):
    models: list[Model]
    tests: list[Test]


@cache
def models_version() -> str:
    folders = ("models", "macros", "snapshots", "tests")
    files = [*PROJECT.glob("[!.]*.yml"), *(path for folder in folders for path in (PROJECT / folder).rglob("*.*"))]
    digest = hashlib.sha256()
    for path in sorted(files):
        digest.update(path.relative_to(PROJECT).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def environment(home: Home) -> dict[str, str]:
    """The user's own DBT_ variables belong to their other projects."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    project = {"DBT_PROJECT_DIR": str(PROJECT), "DBT_PROFILES_DIR": str(PROJECT)}
    return inherited | project | home.warehouse.dbt_environment()


def parsed(home: Home) -> Path:
    """The folder that holds `MANIFEST` and `GRAPH` for this warehouse."""
    parser = Path(__file__).with_name("parse.py").read_text()
    libraries = [version(name) for name in ("dbt-core", "dagster")]
    identity = repr([models_version(), str(PROJECT), parser, libraries, sys.version, home.warehouse.dbt_identity()])
    folder = user_cache_path("airdata") / hashlib.sha256(identity.encode()).hexdigest()[:16]
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / GRAPH).exists():
            progress.say("Parsing the dbt project, once for this version.")
            command = [sys.executable, "-P", "-m", "airdata_platform.pipeline.dbt.parse", str(folder)]
            done = subprocess.run(command, env=environment(home), capture_output=True, text=True, check=False)
            if done.returncode:
                raise AirdataError(f"dbt cannot parse its project: {done.stderr.strip()[-2000:]}")
    return folder


def read_graph(home: Home) -> Graph:
    graph: Graph = pickle.loads((parsed(home) / GRAPH).read_bytes())
    return graph
