"""Archive files on disk, found by their names wherever they lie in a tree."""

import os
from collections import defaultdict
from datetime import date
from pathlib import Path

from airdata_platform import progress
from airdata_platform.errors import AirdataError
from airdata_platform.sources.sensors.names import FILE_NAME, check_day

_USUAL = "named like 2024-06-22_sds011_sensor_123.csv"


class Tree:
    def __init__(self, root: Path) -> None:
        if not root.exists():
            raise AirdataError(f"{root} does not exist.")
        # By day and folder, one line a name: a year of the world is 7 M names, too many to keep as objects.
        self._names: dict[str, dict[str, bytearray]] = defaultdict(lambda: defaultdict(bytearray))
        strangers = []
        for folder, _, names in os.walk(root) if root.is_dir() else [(str(root.parent), [], [root.name])]:
            for name in sorted(names):
                if found := FILE_NAME.fullmatch(name):
                    self._names[found[1]][folder] += f"{name}\n".encode()
                elif ".csv" in name.lower() and not name.startswith("."):
                    strangers.append(name)
        if not self._names:
            raise AirdataError(f"{root} holds no files {_USUAL}.")
        if strangers:
            progress.say(f"Left out {len(strangers):,} files that are not {_USUAL}, such as {strangers[0]}.")

    def listing(self, day: date) -> dict[str, str]:
        """Each file's path by its name."""
        folders = self._names.get(str(day), {})
        return {name: f"{folder}{os.sep}{name}" for folder, names in folders.items() for name in names.decode().split()}

    def days(self) -> list[str]:
        for day, folders in self._names.items():
            try:
                check_day(date.fromisoformat(day))
            except (ValueError, AirdataError) as error:
                name = next(iter(folders.values())).decode().split()[0]
                raise AirdataError(f"{name} in {next(iter(folders))} has an impossible date: {error}") from None
        return sorted(self._names)
