"""A zip of a whole folder, read in place as that folder. A member's address is `archive.zip/folder/file.csv`."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from airdata_platform.errors import BadInput
from airdata_platform.reading.streams import DAMAGE, damaged, is_workbook, too_large, unpacked_limit, zip_members

Entry = Path | zipfile.Path
"""A file or folder, on disk or in a zip."""


def as_folder(entry: Entry) -> Entry:
    """The root of a zip that holds several files. Anything else, a damaged zip too, is returned as it is."""
    if not isinstance(entry, Path) or entry.suffix.lower() != ".zip" or not entry.is_file():
        return entry
    try:
        archive = zipfile.ZipFile(entry)
    except DAMAGE:
        return entry
    members = zip_members(archive)
    if len(members) < 2 or is_workbook(archive):
        archive.close()
        return entry
    if any(name.startswith("//") for name in archive.namelist()):
        # Python before 3.11.10 never finishes listing such an archive.
        raise BadInput(f"{entry.name} has files with absolute names. Unpack it and load the folder.")
    if sum(member.file_size for member in members) > unpacked_limit(entry.stat().st_size):
        raise too_large(entry.name)
    return zipfile.Path(archive)


def entry_at(address: str) -> Entry:
    """The file whose `str` is `address`."""
    path = Path(address)
    archive = None if path.exists() else next((parent for parent in path.parents if parent.is_file()), None)
    if archive is None:
        return path
    with naming_damage(archive.name):
        return zipfile.Path(archive, path.relative_to(archive).as_posix())


def open_entry(entry: Entry) -> IO[bytes]:
    return entry.open("rb")


@contextmanager
def naming_damage(name: str) -> Iterator[None]:
    """Turn a fault in reading from a zip into a message."""
    try:
        yield
    except DAMAGE as error:
        raise damaged(name, error) from None
