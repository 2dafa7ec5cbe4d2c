"""Local folders for work in progress."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from airdata_platform.lake.lock_file import lock_file


def _sweep(root: Path) -> None:
    """Remove the folders of killed processes, which are those whose lock is free."""
    from filelock import FileLock

    for folder in filter(Path.is_dir, root.iterdir()):
        # Its owner may hold the lock, or be removing the folder at this moment.
        with suppress(OSError), FileLock(folder / ".owner", timeout=0):
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def scratch_folder(root: Path) -> Iterator[Path]:
    """A new folder below `root`, removed when the block ends."""
    from filelock import FileLock

    root.mkdir(parents=True, exist_ok=True)
    with lock_file(root / "sweep.lock", str(root)):
        _sweep(root)
        folder = Path(tempfile.mkdtemp(dir=root))
        owner = FileLock(folder / ".owner")
        owner.acquire()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        owner.release()
