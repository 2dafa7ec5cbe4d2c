"""Find a register's column in a CSV file or a workbook, and yield its cells.

The other columns hold addresses. So no message quotes the file, but for a header that plainly names numbers.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from airdata_platform.errors import AirdataError, BadInput
from airdata_platform.reading.header import LINES_SEARCHED, SEPARATORS, check_is_text, check_rows_are_split
from airdata_platform.reading.streams import Opener, unpacked
from airdata_platform.reading.typed import among, choose
from airdata_platform.sources.register.workbooks import is_xlsx, open_sheets

MAX_LINES = 5_000_000
"""Italy's national register, the largest known, has under a million numbers."""
_NAME_OF_NUMBERS = re.compile(r"licen|regist|permi[ts]|number|(\b|_)(id|no|nr|num|code|n[uú]mero)(\b|_)|番号", re.I)
_NAME_OF_STATUS = re.compile(
    r"((licen[cs]e|permit|registration|current) ?)?status|estado|estat|statut|stato|situação", re.I
)
"""Not the status of a renewal, an inspection or a payment, which says nothing of the licence."""
_NAME_OF_EXPIRY = re.compile(
    r"((licen[cs]e|permit|registration)( term)? ?)?((exp|expir(y|es|ed|ation)?) ?(date|on)?|valid ?(until|to|through))"
    r"|(date|fecha|data) (of |de |di |d['’])?(expiry|expiration|caducidad|caducitat|vencimiento|validade|scadenza)"
    r"|gültig bis|ablaufdatum",
    re.I,
)
"""Not the expiry of an insurance or a certificate."""


class Cell(NamedTuple):
    text: str
    line: int
    status: str = ""
    """What its row says of the licence, if the file has a column for that."""
    expiry: str = ""
    """The same for the licence's last day."""
    sheet: str | None = None

    @property
    def position(self) -> str:
        return f"line {self.line:,}" if self.sheet is None else f"sheet {self.sheet}, row {self.line:,}"


class _Header(NamedTuple):
    width: int
    """How many of its cells are filled."""
    row: int
    """Counted from 1."""
    column: int
    """Counted from 0."""
    status_column: int | None
    expiry_column: int | None

    @property
    def columns_read(self) -> int:
        return max(self.column, self.status_column or 0, self.expiry_column or 0) + 1

    def cell(self, cells: Sequence[str], line: int, sheet: str | None = None) -> Cell:
        """The number's cell among those of a row, which may be short."""
        by_column: dict[int | None, str] = dict(enumerate(cells))
        text, status, expiry = (by_column.get(at, "") for at in (self.column, self.status_column, self.expiry_column))
        return Cell(text, line, status, expiry, sheet)


def _first_named(name: re.Pattern[str], headings: Sequence[str]) -> int | None:
    spaced = (" ".join(heading.replace("_", " ").split()) for heading in headings)
    return next((place for place, heading in enumerate(spaced) if name.fullmatch(heading)), None)


def _find_header(name: str, first_rows: Sequence[list[str]], column: str) -> _Header | None:
    """The widest of the rows that name the column, since a title above the header may be the same words."""
    headers = []
    for number, cells in enumerate(first_rows, 1):
        matches = [cell for cell in cells if cell.strip() == column] or among([column], filter(str.strip, cells))
        if len(matches) > 1:
            raise BadInput(f"{name} has the column {column} twice. Remove one.")
        if matches:
            status, expiry = _first_named(_NAME_OF_STATUS, cells), _first_named(_NAME_OF_EXPIRY, cells)
            headers.append(_Header(sum(map(bool, cells)), number, cells.index(matches[0]), status, expiry))
    return max(headers, key=lambda header: header.width, default=None)


def _no_such_column(name: str, column: str, first_rows: Iterable[list[str]]) -> BadInput:
    """The error for a missing column. It suggests only cells that name numbers, from rows that have no number."""
    headers = (row for row in first_rows if not re.search(r"\d{3}", " ".join(row)))
    cells = (cell.strip() for row in headers for cell in row if re.fullmatch(rf"[^\d{SEPARATORS}]{{1,60}}", cell))
    likely = list(dict.fromkeys(filter(_NAME_OF_NUMBERS.search, cells)))[:5]
    hint = f"It has {', '.join(map(repr, likely))}." if likely else "Name the column as its header does."
    return BadInput(f"{name} has no column {column!r} in its first {LINES_SEARCHED} rows. {hint}")


