"""Find the files below a folder, and those in a zip."""

import io
import os
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from isal import igzip

from airdata_platform.errors import BadInput
from airdata_platform.reading.archives import naming_damage
from airdata_platform.reading.streams import (
    MAX_RATIO,
    Opener,
    is_litter,
    is_workbook,
    on_disk,
    zip_members,
)
from airdata_platform.sources.sensors.names import GZIP_MAGIC, MAX_FILE_BYTES

_ZIP_MAGIC = b"PK\x03\x04"
_MAX_ZIP_DEPTH = 2
"""A zip of monthly zips is two deep."""


class FoundFile(NamedTuple):
    """A file on disk or in a zip."""

    name: str
    address: str
    """Its path. That of a zip's member is the zip's path, a slash, and the member's name."""
    opener: Opener
    size: int
    """As stored, so after packing for a zip's member."""
    zips: tuple[str, ...] = ()
    """The names of the zips that it lies in, outermost first."""

    @classmethod
    def at(cls, path: str) -> "FoundFile":
        file = Path(path)
        return cls(file.name, path, on_disk(file), file.stat().st_size)

    @property
    def label(self) -> str:
        """Such as `2019-01_sds011.csv in 2019-01_sds011.zip`."""
        return " in ".join([self.name, *reversed(self.zips)])

    @property
    def most_text_bytes(self) -> int:
        """Sensor files pack about 8 times. One that packs far better is not worth unpacking."""
        return max(MAX_FILE_BYTES, self.size * MAX_RATIO)

    def read(self, limit: int) -> bytes:
        """At most `limit` bytes, as stored."""
        with naming_damage(self.name), self.opener() as stream:
            return stream.read(limit)

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """Its lines, gunzipped if need be. A byte that is not UTF-8 spoils only its own line."""
        with naming_damage(self.name), ExitStack() as stack:
            stream = stack.enter_context(self.opener())
            if stream.peek(2).startswith(GZIP_MAGIC):  # type: ignore[attr-defined]
                stream = stack.enter_context(igzip.open(stream))
            yield io.TextIOWrapper(stream, "utf-8-sig", errors="replace")


def walk(root: Path, without: Path) -> Iterator[tuple[str, list[str]]]:
    """Each folder at or below `root` with the names of its files, in order. `root` may also be one file.

    Hidden files are left out, and so is the folder `without`. A linked or unreadable folder is not entered, but is
    listed among the files, so that the load can say so.
    """
    if not root.is_dir():
        yield str(root.parent), [root.name]
        return
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if not is_litter(name) and Path(folder, name) != without)
        names += [name for name in subfolders if not _can_be_entered(Path(folder, name))]
        yield folder, sorted(name for name in names if not name.startswith((".", "~$")))


def _can_be_entered(folder: Path) -> bool:
    return not folder.is_symlink() and os.access(folder, os.R_OK | os.X_OK)


def is_zip(file: FoundFile) -> bool:
    return file.read(len(_ZIP_MAGIC)) == _ZIP_MAGIC


def is_spreadsheet(file: FoundFile) -> bool:
    with naming_damage(file.name), file.opener() as stream, zipfile.ZipFile(stream) as archive:
        return is_workbook(archive) or "mimetype" in archive.namelist()  # The latter marks OpenDocument.


def members(file: FoundFile) -> Iterator[FoundFile]:
    """The files in a zip, in order of their names. Each can be read until the next is asked for."""
    if len(file.zips) >= _MAX_ZIP_DEPTH:
        raise BadInput(f"{file.name} lies more than {_MAX_ZIP_DEPTH} zips deep. Unpack the outer ones.")
    with naming_damage(file.name), file.opener() as stream, zipfile.ZipFile(stream) as archive:
        for member in sorted(zip_members(archive), key=lambda member: member.filename):
            yield FoundFile(
                name=PurePosixPath(member.filename).name,
                address=f"{file.address}/{member.filename}",
                opener=partial(archive.open, member),
                size=member.compress_size,
                zips=(*file.zips, file.name),
            )
