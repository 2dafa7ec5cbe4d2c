"""Check that the folders which a load writes to take a file, and have room."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import gettempdir

from platformdirs import user_cache_path
from reflink_copy import reflink

from airdata_platform.doctor.runner import Plan
from airdata_platform.doctor.trial_home import nearest_existing, trial_folder, unwritable
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.folder import FolderLake
from airdata_platform.sources.checks import Check, Doubt, NotTried

_LEAST_BYTES = 50_000_000
"""With less, even a small load fails."""
_AMPLE_BYTES = 1_000_000_000
"""About what one snapshot of the largest city takes: raw, staged, and three times in the warehouse."""
_HOME_FOLDERS = ("build", "dagster", "downloads", "logs", "scratch")
_LAKE_FOLDERS = ("cache", "locks", "problems", "raw", "staged")


def _size(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"


def _free_bytes(folder: Path) -> int:
    return shutil.disk_usage(nearest_existing(folder)).free


def _check_writable(folder: Path, subfolders: tuple[str, ...]) -> None:
    with trial_folder(folder) as trial:
        try:
            (trial / "file").write_bytes(b"airdata")
        except OSError as error:
            raise unwritable(trial.parent, error) from None
    # As after one load with sudo.
    for subfolder in (folder / name for name in subfolders):
        if os.path.lexists(subfolder) and not (subfolder.is_dir() and os.access(subfolder, os.R_OK | os.W_OK)):
            raise AirdataError(f"{subfolder} is no folder that this user can write to. Correct its owner or rights.")


def _folder(folder: Path, remedy: str, subfolders: tuple[str, ...] = ()) -> str:
    """Check that a folder takes a file and has room.

    `remedy` is what to do, other than freeing space, if there is too little.
    """
    _check_writable(folder, subfolders)
    free = _free_bytes(folder)
    finding = f"{_size(free)} free for {folder}."
    if free < _LEAST_BYTES:
        raise AirdataError(f"Only {finding} Free some space, or {remedy}.")
    if free < _AMPLE_BYTES:
        raise Doubt(f"Only {finding} A large city needs about {_size(_AMPLE_BYTES)}. Free some space, or {remedy}.")
    return finding


def _lake(home: Home) -> str:
    try:
        lake = home.lake
    except AirdataError:
        raise NotTried("The settings do not say where the lake is. `airdata doctor settings` says why.") from None
    if not isinstance(lake, FolderLake):
        raise NotTried("The lake is not on this machine.")
    return _folder(lake.root, "set AIRDATA_LAKE to a folder on another disk", _LAKE_FOLDERS)


def _bytes_of(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0


def _can_clone(folder: Path) -> bool:
    try:
        with trial_folder(folder) as trial:
            (trial / "file").write_bytes(b"airdata")
            reflink(trial / "file", trial / "clone")
    except (AirdataError, OSError):
        return False
    return True


def _publishing(home: Home) -> str:
    try:
        is_on_a_server = bool(home.settings.warehouse)
    except AirdataError:
        raise NotTried("The settings do not say where the warehouse is. `airdata doctor settings` says why.") from None
    if is_on_a_server:
        raise NotTried("The warehouse is on a server, whose free space cannot be seen from here.")
    published = _bytes_of(home.path / "warehouse.duckdb")
    build = _bytes_of(home.path / "build" / "warehouse.duckdb")
    # Without a build file, a load first copies the published file to make one.
    needed = max(build, published) if build else 2 * published
    if not needed:
        raise NotTried("There is no warehouse to copy yet.")
    if _can_clone(home.path):
        return "This disk clones files, so a copy of the warehouse takes room only for what a load changes."
    free = _free_bytes(home.path / "build")
    finding = f"A load needs {_size(needed)} to copy the warehouse, and {_size(free)} is free."
    if free < needed + _LEAST_BYTES:
        raise AirdataError(f"{finding} Free some space, or move the home to a larger disk.")
    if free < needed + _AMPLE_BYTES:
        raise Doubt(f"{finding} That leaves little for new data. Free some space before a large load.")
    return finding


@contextmanager
def disk_plan(home: Home) -> Iterator[Plan]:
    checks: dict[str, Callable[[], str]] = {
        "home": partial(_folder, home.path, "choose another home with --home", _HOME_FOLDERS),
        "scratch": partial(_folder, home.path / "scratch", "make it a link to a folder on another disk"),
        "lake": partial(_lake, home),
        "temporary files": lambda: _folder(Path(gettempdir()), "set TMPDIR to a folder on another disk"),
        "cache": partial(_folder, user_cache_path("airdata"), "set XDG_CACHE_HOME to a folder on another disk"),
        "publishing": partial(_publishing, home),
    }
    yield Plan([Check(name, run, writes=True) for name, run in checks.items()])