def _workbook_cells(name: str, opener: Opener, column: str, sheets: Sequence[str]) -> Iterator[Cell]:
    with open_sheets(name, opener) as book:
        try:
            named = list(dict.fromkeys(choose(f"sheet in {name} named", title, book) for title in sheets))
        except AirdataError as error:
            raise BadInput(str(error)) from None
        tops = {title: list(islice(book[title](None), LINES_SEARCHED)) for title in named or book}
        headers = {title: header for title in tops if (header := _find_header(name, tops[title], column))}
        if lacking := [title for title in named if title not in headers]:
            raise _no_such_column(f"{name}, sheet {lacking[0]},", column, tops[lacking[0]])
        if not headers:
            raise _no_such_column(name, column, (row for top in tops.values() for row in top))
        # Another sheet may go on with the register, but may as well list the licences that were revoked.
        if len(headers) > 1 and not named:
            fault = f"{name} has the column {column} in several sheets: {', '.join(headers)}."
            raise BadInput(
                f"{fault} Give --sheet for each one that lists valid numbers.",
                in_ui=f"{fault} Under `sheets`, name each one that lists valid numbers, or remove the others.",
            )
        for title, header in headers.items():
            rows = islice(book[title](header.columns_read), header.row, None)
            yield from (header.cell(cells, line, title) for line, cells in enumerate(rows, header.row + 1))


def _records(name: str, opener: Opener, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line that it starts on. Quotes are read strictly, so that none swallows other rows."""
    with unpacked(name, opener) as stream:
        reader = csv.reader(io.TextIOWrapper(stream, "utf-8-sig", newline=""), delimiter=separator, strict=True)
        line = 1
        try:
            for cells in reader:
                if line > MAX_LINES:
                    raise BadInput(f"{name} has more than the limit of {MAX_LINES:,} lines. Load one city's part.")
                yield line, cells
                line = reader.line_num + 1
        except csv.Error:
            raise BadInput(f"{name}, line {line:,}: a quote is not closed where its cell ends. Correct it.") from None


def _csv_cells(name: str, opener: Opener, column: str) -> Iterator[Cell]:
    with unpacked(name, opener) as stream:
        start = stream.read(1 << 16)
    check_is_text(name, start)
    check_rows_are_split(name, start, lambda cells: bool(among([column], cells)))
    lines = list(io.StringIO(start.decode("utf-8-sig", errors="replace"), newline=""))
    tops = {separator: list(islice(csv.reader(lines, delimiter=separator), LINES_SEARCHED)) for separator in SEPARATORS}
    headers = {separator: header for separator in tops if (header := _find_header(name, tops[separator], column))}
    if not headers:
        raise _no_such_column(name, column, (row for top in tops.values() for row in top))
    separator = max(headers, key=lambda separator: headers[separator].width)
    header = headers[separator]
    columns = len(tops[separator][header.row - 1])
    for line, cells in islice(_records(name, opener, separator), header.row, None):
        if columns == 1:
            yield Cell(separator.join(cells).strip(separator), line)
        elif header.column and "".join(cells[columns:]).strip():
            raise BadInput(
                f"{name}, line {line:,}: {len(cells)} cells, not {columns}, so its number cannot be told from the "
                f"rest. Put quotes around the cell that has a {separator!r} in it."
            )
        else:
            yield header.cell(cells, line)


def column_cells(name: str, opener: Opener, column: str, sheets: Sequence[str]) -> Iterator[Cell]:
    """The cells below the column's header, without the empty ones and repeats of the header."""
    is_workbook = is_xlsx(name, opener)
    if sheets and not is_workbook:
        raise BadInput(f"{name} is not a workbook, so it has no sheet {sheets[0]}.")
    cells = _workbook_cells(name, opener, column, sheets) if is_workbook else _csv_cells(name, opener, column)
    return (cell for cell in cells if cell.text.strip() and not among([column], [cell.text]))
