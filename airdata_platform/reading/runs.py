"""Stream a CSV file of a row a day, such as a calendar, as runs of days with the same values."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain

import pyarrow as pa

from airdata_platform.errors import BadInput
from airdata_platform.reading.batches import Texts, text_batches
from airdata_platform.reading.columns import Typed
from airdata_platform.reading.header import MAX_RECORD_BYTES, CsvFile
from airdata_platform.reading.overlap import in_lots, overlapped
from airdata_platform.reading.repeated_lines import ANY_DAY, LineRuns, runs_of_lines
from airdata_platform.reading.rows import RowReader
from airdata_platform.tables.account import Account
from airdata_platform.tables.declaration import Column, Table
from airdata_platform.tables.runs import folded, run_ends

_RUNS_AT_A_TIME = 400_000
_BLOCK_BYTES = 8 << 20


class RunReader(RowReader):
    """A `RowReader` for a `table` that has a `last_day`. The account still counts the file's records.

    It parses one line of each run. From the first block of lines that is in any way unusual, it splits every record.
    """

    def __init__(
        self, file: CsvFile, columns: Mapping[str, Column], account: Account, table: Table, *, tolerated: float
    ) -> None:
        super().__init__(file, columns, account, tolerated=tolerated)
        self._table = table
        [self._day] = (name for name, column in columns.items() if column.name == table.key[-1])
        self._encoded = [self._day]
        self._unusual_from: int | None = None
        """Where that block starts, in bytes after the header."""

    def __iter__(self) -> Iterator[pa.Table]:
        """Each table costs the gate a fixed time, so the few runs of several batches go together."""
        for lot in in_lots(chain(self._usual_blocks(), super().__iter__()), len, _RUNS_AT_A_TIME):
            yield pa.concat_tables(lot)

    def _usual_blocks(self) -> Iterator[pa.Table]:
        offset = 0
        with self._file.body() as stream:
            blocks = iter(lambda: stream.read(_BLOCK_BYTES) + stream.readline(MAX_RECORD_BYTES), b"")
            for runs in overlapped(runs_of_lines, blocks):
                if runs is None or (rows := self._read_lines(runs)) is None:
                    self._unusual_from = offset
                    return
                offset += runs.byte_count
                yield rows

    def _batches(self) -> Iterator[Texts]:
        if self._unusual_from is not None:
            yield from text_batches(self._file, self._columns, self._count_ragged, self._encoded, self._unusual_from)

    def _cells(self, lines: pa.Array) -> Texts | None:
        """None unless each line is one record, and has `ANY_DAY` in the column of days."""
        # The last goes in twice, so that a quote which it leaves open loses a record too.
        text = lines.buffers()[2][: lines.total_values_length].to_pybytes() + lines[-1].as_py()
        file = replace(self._file, opener=lambda: io.BytesIO(text), body_offset=0)
        try:
            [texts] = text_batches(file, self._columns, encoded=self._encoded)
        except (BadInput, ValueError):
            return None
        days = texts[self._day]
        if len(days) != len(lines) + 1 or days.null_count or days.dictionary.to_pylist() != [ANY_DAY]:
            return None
        return {name: text[:-1] for name, text in texts.items()}

    def _read_lines(self, runs: LineRuns) -> pa.Table | None:
        """None if any line is faulty, or if none repeats, as when they are numbered."""
        if len(runs.lines) == runs.line_count or (texts := self._cells(runs.lines)) is None:
            return None
        typed = self._parse(texts | {self._day: runs.days.cast(pa.string())})
        if self._has_losses(typed):
            return None
        return self._runs(typed | {self._day: Typed(runs.first_days, None)}, runs.last_days, runs.line_count)

    def _read_batch(self, texts: Texts) -> pa.Table:
        """Equal texts are equal values, so of a run only the days and the first record need parsing."""
        days = self._parse({self._day: texts[self._day]})[self._day].values
        firsts, lasts = run_ends(days, [text for name, text in texts.items() if name != self._day])
        typed = self._parse({name: text.take(firsts) for name, text in texts.items()})
        if self._has_losses(typed):
            # Each record that is rejected or loses a value goes on the account.
            return folded(self._table, super()._read_batch(texts))
        return self._runs(typed, days.take(lasts), len(days))

    def _has_losses(self, typed: Mapping[str, Typed]) -> bool:
        return bool(self._faults(typed)) or any(result.unreadable for result in typed.values())

    def _runs(self, typed: Mapping[str, Typed], last_days: pa.Array, records: int) -> pa.Table:
        self._position += records
        self._account.read += records
        return self._rows(typed).append_column(self._table.last_day, last_days)
