"""The files in a source's inbox, and the complaints about those that cannot be loaded."""

import json
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from airdata_platform.lake.raw import hash_of

_UNFINISHED = (".part", ".partial", ".crdownload", ".tmp", ".filepart")
_NOT_DATA = re.compile(r"[.~].*|__MACOSX|thumbs\.db|desktop\.ini|(readme|licen[cs]e)\b.*|.*\.md", re.IGNORECASE)


@dataclass(frozen=True)
class Complaint:
    """Why some dropped files were not loaded. It lapses when one of them is changed or removed."""

    message: str
    files: list[str]
    """Relative to the inbox."""
    signature: int


class InboxFolder:
    def __init__(self, home: Path, source: str) -> None:
        self.path = home / "inbox" / source
        self._complaints = home / "inbox" / f".{source}-complaints.json"

    def files(self) -> list[Path]:
        """Relative to the inbox, without notes such as a README and what file managers leave behind."""
        paths = [path.relative_to(self.path) for path in sorted(self.path.rglob("*")) if path.is_file()]
        return [path for path in paths if not any(_NOT_DATA.fullmatch(part) for part in path.parts)]

    def signature(self, files: Sequence[Path], settle_seconds: float = 0) -> int | None:
        """A number that changes when one of the files does. None if one is gone, or may still be growing."""
        try:
            states = [(path, (self.path / path).stat()) for path in files]
        except FileNotFoundError:
            return None
        # ctime, since a copy may keep its original's mtime.
        last_change = max(state.st_ctime for _, state in states)
        if time.time() - last_change < settle_seconds or any(path.suffix in _UNFINISHED for path in files):
            return None
        return hash_of(sorted((path.name, state.st_size, state.st_mtime_ns) for path, state in states))

    def complaints(self) -> dict[str, Complaint]:
        """Those that still hold, by the file or the group of files that they are about."""
        stored = json.loads(self._complaints.read_bytes()) if self._complaints.exists() else {}
        complaints = {name: Complaint(**fields) for name, fields in stored.items()}
        return {
            name: complaint
            for name, complaint in complaints.items()
            if self.signature([Path(file) for file in complaint.files]) == complaint.signature
        }

    def save_complaints(self, complaints: Mapping[str, Complaint]) -> None:
        if complaints or self._complaints.exists():
            draft = self._complaints.with_suffix(".draft")
            draft.write_text(json.dumps({name: asdict(complaint) for name, complaint in complaints.items()}))
            draft.replace(self._complaints)

    def complaint_lines(self) -> list[str]:
        return [f"inbox/{self.path.name}/{name}: {found.message}" for name, found in sorted(self.complaints().items())]
