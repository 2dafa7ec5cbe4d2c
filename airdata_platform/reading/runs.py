"""Stream a CSV file of a row a day, such as a calendar, as runs of days with the same values."""

from collections.abc import Iterator, Mapping

import pyarrow as pa

from airdata_platform.reading.batches import Texts
from airdata_platform.reading.header import CsvFile
from airdata_platform.reading.overlap import in_lots, read_ahead
from airdata_platform.reading.rows import RowReader
from airdata_platform.tables.account import Account
from airdata_platform.tables.declaration import Column, Table
from airdata_platform.tables.runs import folded, run_ends

_RUNS_AT_A_TIME = 400_000


class RunReader(RowReader):
    """A `RowReader` for a `table` that has a `last_day`. The account still counts the file's records."""

    def __init__(
        self, file: CsvFile, columns: Mapping[str, Column], account: Account, table: Table, *, tolerated: float
    ) -> None:
        super().__init__(file, columns, account, tolerated=tolerated)
        self._table = table
        [self._day] = (name for name, column in columns.items() if column.name == table.key[-1])
        self._encoded = [self._day]

    def __iter__(self) -> Iterator[pa.Table]:
        """Each table costs the gate a fixed time, so the few runs of several batches go together."""
        for lot in in_lots(super().__iter__(), len, _RUNS_AT_A_TIME):
            yield pa.concat_tables(lot)

    def _batches(self) -> Iterator[Texts]:
        """Arrow splits so many short records in its caller's thread, which is as much work as all the rest."""
        return read_ahead(super()._batches())

    def _read_batch(self, texts: Texts) -> pa.Table:
        """Equal texts are equal values, so of a run only the days and the first record need parsing."""
        days = self._parse({self._day: texts[self._day]})[self._day].values
        firsts, lasts = run_ends(days, [text for name, text in texts.items() if name != self._day])
        typed = self._parse({name: text.take(firsts) for name, text in texts.items()})
        if self._faults(typed) or any(result.unreadable for result in typed.values()):
            # Each record that is rejected or loses a value goes on the account.
            return folded(self._table, super()._read_batch(texts))
        self._position += len(days)
        self._account.read += len(days)
        return self._rows(typed).append_column(self._table.last_day, days.take(lasts))
