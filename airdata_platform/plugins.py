"""Sources that other packages bring, through the entry point `airdata.sources`."""

import re
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from airdata_platform.errors import AirdataError

GROUP = "airdata.sources"


@cache
def _entries() -> list[tuple[str, str]]:
    return sorted({(entry.name, entry.module) for entry in entry_points(group=GROUP)})


def packages() -> dict[str, str]:
    """The name of each installed source's Python package, by the source's name."""
    return dict(_entries())


def _check_name(name: str) -> None:
    package, *others = [package for entry_name, package in _entries() if entry_name == name]
    if others:
        raise AirdataError(f"{package} and {others[0]} both bring the source {name}. Uninstall one.")
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise AirdataError(f"{package} calls its source {name!r}. Use small letters, digits and `_`.")


def module(name: str, part: str | None = None) -> ModuleType:
    """A module of an installed source's package, or the package itself."""
    _check_name(name)
    path = f"{packages()[name]}.{part}" if part else packages()[name]
    try:
        return import_module(path)
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise AirdataError(f"{path} cannot be imported ({cause}). Repair or uninstall that package.") from None


def folder(name: str) -> Path:
    return Path(next(iter(module(name).__path__)))
