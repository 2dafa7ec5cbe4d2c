"""A home that lasts for a few checks, so that the user's own is neither created, changed nor locked."""

import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

from airdata_platform.errors import AirdataError, explain
from airdata_platform.home import Home, S
from airdata_platform.lake.folder import FolderLake


class TrialHome(Home):
    """An empty home with the settings of another."""

    def __init__(self, path: Path, original: Home, overrides: Mapping[str, Any]) -> None:
        super().__init__(path)
        self._original = original
        self.settings = original.settings.model_copy(update=overrides)

    def section(self, name: str, model: type[S]) -> S:
        return self._original.section(name, model)


def trial_name() -> str:
    """A name for a schema, a table or a folder that nothing else has."""
    return f"airdata_doctor_{uuid.uuid4().hex[:12]}"


def nearest_existing(path: Path) -> Path:
    """The path itself, or the folder in which a load would have to create it."""
    return next(place for place in (path, *path.parents) if os.path.lexists(place))


def unwritable(folder: Path, error: OSError) -> AirdataError:
    cause = error.strerror or explain(error)
    return AirdataError(f"{folder} cannot be written to: {cause}. Correct its rights, or choose another folder.")


@contextmanager
def trial_folder(place: Path) -> Iterator[Path]:
    """A hidden, temporary folder in `place` or, if that does not exist yet, where it would be created."""
    parent = nearest_existing(place)
    try:
        folder = TemporaryDirectory(prefix=".airdata_doctor_", dir=parent, ignore_cleanup_errors=True)
    except OSError as error:
        raise unwritable(parent, error) from None
    with folder:
        yield Path(folder.name)


@contextmanager
def trial_home(home: Home, place: Path | None = None, **overrides: Any) -> Iterator[Home]:
    """A home in `place`, or among the system's temporary files. Its lake is its own, unless `lake` names another."""
    with trial_folder(place or Path(gettempdir())) as folder:
        yield TrialHome(folder, home, {"lake": None, **overrides})


@contextmanager
def home_on_the_lake(home: Home) -> Iterator[Home]:
    """A trial home with the user's lake in S3, or with a lake in a hidden folder within the user's."""
    lake = home.lake
    trial = trial_home(home, lake.root) if isinstance(lake, FolderLake) else trial_home(home, lake=home.settings.lake)
    with trial as opened:
        yield opened
