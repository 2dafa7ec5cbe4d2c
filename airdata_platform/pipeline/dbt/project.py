"""The dbt project's files, and their version."""

import hashlib
from functools import cache
from pathlib import Path

PROJECT = Path(__file__).parents[3] / "dbt_transform"
SHARED = "shared"
"""The owner of the models that need several sources, or name none. Every other model is owned by its source."""


@cache
def _file_hashes(project: Path) -> dict[tuple[str, ...], bytes]:
    """By path within the project."""
    paths = list(project.glob("[!.]*.yml"))
    for folder in ("models", "macros", "snapshots", "tests"):
        paths += (project / folder).rglob("[!.]*.*")
    return {path.relative_to(project).parts: hashlib.sha256(path.read_bytes()).digest() for path in sorted(paths)}


def _hash(files: dict[tuple[str, ...], bytes]) -> str:
    return hashlib.sha256(repr(files).encode()).hexdigest()[:16]


def project_version() -> str:
    """Changes with any file of the project."""
    return _hash(_file_hashes(PROJECT))


def models_version(owner: str, source_names: tuple[str, ...]) -> str:
    """Changes with the owner's own models, and with what all models use, such as macros."""
    files = {}
    for path, digest in _file_hashes(PROJECT).items():
        if path[0] == "models":
            folder_owner = path[1] if path[1] in source_names else SHARED
            if folder_owner != owner:
                continue
        files[path] = digest
    return _hash(files)
