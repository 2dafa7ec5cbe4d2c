"""Find a file's header, and read what the lines above it say."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from airdata_platform.errors import AirdataError
from airdata_platform.reading.header import LINES_SEARCHED, SEPARATORS, CsvFile, check_is_text, check_rows_are_split
from airdata_platform.reading.stations.given import Position, position_in, zone_name
from airdata_platform.reading.stations.headings import key, meaning, quantities_in, words
from airdata_platform.reading.stations.quantities import PARTICLES, POLLUTANTS, UNCONVERTIBLE, Quantity
from airdata_platform.reading.streams import Opener, unpacked

DATE_ORDERS = {True: "Dates have the day first.", False: "Dates have the month first."}
_MOMENT = re.compile(r"""["' ]*(\d{1,4}[-/.]\d\d?[-/.]\d\d|\d{8})""")
_SURELY_ROWS = 6
"""No preamble has so many lines with a date in a row."""
_SITE_LABEL = re.compile(r"(site|station|location)( name)?|serial (id|number)")
_OTHER_GAS = re.compile(r"\b(co|no|nox|so2|carbon|nitr\w+|sul\w+)\b")


class Station(NamedTuple):
    code: str | None = None
    """What the publisher calls it in each of its files. None if the file names no station."""
    name: str | None = None
    position: Position | None = None
    is_indoor: bool | None = None


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _possible_headers(name: str, opener: Opener, lines: Sequence[bytes]) -> Iterator[CsvFile]:
    """The file as it would be with each separator and each of these lines as its header, unless that holds a date."""
    offset = dated_in_a_row = 0
    for number, line in enumerate(lines, 1):
        offset += len(line)
        text = line.decode("utf-8-sig", errors="replace").rstrip("\r\n")
        splits = {mark: _cells(text, mark) for mark in SEPARATORS if mark in text}
        is_dated = any(_MOMENT.match(cell) for cells in splits.values() for cell in cells)
        dated_in_a_row = dated_in_a_row + 1 if is_dated else 0
        if dated_in_a_row == _SURELY_ROWS:
            return
        if not is_dated:
            yield from (CsvFile(name, opener, mark, tuple(cells), number, offset) for mark, cells in splits.items())


def find_header(name: str, opener: Opener, given: Collection[str]) -> tuple[CsvFile, list[str]]:
    """The file, with its headings as they are written, and the lines above them.

    The header is the early line with most headings that mean something or are `given`, or else the widest.
    """
    given_keys = set(map(key, given))

    def known_among(cells: Sequence[str]) -> int:
        return sum(bool(meaning(cell)) or key(cell) in given_keys for cell in cells)

    def rank(file: CsvFile) -> tuple[int, int]:
        known = known_among(file.header)
        return known if known > 1 else 0, sum(map(bool, file.header))

    with unpacked(name, opener) as stream:
        start = stream.read(1 << 16)
    check_is_text(name, start)
    check_rows_are_split(name, start, lambda cells: known_among(cells) > 1 and not any(map(_MOMENT.match, cells)))
    lines = start.splitlines(keepends=True)[:LINES_SEARCHED]
    texts = [line.decode("utf-8-sig", errors="replace").rstrip("\r\n") for line in lines]
    first_line = CsvFile(name, opener, ",", tuple(_cells(texts[0], ",")), 1, len(lines[0]))
    file = max(_possible_headers(name, opener, lines), key=rank, default=first_line)
    return file, texts[: file.header_line - 1]


class Preamble:
    """The lines above the header."""

    def __init__(self, lines: Sequence[str], separator: str) -> None:
        self.text = "\n".join(lines)
        self._rows = [_cells(line, separator) for line in lines]

    def _labelled(self, label: re.Pattern[str]) -> dict[int, str]:
        """By column, the values in the first line with this label. One may share the label's cell, after a colon."""
        for cells in filter(None, self._rows):
            first, _, rest = cells[0].partition(":")
            values = {index: cell for index, cell in enumerate([rest.strip(), *cells[1:]]) if cell}
            if values and label.fullmatch(words(first)):
                return values
        return {}

    def sites(self, *, unlabelled: bool) -> dict[int, Station]:
        """The stations that stand side by side, by their first columns. There is usually one or none.

        If `unlabelled`, a line with nothing above the date and the time names them too.
        """
        names = self._labelled(_SITE_LABEL)
        if unlabelled and not names:
            cells = next((cells for cells in self._rows if not any(cells[:2]) and any(cells)), [])
            names = {index: cell for index, cell in enumerate(cells) if cell}
        latitudes, longitudes = (self._labelled(re.compile(label)) for label in ("lat(itude)?", "lon(g|gitude)?"))
        sites = {}
        for index in names or list(latitudes)[:1]:
            name = names.get(index, "")[:200] or None
            sites[index] = Station(name, name, position_in(latitudes.get(index, ""), longitudes.get(index, "")))
        return sites

    def clock(self) -> tuple[str | None, str | None]:
        """The zone, and whether hours are ending or beginning, if a line declares both."""
        declared = re.search(r"(?:GMT|UTC),? hour (ending|beginning)", self.text, re.IGNORECASE)
        return ("UTC", declared[1].lower()) if declared else (None, None)

    def day_first(self) -> bool | None:
        return next((day_first for day_first, line in DATE_ORDERS.items() if line in self.text), None)

    def offset(self) -> str | None:
        """The zone in a line such as `(UTC-05:00) Eastern Time`."""
        if found := re.search(r"\((UTC[^)]*)\)", self.text):
            with suppress(AirdataError):
                return zone_name(found[1])
        return None

    def issued(self) -> datetime | None:
        """The day on which UK-AIR supplied the file."""
        if found := re.search(r"(?:supplied by|from Defra).* on (\d\d?/\d\d?/\d{4})", self.text):
            with suppress(ValueError):
                return datetime.strptime(found[1], "%d/%m/%Y")
        return None

    def unit_of(self, quantity: Quantity) -> str | None:
        """The unit that is given for this pollutant, or else for all values."""
        if quantity.name not in POLLUTANTS:
            return None
        kind = set(PARTICLES) if quantity.name in PARTICLES else {quantity.name}
        own, general = set(), set()
        for phrase in re.split(r"[,;]\s|\. |\n", self.text):
            unit, text, named = quantity.unit_in(phrase), words(phrase), set(quantities_in(phrase))
            named |= set(PARTICLES) if re.search(r"\b(pm|partic\w+)\b", text) else set()
            named |= {"no2", "o3"} if re.search(r"\bgas(es)?\b", text) else set()
            if unit is None or (unit == UNCONVERTIBLE and not re.search(r"\bunits?\b", text)):
                continue
            if named and named <= kind | {"no2", "o3"} and named & kind:
                own.add(unit)
            elif not named and not _OTHER_GAS.search(text):
                general.add(unit)
        units = own or general
        return units.pop() if len(units) == 1 else None
