"""What starts a source's runs unattended. `defs/` turns these into Dagster's schedules and sensors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from airdata_platform.home import Home
from airdata_platform.sources.request import Request


@dataclass(frozen=True)
class Schedule:
    """Loads partitions at fixed times. It is off until the user turns it on."""

    name: str
    description: str
    cron: str
    """In UTC."""
    partitions: Callable[[Home, date], Sequence[str]]
    """Takes the day of the tick."""


@dataclass(frozen=True)
class Poll:
    """Looks for partitions at an interval."""

    name: str
    description: str
    every_seconds: int
    partitions: Callable[[Home], Sequence[str]]
    loads: bool = True
    """If false, the partitions are only offered in the UI. Such a poll contacts nobody, so it is on from the start."""


@dataclass(frozen=True)
class Inbox:
    """Loads what is dropped into `inbox/SOURCE` in the home."""

    layout: str
    """Where files belong and how they are named. It is shown for a file that lies elsewhere."""
    unit_of: Callable[[Path], str | None]
    """Takes a path within the inbox, and names the group of files that load together. None means misplaced."""
    requests_for: Callable[[Home, Path, str], Sequence[Request]]
    """Takes the inbox and a unit's name. Empty if the unit has nothing new."""
