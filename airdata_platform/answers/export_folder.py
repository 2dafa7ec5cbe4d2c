"""Put an export into its folder in place of the earlier one, so that nothing is left behind if it is stopped.

The files are written without names, and the system frees such files when their process ends, however it ends. They
are named only when all are complete. For that short time a journal lists the files of both exports, so that the next
export knows what to remove.
"""

import errno
import fcntl
import hashlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from airdata_platform.errors import AirdataError
from airdata_platform.lake.raw import sha256_of

PACKAGE, PACKAGE_NAME = "datapackage.json", "airdata-export"
JOURNAL = "unfinished-export.txt"
_JOURNAL_TITLE = "An export was stopped while it replaced these files. Run it again before you share this folder."
_INCOMING = ".incoming"
"""Ends the name of a new file until the earlier export is gone."""
_HIDDEN_DRAFT = re.compile(r"\.draft[a-z0-9_]{8}")
_FILE_OF_A_HIDDEN_DRAFT = re.compile(r"(airbnb|air|gold|ops)\.\w+\.(csv|parquet)|boundaries\.geojson|datapackage\.json")


class Draft:
    """The files of an export that is being written."""

    def __init__(self, folder: Path, open_files: ExitStack) -> None:
        self._folder, self._open_files = folder, open_files
        self.files: dict[str, BinaryIO] = {}

    def create(self, name: str) -> BinaryIO:
        """A new file that will have this name."""
        if name in self.files:
            raise AirdataError(f"Two tables would be written to {name}. Rename one of them.")
        self.files[name] = self._open_files.enter_context(self._unnamed_file())
        return self.files[name]

    def _unnamed_file(self) -> BinaryIO:
        # Unlike a temporary file, this kind can be given a name later. Only Linux has it, and not on every disk.
        with suppress(AttributeError, OSError):
            return os.fdopen(os.open(self._folder, os.O_TMPFILE | os.O_RDWR, 0o666), "w+b")
        return tempfile.TemporaryFile(dir=self._folder)

    def size_and_hash(self, name: str) -> tuple[int, str]:
        file = self.files[name]
        file.seek(0)
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[arg-type]
        return file.tell(), sha256

    def save(self, name: str, target: Path) -> None:
        """Give a file a path, or else copy it there."""
        with self.files[name] as file, _opened(target.parent) as folder:
            file.flush()
            try:
                os.link(f"/proc/self/fd/{file.fileno()}", target.name, dst_dir_fd=folder, follow_symlinks=True)
            except OSError:
                file.seek(0)
                with target.open("wb") as copy:
                    shutil.copyfileobj(file, copy)


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keep other exports out. The folder itself is locked, since a lock file would be shared with it."""
    with _opened(folder) as descriptor:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise AirdataError(
                f"Another export is writing to {folder}. Wait for it, or choose another folder."
            ) from None
        except OSError:
            pass  # Some network disks cannot lock a folder.
        yield


def _remove_hidden_drafts(out: Path) -> None:
    """Remove what stopped exports of earlier releases left, which may be reviewers' names and words."""
    for folder in out.iterdir():
        if _HIDDEN_DRAFT.fullmatch(folder.name) and folder.is_dir() and not folder.is_symlink():
            for path in folder.iterdir():
                if _FILE_OF_A_HIDDEN_DRAFT.fullmatch(path.name):
                    path.unlink()
            if not any(folder.iterdir()):
                folder.rmdir()


def _journalled_files(out: Path) -> set[str]:
    """The names in the journal of a stopped export, if there is one."""
    if not (out / JOURNAL).exists():
        return set()
    return {Path(line).name for line in (out / JOURNAL).read_text("utf-8").splitlines()[1:] if line}


def _remove_incoming(out: Path) -> None:
    """Remove the files that a stopped export had not yet put in place."""
    for name in _journalled_files(out):
        (out / f"{name}{_INCOMING}").unlink(missing_ok=True)


def _packaged_files(out: Path) -> dict[str, str] | None:
    """By name, the hash of each file that an earlier export describes. None if there is no such description."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        package = json.loads((out / PACKAGE).read_bytes())
        if package["name"] == PACKAGE_NAME:
            return {Path(resource["path"]).name: resource["hash"] for resource in package["resources"]}
    return None


def _earlier_files(out: Path) -> set[str]:
    """The names of the files that exports wrote, which may be replaced. Raises if the folder is the user's own."""
    if journalled := _journalled_files(out):
        return journalled
    hashes = _packaged_files(out)
    if hashes is None:
        if any(path.name != JOURNAL for path in out.glob("[!.]*")):
            raise AirdataError(f"{out} is not empty, and is no earlier export. Choose another folder.")
        return set()
    for name, stated in hashes.items():
        if (out / name).exists() and stated != f"sha256:{sha256_of(out / name)}":
            raise AirdataError(
                f"{out / name} was changed after it was exported, and would be lost. "
                "Rename or delete it, or choose another folder."
            )
    return {*hashes, PACKAGE}


def _write_journal(out: Path, names: set[str]) -> None:
    """Replace the journal in one step, so that a full disk cannot cut it short."""
    incoming = out / f".{JOURNAL}{_INCOMING}"
    try:
        incoming.write_text("\n".join([_JOURNAL_TITLE, *sorted(names), ""]), "utf-8")
        incoming.replace(out / JOURNAL)
    finally:
        incoming.unlink(missing_ok=True)


def _swap(out: Path, earlier: set[str], new: list[str]) -> None:
    """Put the incoming files in place of the earlier ones. It can be repeated, and needs no space on the disk."""
    for name in earlier.difference(new):
        (out / name).unlink(missing_ok=True)
    for name in sorted(new, key=lambda name: name == PACKAGE):
        with suppress(FileNotFoundError):
            (out / f"{name}{_INCOMING}").replace(out / name)
    (out / JOURNAL).unlink(missing_ok=True)


def _publish(out: Path, earlier: set[str], draft: Draft) -> None:
    new = list(draft.files)
    for name in new:
        if name not in earlier and os.path.lexists(out / name):
            raise AirdataError(f"{out / name} is not from an export, and would be lost. Rename it or move it.")
    was_unfinished = (out / JOURNAL).exists()
    try:
        _write_journal(out, earlier.union(new))
        for name in new:
            draft.save(name, out / f"{name}{_INCOMING}")
    except BaseException:
        _remove_incoming(out)
        if not was_unfinished:
            (out / JOURNAL).unlink(missing_ok=True)
        raise
    try:
        _swap(out, earlier, new)
    except KeyboardInterrupt:
        _swap(out, earlier, new)
        raise


@contextmanager
def replacing_export(out: Path) -> Iterator[Draft]:
    """A draft that replaces the export in the folder `out` if the block succeeds, and vanishes otherwise."""
    is_new = not out.exists()
    if not is_new and not out.is_dir():
        raise AirdataError(f"{out} is a file. --out takes a folder.")
    out.mkdir(parents=True, exist_ok=True)
    with _locked(out):
        try:
            _remove_hidden_drafts(out)
            _remove_incoming(out)
            earlier = _earlier_files(out)
            with ExitStack() as open_files:
                draft = Draft(out, open_files)
                yield draft
                _publish(out, earlier, draft)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            raise AirdataError(
                f"The export does not fit into {out}: {error.strerror}. Nothing was changed. "
                "Make room, or export less with --city or --table."
            ) from None
        finally:
            if is_new and not any(out.iterdir()):
                out.rmdir()
