"""A delivered file's bytes: unpacked, within limits, and known to be UTF-8."""

import codecs
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

from isal import igzip, isal_zlib

from airdata_platform.errors import BadInput

MAX_UNPACKED_BYTES = 32 << 30
"""London's calendar, the largest file known, is under 2 GiB."""
MAX_RATIO = 200
"""Calendars, which pack best, shrink about 20 times."""
_RATIO_FROM_BYTES = 64 << 20
DAMAGE: Any = (
    EOFError,
    igzip.BadGzipFile,
    zipfile.BadZipFile,
    zlib.error,
    isal_zlib.error,
    RuntimeError,
)
"""What the libraries raise for a packed file that is cut short, corrupt or encrypted."""

Opener = Callable[[], IO[bytes]]
"""Opens a file afresh at each call, since most files are read more than once."""


def not_utf8(name: str) -> BadInput:
    return BadInput(f"{name} is not UTF-8 text. Save it as CSV UTF-8.")


def damaged(name: str, error: Exception) -> BadInput:
    return BadInput(f"{name} is cut short or damaged ({error}). Get the file again.")


def too_large(name: str) -> BadInput:
    return BadInput(
        f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB or {MAX_RATIO} times its size."
    )


def unpacked_limit(packed_bytes: int) -> int:
    """The most bytes that a packed file of this size may unpack to."""
    return min(MAX_UNPACKED_BYTES, max(_RATIO_FROM_BYTES, packed_bytes * MAX_RATIO))


def on_disk(path: Path) -> Opener:
    return lambda: path.open("rb")


def is_litter(path: str) -> bool:
    """Whether this is something that file managers and editors leave beside real files."""
    return any(part.startswith((".", "__MACOSX", "~$")) for part in PurePosixPath(path).parts)


def zip_members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The archive's real files."""
    return [entry for entry in archive.infolist() if not entry.is_dir() and not is_litter(entry.filename)]


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return "[Content_Types].xml" in archive.namelist()


class _CheckedStream(io.RawIOBase):
    """Passes bytes on, and raises `BadInput` once they are damaged, not UTF-8 or too many."""

    def __init__(self, name: str, stream: IO[bytes], limit: int) -> None:
        self._name, self._stream, self._limit = name, stream, limit
        self._total = 0
        self._decoder = codecs.getincrementaldecoder("utf-8")()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self._stream.readinto(buffer)  # type: ignore[attr-defined]
        except DAMAGE as error:
            raise damaged(self._name, error) from None
        try:
            self._decoder.decode(buffer[:count], final=not count)
        except UnicodeDecodeError as error:
            raise not_utf8(self._name) if count else damaged(self._name, error) from None
        self._total += count
        if self._total > self._limit:
            raise too_large(self._name)
        return count


@contextmanager
def _only_member(name: str, stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """Open the one file in a zip."""
    with ExitStack() as stack:
        try:
            archive = stack.enter_context(zipfile.ZipFile(stream))
            members = zip_members(archive)
            if is_workbook(archive):
                raise BadInput(f"{name} is a workbook. Save it as CSV UTF-8.")
            if len(members) != 1:
                raise BadInput(f"{name} holds {len(members)} files, not one. Unpack it and load the folder.")
            member = stack.enter_context(archive.open(members[0]))
        except DAMAGE as error:
            raise damaged(name, error) from None
        yield member


@contextmanager
def unpacked(name: str, opener: Opener) -> Iterator[IO[bytes]]:
    """Open a plain file, a gzip or a zip of one file.

    The first bytes tell which it is, since browsers unpack a download and keep its `.gz`.
    """
    with ExitStack() as stack:
        stream = stack.enter_context(opener())
        magic = stream.read(4)
        is_gzip, is_zip = magic[:2] == b"\x1f\x8b", magic == b"PK\x03\x04"
        limit = unpacked_limit(stream.seek(0, io.SEEK_END)) if is_gzip or is_zip else MAX_UNPACKED_BYTES
        stream.seek(0)
        if is_gzip:
            stream = stack.enter_context(igzip.open(stream))
        elif is_zip:
            stream = stack.enter_context(_only_member(name, stream))
        yield io.BufferedReader(_CheckedStream(name, stream, limit), 1 << 16)
