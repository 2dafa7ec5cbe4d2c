"""What became of every row of one file."""

from dataclasses import dataclass, field
from typing import NamedTuple

RECORD_CHARACTERS = 500


class Reject(NamedTuple):
    line: int
    reason: str
    record: str


@dataclass
class Account:
    subject: str
    file: str
    sha256: str
    table: str | None = None
    read: int = 0
    kept: int = 0
    duplicate: int = 0
    skipped: int = 0
    nulled: int = 0
    rejects: list[Reject] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warning: str | None = None
    """Set when the file gave no rows although the rest of its partition loads. The table's check then warns."""

    def reject(self, line: int, reason: str, record: str) -> None:
        self.rejects.append(Reject(line, reason.replace("\0", ""), record[:RECORD_CHARACTERS].replace("\0", "")))
