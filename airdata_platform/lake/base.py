"""The lake: files under one root, written whole or not at all, and the locks that guard them."""

import itertools
import json
import os
import random
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, Protocol

from filelock import FileLock, Timeout

from airdata_platform.errors import AirdataError
from airdata_platform.extras import require
from airdata_platform.settings import Settings

Scratch = Callable[[], AbstractContextManager[Path]]


class Busy(Exception):
    """Someone else holds the lock."""


class Lake(Protocol):
    """Keys are relative and use `/`."""

    def address(self, key: str) -> str: ...

    def put(self, local: Path, key: str) -> None:
        """Move a local file in, atomically and durably."""

    def write(self, key: str, data: bytes) -> None: ...

    def open(self, key: str) -> IO[bytes]:
        """A seekable stream. Raises FileNotFoundError."""

    def local(self, key: str) -> AbstractContextManager[Path]:
        """The file on this machine's disk, for reading."""

    def sizes(self, folder: str) -> dict[str, int]:
        """The size of every file below `folder`, by key."""

    def remove(self, key: str) -> None: ...

    def lock(self, name: str, *, wait: bool = True) -> AbstractContextManager[object]:
        """Exclusive among all users of the lake, and freed when its holder dies. Raises `Busy` unless it waits."""

    def confirm_locks(self) -> None:
        """Raises if a lock that this process took has passed to another."""


def checked_key(key: str) -> str:
    if key.startswith("/") or ".." in key.replace("\\", "/").split("/"):
        raise AirdataError(f"{key!r} is not a place in the lake.")
    return key


class FolderLake:
    def __init__(self, root: Path) -> None:
        self.root = root

    def _path(self, key: str) -> Path:
        return self.root / checked_key(key)

    def address(self, key: str) -> str:
        return str(self._path(key))

    @contextmanager
    def _draft(self, key: str) -> Iterator[Path]:
        target = self._path(key)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{uuid.uuid4().hex}")
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    def put(self, local: Path, key: str) -> None:
        with self._draft(key) as draft:
            shutil.move(local, draft)

    def write(self, key: str, data: bytes) -> None:
        with self._draft(key) as draft:
            draft.write_bytes(data)

    def open(self, key: str) -> IO[bytes]:
        return self._path(key).open("rb")

    @contextmanager
    def local(self, key: str) -> Iterator[Path]:
        yield self._path(key)

    def sizes(self, folder: str) -> dict[str, int]:
        found = {}
        for path in self._path(folder).rglob("[!.]*"):
            try:
                if path.is_file():
                    found[path.relative_to(self.root).as_posix()] = path.stat().st_size
            except FileNotFoundError:
                continue  # Another run has just replaced it.
        return found

    def remove(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    @contextmanager
    def lock(self, name: str, *, wait: bool = True) -> Iterator[None]:
        lock = FileLock(self._path(f"locks/{name}.lock"))
        try:
            lock.acquire(timeout=-1 if wait else 0)
        except Timeout:
            raise Busy(name) from None
        try:
            yield
        finally:
            lock.release()

    def confirm_locks(self) -> None:
        """A file lock lasts as long as its process."""


def open_lake(settings: Settings, home: Path, scratch: Scratch) -> Lake:
    if settings.lake and settings.lake.startswith("s3://"):
        require("AIRDATA_LAKE", "s3", "s3fs")
        from airdata_platform.lake.s3 import S3Lake

        return S3Lake(settings, scratch)
    if settings.lake and "://" in settings.lake:
        raise AirdataError("AIRDATA_LAKE must be a folder or s3://bucket/prefix.")
    return FolderLake(home / Path(settings.lake or "lake").expanduser())


def read_json(lake: Lake, key: str) -> Any:
    """The document, or None if there is none."""
    try:
        with lake.open(key) as stream:
            return json.load(stream)
    except FileNotFoundError:
        return None


def write_json(lake: Lake, key: str, document: Any) -> None:
    lake.write(key, json.dumps(document, indent=1).encode())


@contextmanager
def slot(lake: Lake, name: str, count: int) -> Iterator[None]:
    """One of `count` places shared by every run, which keeps the sum of them polite to a source."""
    with ExitStack() as stack:
        for number in itertools.count(random.randrange(count)):
            try:
                stack.enter_context(lake.lock(f"{name}-{number % count}", wait=False))
                break
            except Busy:
                time.sleep(0.1 / count)
        yield
