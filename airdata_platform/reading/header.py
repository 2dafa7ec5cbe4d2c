"""Find a CSV file's header and separator. Nothing else is sniffed: the quote is always `"`."""

import csv
import io
import re
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import IO

from airdata_platform.errors import BadInput
from airdata_platform.reading.streams import Opener, not_utf8, unpacked

MAX_RECORD_BYTES = 1 << 20
_SEPARATORS = ",;\t|"
_LINES_SEARCHED = 50

csv.field_size_limit(4 * MAX_RECORD_BYTES)


def normal_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().strip('"').strip().lower())


@dataclass(frozen=True)
class CsvFile:
    name: str
    opener: Opener
    separator: str
    header: tuple[str, ...]
    header_line: int
    body_offset: int

    @contextmanager
    def body(self) -> Iterator[IO[bytes]]:
        with unpacked(self.name, self.opener) as stream:
            stream.read(self.body_offset)
            yield stream

    def ends_with_line_break(self) -> bool:
        with self.body() as stream:
            last = deque(iter(partial(stream.read, 1 << 20), b""), maxlen=1)
        return not last or last[0].endswith((b"\n", b"\r"))

    def records(self) -> Iterator[tuple[int, list[str]]]:
        """Each record with the line it starts on. Slow: for finding the place of a fault."""
        with self.body() as stream:
            reader = csv.reader(io.TextIOWrapper(stream, "utf-8", newline=""), delimiter=self.separator)
            line = self.header_line + 1
            try:
                for cells in reader:
                    if cells:
                        yield line, cells
                    line = self.header_line + reader.line_num + 1
            except csv.Error:
                raise too_long(self.name, line) from None


def too_long(name: str, line: int) -> BadInput:
    return BadInput(
        f"{name}, line {line:,}: a record is longer than the limit of {MAX_RECORD_BYTES >> 20} MiB. "
        "Look there for a quote that is never closed."
    )


def open_csv(name: str, opener: Opener, known: Collection[str]) -> CsvFile:
    """The header is the early line that holds most of the `known` column names, and at least two."""
    with unpacked(name, opener) as stream:
        start = stream.read(1 << 16)
    if not start.strip():
        raise BadInput(f"{name} is empty.")
    if b"\0" in start[:200]:
        raise not_utf8(name)
    if start.lstrip().startswith(b"<"):
        raise BadInput(f"{name} is a web page, not data. The download may have been refused: get the file again.")
    best, best_score, offset = None, 0, 0
    for number, line in enumerate(start.splitlines(keepends=True)[:_LINES_SEARCHED], 1):
        offset += len(line)
        text = line.decode("utf-8-sig", errors="replace").rstrip("\r\n")
        for separator in _SEPARATORS:
            header = tuple(map(normal_name, next(csv.reader([text], delimiter=separator), [])))
            if (score := len(set(header).intersection(known))) > best_score:
                best, best_score = CsvFile(name, opener, separator, header, number, offset), score
    if best is None or best_score < 2:
        first = start.splitlines()[0].decode("utf-8-sig", errors="replace")
        if len(set(map(normal_name, re.split(f"[{_SEPARATORS}]", first))).intersection(known)) > 1:
            raise BadInput(f"{name} has each row in one quoted cell. Split it into columns, or get the file again.")
        raise BadInput(f"{name} has no header that airdata knows. It starts with {first[:80]!r}.")
    if repeated := sorted({column for column in best.header if column in known and best.header.count(column) > 1}):
        raise BadInput(f"{name} has the column {repeated[0]} twice. Remove one.")
    return best
