"""The dbt project's files, and their version."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from airdata_platform import plugins

PROJECT = Path(__file__).parents[3] / "dbt_transform"
FOLDERS = ("models", "macros", "snapshots", "tests")
SHARED = "shared"
"""The owner of the models that need several sources, or name none. Every other model is owned by its source."""
MINE = "mine"
"""Stands for the user where a source's name would: the owner of their models, frames and queries, and their schema."""

Files = dict[str, bytes]
"""The content of each file, by its path within a dbt project."""


def read_files(root: Path, folders: Iterable[str]) -> Files:
    paths = [path for folder in folders for path in (root / folder).rglob("[!.]*.*")]
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in sorted(paths) if path.is_file()}


def files_version(files: Files) -> str:
    digests = [(path, hashlib.sha256(content).digest()) for path, content in sorted(files.items())]
    return hashlib.sha256(repr(digests).encode()).hexdigest()[:16]


@cache
def _project_files(project: Path) -> Files:
    return read_files(project, FOLDERS) | {path.name: path.read_bytes() for path in project.glob("[!.]*.yml")}


def project_files() -> Files:
    """The files of airdata's own project."""
    return dict(_project_files(PROJECT))


def models_version(owner: str, source_names: tuple[str, ...]) -> str:
    """Changes with the owner's own models, and with what all models use, such as macros."""
    files = {}
    for path, content in project_files().items():
        parts = path.split("/")
        if parts[0] != "models" or (parts[1] if parts[1] in source_names else SHARED) == owner:
            files[path] = content
    if owner in plugins.packages():
        files |= {f"{owner}:{path}": content for path, content in read_files(plugins.folder(owner), FOLDERS).items()}
    return files_version(files)
