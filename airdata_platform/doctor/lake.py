"""Try the lake with one small file and one lock, under names that no load uses."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from airdata_platform.doctor.runner import Plan
from airdata_platform.doctor.trial_home import home_on_the_lake, trial_name
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.base import Busy, Lake
from airdata_platform.sources.checks import Check


def remove_below(lake: Lake, folder: str) -> None:
    for key in lake.sizes(folder):
        lake.remove(key)


class _LakeTrial:
    def __init__(self, home: Home) -> None:
        self._home, self._lake = home, home.lake
        self.name = trial_name()
        self._folder = f"staged/{self.name}"
        self._key, self._content = f"{self._folder}/trial.bin", os.urandom(64)

    def access(self) -> str:
        self._lake.sizes(self._folder)
        return "The lake answers."

    def write(self) -> str:
        with self._home.scratch() as folder:
            (folder / "trial").write_bytes(self._content)
            self._lake.put(folder / "trial", self._key)
        return "A small file was stored."

    def read(self) -> str:
        with self._lake.open(self._key) as stream:
            if stream.read() != self._content:
                raise AirdataError("The file came back with other bytes. Use a store that keeps what it is given.")
        return "It came back unchanged."

    def list(self) -> str:
        if self._lake.sizes(self._folder) != {self._key: len(self._content)}:
            raise AirdataError("The listing lacks the new file. Use a store that lists a file as soon as it has it.")
        return "It is listed with its size."

    def delete(self) -> str:
        self._lake.remove(self._key)
        if self._lake.sizes(self._folder):
            raise AirdataError("The file is still listed after it was deleted. Use a store that deletes at once.")
        return "It was deleted."

    def lock(self) -> str:
        """Take a lock twice. In S3, taking one also makes two conditional writes that the store must refuse."""
        name = f"{self.name}/trial"
        with self._lake.lock(name, wait=False):
            try:
                with self._lake.lock(name, wait=False):
                    raise AirdataError(
                        "A lock could be taken twice, so two loads could overwrite each other. "
                        "Set AIRDATA_LAKE to a place that has locks, such as a local disk."
                    )
            except Busy:
                return "A lock was taken, and a second writer was refused."

    def clean_up(self) -> None:
        remove_below(self._lake, self._folder)
        remove_below(self._lake, f"locks/{self.name}")


@contextmanager
def lake_plan(home: Home) -> Iterator[Plan]:
    with home_on_the_lake(home) as trial_home:
        trial = _LakeTrial(trial_home)
        checks = [
            Check("access", trial.access),
            Check("write", trial.write, needs="access", writes=True),
            Check("read", trial.read, needs="write"),
            Check("list", trial.list, needs="write"),
            Check("delete", trial.delete, needs="write", writes=True),
            Check("conditional write", trial.lock, needs="write", writes=True),
        ]
        yield Plan(checks, trial.clean_up, f"{trial.name}/ from {trial_home.lake.address('staged')} and from locks")
