"""Find snapshots on disk: one folder, a folder of dated folders, or a copy of the site."""

from datetime import date
from pathlib import Path

import pyarrow.compute as pc
from slugify import slugify

from airdata_platform import progress
from airdata_platform.errors import AirdataError, BadInput
from airdata_platform.reading.rows import RowReader
from airdata_platform.reading.streams import is_litter, on_disk
from airdata_platform.sources.airbnb.kinds import Kind, identify
from airdata_platform.sources.airbnb.names import date_in
from airdata_platform.tables.account import Account
from airdata_platform.tables.declaration import Column, Type

_SUFFIXES = (".csv", ".tsv", ".txt", ".gz", ".zip", ".geojson", ".xlsx")
_OWN_NAMES = ("listings", "calendar", "reviews", "neighbourhoods")
_SITE_FOLDERS = ("data", "visualisations")
_DEPTH = 5


def _children(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not is_litter(path.name))


def _is_data(path: Path) -> bool:
    """A file with one of the publisher's names must be read or refused. Any other is taken only if it is known."""
    if not path.is_file() or not path.name.lower().endswith(_SUFFIXES):
        return False
    if path.name.lower().startswith(_OWN_NAMES) and path.suffix.lower() != ".xlsx":
        return True
    try:
        identify(path.name, on_disk(path))
    except BadInput as error:
        progress.say(f"Left out: {error}")
        return False
    return True


def files_of(snapshot: Path) -> list[Path]:
    if snapshot.is_file():
        return [snapshot]
    folders = [snapshot, *(snapshot / name for name in _SITE_FOLDERS if (snapshot / name).is_dir())]
    if files := [path for folder in folders for path in _children(folder) if _is_data(path)]:
        return files
    raise AirdataError(f"{snapshot} holds no Inside Airbnb files, such as listings.csv.gz, and no dated folders.")


def dated_folders(folder: Path) -> list[tuple[date, Path]]:
    children = _children(folder) if folder.is_dir() else []
    return [(day, child) for child in children if child.is_dir() and (day := date_in(child.name))]


def city_folder(root: Path, city: str) -> Path | None:
    """The folder below `root` that bears the city's name and holds snapshots."""
    level = [root] if root.is_dir() and not dated_folders(root) else []
    if any(path.name.lower().startswith("listings") for folder in level for path in _children(folder)):
        return None
    for _ in range(_DEPTH):
        level = [child for folder in level for child in _children(folder) if child.is_dir()]
        for folder in level:
            if slugify(folder.name) == city and (dated_folders(folder) or any(folder.glob("listings*"))):
                return folder
    return None


def own_date(snapshot: Path, files: list[Path]) -> date:
    folder = snapshot.parent if snapshot.is_file() else snapshot
    folder = folder.parent if folder.name in _SITE_FOLDERS else folder
    return date_in(folder.name) or _date_from_data(snapshot, files)


def _date_from_data(snapshot: Path, files: list[Path]) -> date:
    found = dict(identify(path.name, on_disk(path)) for path in files)
    clues = (
        (Kind.DETAILED, "last_scraped", "min"),
        (Kind.CALENDAR, "date", "min"),
        (Kind.DETAILED, "last_review", "max"),
        (Kind.SUMMARY, "last_review", "max"),
    )
    for kind, name, end in clues:
        if (file := found.get(kind)) and name in file.header:
            # The other dates are read too, since they may be what settles the order of day and month.
            dates = {each: Column(each, Type.DATE, "") for each in (name, "last_review", "first_review")}
            ends = (pc.min_max(rows[name]).as_py()[end] for rows in RowReader(file, dates, Account("", "", "")))
            if days := sorted(filter(None, ends), reverse=end == "max"):
                progress.say(f"Dated {days[0]} by {name} in {file.name}. --date gives it another date.")
                day: date = days[0]
                return day
    raise AirdataError(f"Neither the name nor the files of {snapshot} give the snapshot's date. Give --date.")
