"""The lake: files under one root, written whole or not at all, and the locks that guard them."""

import itertools
import json
import random
import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, Protocol

from airdata_platform.errors import AirdataError

Scratch = Callable[[], AbstractContextManager[Path]]
"""Makes a local folder that is removed when its block ends."""
_DELIVERED = re.compile(r".*/files/[0-9a-f]{16}-[^/]*")


class Busy(Exception):
    """Someone else holds the lock."""


class Lake(Protocol):
    """A store of files. A key is a file's path below the root, with `/` between its parts."""

    def address(self, key: str) -> str:
        """The path or URL of a key, for messages and for other programs."""

    def put(self, local: Path, key: str) -> None:
        """Move a local file in, atomically and durably."""

    def write(self, key: str, data: bytes) -> None:
        """Create or replace a file, atomically and durably."""

    def open(self, key: str, *, read_ahead: bool = True) -> IO[bytes]:
        """A seekable stream. Raises FileNotFoundError. Turn `read_ahead` off to read small parts of a large file."""

    def local(self, key: str) -> AbstractContextManager[Path]:
        """The file on this machine's disk, for reading."""

    def sizes(self, folder: str) -> dict[str, int]:
        """The size of every file below `folder`, by key."""

    def documents(self, folder: str) -> dict[str, bytes]:
        """The content of every document below `folder`, by key. See `is_document`."""

    def snapshot(self, *folders: str) -> "Lake":
        """The lake, for reading many partitions in these folders at little cost.

        It may not see what is written from now on, even through it, so it is no basis for a write under a lock.
        """

    def summarise(self, folder: str) -> None:
        """Make a folder's documents quick to read for other processes. No answer depends on it."""

    def remove(self, key: str) -> None:
        """Delete a file, if it exists."""

    def lock(self, name: str, *, wait: bool = True) -> AbstractContextManager[object]:
        """Exclusive among all users of the lake, and freed when its holder dies. Raises `Busy` unless it waits."""

    def locks_last_until(self) -> float:
        """The `time.time()` until which this process is sure of its locks. Each renewal moves it on."""

    def confirm_locks(self) -> None:
        """Raises if a lock that this process took has passed to another."""

    def clear_locks(self) -> None:
        """Remove what is left of the locks that nobody holds, as after a kill."""


def checked_key(key: str) -> str:
    """`key`, unless it would lead out of the lake."""
    if key.startswith("/") or ".." in key.replace("\\", "/").split("/"):
        raise AirdataError(f"{key!r} is not a place in the lake.")
    return key


def is_document(key: str) -> bool:
    """Whether a key is that of one of airdata's own JSON files, such as a manifest, and not of a delivered file."""
    return key.endswith(".json") and not _DELIVERED.fullmatch(key)


def damaged(lake: Lake, key: str) -> AirdataError:
    """The error for a document that is not as airdata wrote it."""
    is_made_again = key.startswith(("staged/", "problems/"))
    remedy = "Delete it, and run the same command again." if is_made_again else "Restore it from a backup."
    return AirdataError(f"{lake.address(key)} is damaged. {remedy}")


def parse_json(lake: Lake, key: str, data: bytes) -> Any:
    try:
        return json.loads(data)
    except ValueError:
        raise damaged(lake, key) from None


def read_json(lake: Lake, key: str) -> Any:
    """The document, or None if there is none."""
    try:
        with lake.open(key) as stream:
            return parse_json(lake, key, stream.read())
    except FileNotFoundError:
        return None


def write_json(lake: Lake, key: str, document: Any) -> None:
    lake.write(key, json.dumps(document, indent=1).encode())


@contextmanager
def slot(lake: Lake, name: str, count: int) -> Iterator[None]:
    """Wait for one of `count` locks that all runs share. That limits how many of them ask a server at once."""
    with ExitStack() as stack:
        for number in itertools.count(random.randrange(count)):
            try:
                stack.enter_context(lake.lock(f"{name}-{number % count}", wait=False))
                break
            except Busy:
                time.sleep(0.1 / count)
        yield
