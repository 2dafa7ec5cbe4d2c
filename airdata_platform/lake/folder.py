"""The lake in a folder on this machine."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO

from airdata_platform.lake.base import Busy, Lake, checked_key, is_document
from airdata_platform.lake.lock_file import lock_file


def _raise_unless_missing(error: OSError) -> None:
    """A folder that cannot be listed must not pass for an empty one, or a new delivery would replace its first."""
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        raise error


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

    def _files(self, folder: str) -> Iterator[tuple[str, Path]]:
        """The key and the path of each file below `folder`, apart from drafts."""
        top = self.address(folder)
        for parent, _, names in os.walk(top, onerror=_raise_unless_missing, followlinks=True):
            for name in names:
                if not name.startswith("."):
                    yield f"{folder}{parent.removeprefix(top)}/{name}", Path(parent, name)

    def sizes(self, folder: str) -> dict[str, int]:
        sizes = {}
        for key, path in self._files(folder):
            with suppress(FileNotFoundError):  # Another run has just removed it.
                sizes[key] = path.stat().st_size
        return sizes

    def documents(self, folder: str) -> dict[str, bytes]:
        documents = {}
        for key, path in self._files(folder):
            if is_document(key):
                with suppress(FileNotFoundError):
                    documents[key] = path.read_bytes()
        return documents

    def snapshot(self, *folders: str) -> Lake:
        return self

    def summarise(self, folder: str) -> None:
        """Nothing to do: small files are quick to read from a disk."""

    def remove(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def lock(self, name: str, *, wait: bool = True) -> AbstractContextManager[None]:
        return lock_file(self._path(f"locks/{name}.lock"), name, wait=wait)

    def clear_locks(self) -> None:
        for key, path in self._files("locks"):
            # In a folder that several accounts share, the file may be another's.
            with suppress(Busy, PermissionError), lock_file(path, key, wait=False):
                pass

    def locks_last_until(self) -> float:
        return float("inf")

    def confirm_locks(self) -> None:
        """Nothing to do: a file lock lasts as long as its process."""
