"""Carry a home's own lake over to the one that AIRDATA_LAKE names."""

import shutil

from airdata_platform import progress
from airdata_platform.home import Home
from airdata_platform.lake.base import read_json, write_json
from airdata_platform.lake.folder import FolderLake

_UNFINISHED = "moving.json"
_MADE_AGAIN = ("staged", "locks", "problems")


def adopt_home_lake(home: Home) -> None:
    """Copy the home's own lake to the configured one, if that has no raw files. Two histories cannot be merged."""
    old, new = FolderLake(home.path / "lake"), home.lake
    if new.address("raw") == old.address("raw") or not old.sizes("raw"):
        return
    with new.lock("move"):
        if new.sizes("raw") and read_json(new, _UNFINISHED) is None:
            progress.say(f"{new.address('raw')} has raw files already, so those in {old.root} are left out.")
            return
        write_json(new, _UNFINISHED, {})
        folders = [path.name for path in old.root.iterdir() if path.is_dir() and path.name not in _MADE_AGAIN]
        keys = [key for folder in folders for key in old.sizes(folder).keys() - new.sizes(folder).keys()]
        progress.say(f"Copying {len(keys):,} files from {old.root} to {new.address('')}. The originals stay.")
        with home.scratch() as scratch:
            # A delivery's manifest says that its files are there, so manifests go last.
            for key in sorted(keys, key=lambda key: ("/deliveries/" in key, key)):
                new.put(shutil.copyfile(old.root / key, scratch / "copy"), key)
        new.remove(_UNFINISHED)
