"""Paths as users type them."""

from os.path import expanduser
from pathlib import Path


def expanded(typed: Path | str) -> Path:
    """The path with a leading `~` expanded as a shell does it: `~name` stays as it is if there is no such user."""
    return Path(expanduser(typed))  # noqa: PTH111
