"""The lake in a folder on this machine."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from airdata_platform.lake.base import Busy, checked_key
from airdata_platform.waiting import announced_wait


class FolderLake:
    def __init__(self, root: Path) -> None:
        self.root = root

    def _path(self, key: str) -> Path:
        return self.root / checked_key(key)

    def address(self, key: str) -> str:
        return str(self._path(key))

    @contextmanager
    def _draft(self, key: str) -> Iterator[Path]:
        """A hidden file to write, which takes the place of `key` when the block ends."""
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

    def open(self, key: str, *, read_ahead: bool = True) -> IO[bytes]:
        return self._path(key).open("rb")

    @contextmanager
    def local(self, key: str) -> Iterator[Path]:
        yield self._path(key)

    def sizes(self, folder: str) -> dict[str, int]:
        sizes = {}
        for path in self._path(folder).rglob("[!.]*"):
            try:
                if path.is_file():
                    sizes[path.relative_to(self.root).as_posix()] = path.stat().st_size
            except FileNotFoundError:
                continue  # Another run has just replaced it.
        return sizes

    def remove(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    @contextmanager
    def lock(self, name: str, *, wait: bool = True) -> Iterator[None]:
        lock = FileLock(self._path(f"locks/{name}.lock"))
        try:
            with announced_wait(name):
                lock.acquire(timeout=-1 if wait else 0)
        except Timeout:
            raise Busy(name) from None
        try:
            yield
        finally:
            lock.release()

    def confirm_locks(self) -> None:
        """Nothing to do: a file lock lasts as long as its process."""
