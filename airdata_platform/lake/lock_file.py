"""A lock among the processes of one machine. Its file exists only while it is held, or after its holder was killed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from airdata_platform.lake.base import Busy
from airdata_platform.waiting import announced_wait

if TYPE_CHECKING:
    from filelock import FileLock


def _is_at(path: Path, descriptor: int) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), path.stat())
    except FileNotFoundError:
        return False


def _acquire(path: Path, *, wait: bool) -> "FileLock":
    """Lock the file that is at `path` now.

    A waiter may have opened the file just before its holder removed it, and a lock on that file keeps nobody out.
    filelock notices only if the file has no name left, but NFS and backups by hard link leave it one.
    """
    from filelock import FileLock

    while True:
        descriptors: list[int] = []
        lock = FileLock(path, on_acquired=descriptors.append)
        lock.acquire(blocking=wait)
        if _is_at(path, descriptors[-1]):
            return lock
        lock.release()


@contextmanager
def lock_file(path: Path, guarded: str, *, wait: bool = True) -> Iterator[None]:
    """Hold the lock at `path`. Raises `Busy` unless it waits. `guarded` names what a long wait is for."""
    try:
        lock = _acquire(path, wait=False)
    except TimeoutError:
        if not wait:
            raise Busy(guarded) from None
        with announced_wait(guarded):
            lock = _acquire(path, wait=True)
    try:
        yield
    finally:
        try:
            # Before the release, since afterwards the file may be the next holder's.
            path.unlink(missing_ok=True)
        finally:
            lock.release()
