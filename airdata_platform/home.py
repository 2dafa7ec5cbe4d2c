"""The one folder that holds all state, and the back ends that its settings choose."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from airdata_platform.errors import AirdataError
from airdata_platform.settings import Section, Settings, read_file
from airdata_platform.sources import registry
from airdata_platform.warehouse.base import Warehouse, open_warehouse

if TYPE_CHECKING:
    from airdata_platform.lake.base import Lake

FORMAT = 1
S = TypeVar("S", bound=Section)


class Home:
    def __init__(self, path: Path | str | None = None) -> None:
        self.path = Path(path or os.environ.get("AIRDATA_HOME") or "~/airdata").expanduser().resolve()
        self._marker = self.path / "format.json"
        if self.path.is_file():
            raise AirdataError(f"{self.path} is a file. A home is a folder: choose another with --home.")
        try:
            marker = json.loads(self._marker.read_bytes()) if self._marker.exists() else {"format": FORMAT}
            found = int(marker["format"])
        except (ValueError, KeyError, TypeError):
            raise AirdataError(f"{self._marker} is not airdata's. Choose another folder with --home.") from None
        if found > FORMAT:
            raise AirdataError(f"{self.path} has format {found}, and this release reads {FORMAT}. Upgrade airdata.")
        self.is_demo = bool(marker.get("demo"))

    def create(self, *, demo: bool = False) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        if not self._marker.exists():
            self.is_demo = demo
            draft = self.path / f".format.{os.getpid()}"
            draft.write_text(json.dumps({"format": FORMAT, "demo": demo}))
            draft.replace(self._marker)

    @cached_property
    def _file(self) -> dict[str, Any]:
        return read_file(self.path / "airdata.toml")

    @cached_property
    def settings(self) -> Settings:
        settings = Settings.read({name: value for name, value in self._file.items() if name not in registry.NAMES})
        # Generated rows must never reach a user's lake or warehouse, whatever the environment says.
        return Settings.model_construct() if self.is_demo else settings

    def section(self, name: str, model: type[S]) -> S:
        values = self._file.get(name, {})
        if not isinstance(values, dict):
            raise AirdataError(f"In airdata.toml, {name} must be a table: [{name}].")
        return model.read(values, name)

    @cached_property
    def lake(self) -> "Lake":
        from airdata_platform.lake.base import open_lake

        return open_lake(self.settings, self.path, self.scratch)

    @cached_property
    def warehouse(self) -> Warehouse:
        return open_warehouse(self.settings, self.path, lambda: self.lake)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A local folder for work in hand. Those of killed processes are swept when the next one is made."""
        from filelock import FileLock, Timeout

        root = self.path / "scratch"
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / "sweep.lock"):
            for left in filter(Path.is_dir, root.iterdir()):
                try:
                    with FileLock(left / ".owner", timeout=0):
                        shutil.rmtree(left, ignore_errors=True)
                except (Timeout, FileNotFoundError):
                    continue
            folder = Path(tempfile.mkdtemp(dir=root))
            owner = FileLock(folder / ".owner")
            owner.acquire()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            owner.release()
