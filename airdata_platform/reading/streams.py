"""A delivered file's bytes, unpacked, within limits and known to be UTF-8."""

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

Opener = Callable[[], IO[bytes]]


class _Guarded(io.RawIOBase):
    def __init__(self, name: str, stream: IO[bytes], limit: int) -> None:
        self._name, self._stream, self._limit, self._total = name, stream, limit, 0
        self._decoder = codecs.getincrementaldecoder("utf-8")()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self._stream.readinto(buffer)  # type: ignore[attr-defined]
        except DAMAGE as error:
            raise _damaged(self._name, error) from None
        try:
            self._decoder.decode(buffer[:count], final=not count)
        except UnicodeDecodeError as error:
            raise not_utf8(self._name) if count else _damaged(self._name, error) from None
        self._total += count
        if self._total > self._limit:
            raise BadInput(
                f"{self._name} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB "
                f"or {MAX_RATIO} times its size."
            )
        return count


def not_utf8(name: str) -> BadInput:
    return BadInput(f"{name} is not UTF-8 text. Save it as CSV UTF-8.")


def _damaged(name: str, error: Exception) -> BadInput:
    return BadInput(f"{name} is cut short or damaged ({error}). Get the file again.")


def on_disk(path: Path) -> Opener:
    return lambda: path.open("rb")


def is_litter(path: str) -> bool:
    """What file managers and editors leave beside real files."""
    return any(part.startswith((".", "__MACOSX", "~$")) for part in PurePosixPath(path).parts)


@contextmanager
def unpacked(name: str, opener: Opener) -> Iterator[IO[bytes]]:
    """Goes by the first bytes, since browsers unpack a download and keep its `.gz`."""
    with ExitStack() as stack:
        stream = stack.enter_context(opener())
        size = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        magic = stream.read(4)
        stream.seek(0)
        if magic[:2] == b"\x1f\x8b":
            stream = stack.enter_context(igzip.open(stream))
        elif magic == b"PK\x03\x04":
            try:
                archive = stack.enter_context(zipfile.ZipFile(stream))
                members = [entry for entry in archive.infolist() if not (entry.is_dir() or is_litter(entry.filename))]
                if "[Content_Types].xml" in archive.namelist():
                    raise BadInput(f"{name} is a workbook. Save it as CSV UTF-8.")
                if len(members) != 1:
                    raise BadInput(f"{name} holds {len(members)} files, not one. Unpack it and load the folder.")
                stream = stack.enter_context(archive.open(members[0]))
            except DAMAGE as error:
                raise _damaged(name, error) from None
        limit = min(MAX_UNPACKED_BYTES, max(_RATIO_FROM_BYTES, size * MAX_RATIO))
        yield io.BufferedReader(_Guarded(name, stream, limit), 1 << 16)
