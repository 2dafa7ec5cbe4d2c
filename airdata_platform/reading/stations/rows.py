"""Whose each row is, and which rows are no readings."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from airdata_platform.errors import BadInput
from airdata_platform.reading.geography import km_between
from airdata_platform.reading.header import CsvFile
from airdata_platform.reading.stations.cells import Cells, Column
from airdata_platform.reading.stations.clock import HOUR
from airdata_platform.reading.stations.columns import Columns, LeftOut, NoReadings, listed
from airdata_platform.reading.stations.given import Position, position_in
from airdata_platform.reading.stations.headings import span_in
from airdata_platform.reading.stations.indoors import indoor_by_cells
from airdata_platform.reading.stations.layouts import Layout
from airdata_platform.reading.stations.preamble import Station
from airdata_platform.reading.stations.timestamps import Timestamps

_TOLERATED = 0.01
"""The share of a file's rows that may be unreadable."""
_SAME_PLACE_KM = 1
_NO_CODE = re.compile(r"NA|N/A|NaN|nan|null|NULL|None|#[A-Z/0]+[!?]?")
"""Case matters, since Nan is a town."""


class Rows:
    """A file's rows, with their times and stations."""

    def __init__(self, file: CsvFile, columns: Columns, layout: Layout) -> None:
        self._file, self._columns, self._layout = file, columns, layout
        self.cells = cells = Cells(file, columns.used)
        # UK-AIR's data selector closes with this word.
        if len(cells.lines) and cells[columns.time[0]][-1].lower() == "end":
            cells.keep(np.arange(len(cells.lines) - 1))
        if not len(cells.lines):
            raise NoReadings(f"{file.name} has a header and no rows.")
        self.timestamps = self.times_in(*columns.time)
        self._is_ragged = np.isin(cells.lines, list(cells.ragged))
        self._is_damaged = np.isnat(self.timestamps.written) | self._is_ragged
        self._is_long = self.timestamps.is_day | self._are_long()
        self._refuse_if_unusable()
        self.station = self._station_column()
        self.is_faulty = self._is_damaged | self._is_long
        self.left_out: list[LeftOut] = []
        self.by_station = self._by_station()

    def times_in(self, *indexes: int) -> Timestamps:
        columns = [self.cells[index] for index in indexes]
        return Timestamps(self._file.name, columns, self.cells.lines, self._layout.day_first)

    def fault(self, row: int) -> str:
        """Why a faulty row is rejected."""
        if self._is_ragged[row]:
            return f"{self.cells.ragged[self.cells.lines[row]]} cells, not {len(self._file.header)}"
        if self._is_damaged[row]:
            return f"the time cannot be {self.timestamps.column[row][:60]!r}"
        return "it is the mean of more than an hour"

    def _are_long(self) -> np.ndarray:
        """True for each row whose own end or period says that it is longer than an hour."""
        everyone, period = np.arange(len(self.cells.lines)), self._columns.one("period")
        is_long = np.zeros(len(everyone), bool) if period is None else self.cells[period].test(span_in, everyone)
        if self._columns.end is not None:
            span = self.times_in(self._columns.end).written - self.timestamps.written
            # Where the clock changes, an hour may seem to last two.
            says_hour = period is None or self.cells[period].test(re.compile("(?i)hour|horaire").search, everyone)
            is_long |= span > np.where(says_hour, 2 * HOUR, HOUR)
        return is_long

    def _refuse_if_unusable(self) -> None:
        name, lines = self._file.name, self.cells.lines
        if self._is_long.any() and (self._is_long | self._is_damaged).all():
            raise NoReadings(f"{name} has only daily, longer or running means. Only hours and shorter are loaded.")
        damaged = np.flatnonzero(self._is_damaged & self.timestamps.is_data)
        if np.isnat(self.timestamps.written).all():
            raise NoReadings(
                f"{name} has no row with a date and a time of day: line {lines[0]:,} has "
                f"{self.timestamps.column[0][:60]!r}. If another column has them, give --column time=HEADING."
            )
        if len(damaged) > max(1, _TOLERATED * len(lines)) or self._is_damaged.all():
            raise BadInput(
                f"{name}, line {lines[damaged[0]]:,}: {self.fault(damaged[0])}. {len(damaged):,} of {len(lines):,} "
                "rows cannot be read. Correct the file and load it again."
            )

    def _station_column(self) -> Column | None:
        """Of the columns that may tell the station, the first that tells most apart."""
        sound = ~self._is_damaged
        candidates = [Column.joined([self.cells[index] for index in group], "-") for group in self._columns.station]

        def stations_in(column: Column) -> int:
            return sum(bool(column.texts[code]) for code in np.flatnonzero(np.bincount(column.codes[sound])))

        return max(candidates, key=stations_in, default=None)

    def _code(self, text: str) -> str:
        """A station's code, without what a spreadsheet or a data frame has done to it. Empty if the cell has none."""
        if re.fullmatch(r"\d[.,]\d+[eE]\+\d+", text):
            raise BadInput(f"{self._file.name}: the id {text} has lost digits in a spreadsheet. Get the file again.")
        if re.fullmatch(r"\d{1,3}([,. \xa0]\d{3}){2,}", text):
            return re.sub(r"\D", "", text)
        return "" if _NO_CODE.fullmatch(text) else self._layout.code_of(re.sub(r"^(\d+)\.0$", r"\1", text))[:200]

    def _by_station(self) -> dict[str | None, np.ndarray]:
        everyone = np.arange(len(self.cells.lines))
        if self.station is None:
            return {None: everyone}
        codes = self.station.changed(pa.array(list(map(self._code, self.station.texts))))
        named = sorted(code for code, _ in codes.groups(everyone[~self._is_damaged]) if code)
        if len(named) < 2:
            return {next(iter(named), None): everyone}
        is_owned = codes.test(set(named).__contains__, everyone)
        if len(strays := self.cells.lines[~is_owned & self.timestamps.is_data]):
            if len(strays) > max(1, _TOLERATED * len(everyone)):
                raise BadInput(
                    f"{self._file.name}, line {strays[0]:,}: this row names no station, nor do {len(strays) - 1:,} "
                    "more. Fill in the station of each row."
                )
            self.left_out.append(LeftOut(f"line {listed(map(str, strays))}", "it is of no station"))
        groups = dict(codes.groups(everyone[is_owned]))
        return {code: groups[code] for code in named}

    def _positions(self, rows: np.ndarray) -> Iterator[tuple[int, Position, int]]:
        """Each position that these rows give, after the number of them that do and before the first."""
        latitude, longitude = self._columns.one("latitude"), self._columns.one("longitude")
        if latitude is not None and longitude is not None:
            for north, on_parallel in self.cells[latitude].groups(rows):
                for east, there in self.cells[longitude].groups(on_parallel):
                    if position := position_in(north, east):
                        yield len(there), position, there[0]

    def described(self, code: str | None) -> Station:
        """The station with the name and the position that most of its rows give."""
        rows, index = self.by_station[code], self._columns.one("name")
        rows = rows[~self.is_faulty[rows]]
        name = "" if index is None else self.cells[index].commonest(rows)[:200]
        return Station(code, name or code, max(self._positions(rows), default=(0, None))[1], self._is_indoor(rows))

    def _is_indoor(self, rows: np.ndarray) -> bool | None:
        if (index := self._columns.one("indoor")) is None:
            return None
        column = self.cells[index]
        return indoor_by_cells(self._file.header[index], column.texts).get(column.commonest(rows))

    def refuse_if_moving(self, rows: np.ndarray, position: Position | None) -> None:
        for _, other, row in self._positions(rows):
            if position and km_between(*position, *other) > _SAME_PLACE_KM:
                raise BadInput(
                    f"{self._file.name}, line {self.cells.lines[row]:,}: the position is {other[0]},{other[1]}, but "
                    f"{position[0]},{position[1]} in other rows of its station. Give each place a file of its own, or "
                    "give --column station=HEADING."
                )
