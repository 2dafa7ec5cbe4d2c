"""Stream a CSV file as typed batches, with every record kept or rejected on its account."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from airdata_platform.errors import BadInput
from airdata_platform.reading.batches import Texts, text_batches
from airdata_platform.reading.columns import TEXT_TYPES, ColumnReader, Refused, Typed
from airdata_platform.reading.header import CsvFile
from airdata_platform.reading.values import Spelling
from airdata_platform.tables.account import Account
from airdata_platform.tables.declaration import Column, Type

_MAX_REJECTS = 1_000_000


def spelling_of(file: CsvFile, columns: Mapping[str, Column]) -> Spelling:
    """How the file writes numbers and dates. It is read for that only if a value turns out to be ambiguous."""

    def distinct_texts(*types: Type) -> Iterator[pa.Array]:
        names = [name for name, column in columns.items() if column.type in types and name in file.header]
        for batch in text_batches(file, names, encoded=names):
            yield from (text.dictionary for text in batch.values())

    def numbers() -> set[str]:
        """One of each shape, which is all that shows a decimal mark. Nearly every latitude is another number."""
        shapes: set[str] = set()
        for texts in distinct_texts(Type.INTEGER, Type.FLOAT, Type.MONEY):
            ones = pc.replace_substring_regex(texts, "[2-9]", "1")
            shapes.update(pc.unique(pc.replace_substring_regex(ones, r"\d{4,}", "1111")).to_pylist())
        return shapes

    def dates() -> Iterator[str]:
        for texts in distinct_texts(Type.DATE, Type.TIMESTAMP):
            yield from texts.to_pylist()

    return Spelling(file.separator, numbers, dates)


def _is_wrapped(file: CsvFile, cells: Sequence[str]) -> bool:
    """Whether the record is all in its first cell, as a spreadsheet saves a file that it opened as one column."""
    separators = cells[0].count(file.separator)
    return separators >= len(file.header) // 2 and not "".join(cells[1:]).strip()


class RowReader:
    """Iterates over a file's rows as typed tables, and fills in its `account`.

    `columns` maps the file's names to declared columns; those that the file lacks are left out.
    A record is rejected if it has the wrong number of cells or lacks a required value. Any other unreadable value
    becomes null.

    strict     refuse the file at the first rejected record or unreadable value
    tolerated  refuse the file if more than this share of its records is rejected
    ungrouped  the source writes no thousands marks
    rules      by column, a function that marks the values that reject their record
    repair     changes a batch's text before it is parsed
    """

    def __init__(
        self,
        file: CsvFile,
        columns: Mapping[str, Column],
        account: Account,
        *,
        strict: bool = False,
        tolerated: float = 0.01,
        ungrouped: bool = False,
        rules: Mapping[str, Callable[[pa.Array], pa.Array]] | None = None,
        repair: Callable[[Texts], None] | None = None,
    ) -> None:
        if missing := [name for name, column in columns.items() if column.required and name not in file.header]:
            raise BadInput(f"{file.name}, line {file.header_line}: the header has no column {', '.join(missing)}.")
        self._file, self._account = file, account
        self._strict, self._tolerated = strict, tolerated
        self._rules, self._repair = rules or {}, repair
        self._columns = {name: column for name, column in columns.items() if name in file.header}
        spelling = spelling_of(file, self._columns)
        spelling.ungrouped = ungrouped
        self._readers = {name: ColumnReader(column, spelling) for name, column in self._columns.items()}
        self._encoded = [name for name, column in self._columns.items() if column.type not in TEXT_TYPES and not repair]
        """The columns that Arrow reads as dictionaries."""
        self._ragged = 0
        """Records with the wrong number of cells."""
        self._position = 0
        """Records read so far that have the right number of cells."""
        self._reasons: dict[int, str] = {}
        """Why each of those was rejected, by its position."""
        self._nulled: Counter[str] = Counter()

    def __iter__(self) -> Iterator[pa.Table]:
        for texts in self._batches():
            if self._repair:
                self._repair(texts)
            rows = self._read_batch(texts)
            if self._rejected > (0 if self._strict else _MAX_REJECTS):
                break
            yield rows
        self._account.read += self._ragged
        self._account.nulled += self._nulled.total()
        if self._nulled:
            counts = ", ".join(f"{name} ({count:,})" for name, count in self._nulled.items())
            self._account.notes.append(f"unreadable values: {counts}")
        if self._rejected:
            self._record_rejects()

    def _batches(self) -> Iterator[Texts]:
        return text_batches(self._file, self._columns, self._count_ragged, self._encoded)

    @property
    def _rejected(self) -> int:
        return self._ragged + len(self._reasons)

    def _count_ragged(self) -> None:
        self._ragged += 1

    def _parse(self, texts: Texts) -> dict[str, Typed]:
        typed = {}
        for name, text in texts.items():
            try:
                typed[name] = self._readers[name].read(text)
            except Refused as refused:
                raise BadInput(f"{self._place(name, refused.text)}: {refused.cause}.") from None
        return typed

    def _rows(self, typed: Mapping[str, Typed]) -> pa.Table:
        return pa.table({self._columns[name].name: result.values for name, result in typed.items()})

    def _read_batch(self, texts: Texts) -> pa.Table:
        typed = self._parse(texts)
        rows = self._rows(typed)
        faults = self._faults(typed)
        keep = self._reject(texts, faults) if faults else None
        for name, result in typed.items():
            if result.unreadable and (lost := pc.and_(result.unreadable, True if keep is None else keep).true_count):
                self._nulled[name] += lost
        self._position += len(rows)
        rows = rows if keep is None else rows.filter(keep)
        self._account.read += len(rows)
        return rows

    def _faults(self, typed: Mapping[str, Typed]) -> dict[str, pa.Array]:
        """For each column that rejects any row, a mask of those rows."""
        faults = {}
        if self._strict:
            faults = {name: result.unreadable for name, result in typed.items() if result.unreadable}
        for name, result in typed.items():
            if self._columns[name].required and result.values.null_count:
                faults[name] = result.values.is_null()
        for name, rule in self._rules.items():
            broken = rule(typed[name].values).fill_null(False)
            if broken.true_count:
                faults[name] = pc.or_(faults.get(name, broken), broken)
        return faults

    def _reject(self, texts: Texts, faults: Mapping[str, pa.Array]) -> pa.Array:
        """Note why each faulty row goes, and return the mask of those that stay. A blank row goes uncounted."""
        faulty = reduce(pc.or_, faults.values())
        cells = {name: text.filter(faulty).cast(pa.string()).fill_null("") for name, text in texts.items()}
        not_blank = reduce(pc.or_, (pc.not_equal(pc.utf8_trim_whitespace(text), "") for text in cells.values()))
        indexes = pc.indices_nonzero(faulty)
        self._account.read += not_blank.true_count
        for name, fault in faults.items():
            at_fault = pc.and_(fault.filter(faulty), not_blank)
            bad_texts = cells[name].filter(at_fault).to_pylist()
            for index, text in zip(indexes.filter(at_fault).to_pylist(), bad_texts, strict=True):
                reason = f"{name} cannot be {text[:60]!r}" if text.strip() else f"{name} is empty"
                self._reasons.setdefault(self._position + index, reason)
        return pc.invert(faulty)

    def _place(self, name: str, text: str) -> str:
        """The file, line and column where `text` first stands."""
        index = self._file.header.index(name)
        for line, cells in self._file.records():
            if cells[index : index + 1] == [text]:
                return f"{self._file.name}, line {line:,}, column {name}"
        return f"{self._file.name}, column {name}"

    def _records_with_reasons(self) -> Iterator[tuple[int, list[str], str | None]]:
        """Each record's line, its cells, and why it is rejected, if it is."""
        file, position = self._file, 0
        start_of_a_row = re.compile(rf"\n\d+{re.escape(file.separator)}")
        for line, cells in file.records():
            if len(cells) == len(file.header):
                reason = self._reasons.get(position)
                position += 1
            elif any(map(start_of_a_row.search, cells)):
                raise BadInput(f"{file.name}, line {line:,}: a quote is never closed, so later rows ran into it.")
            else:
                is_blank = not "".join(cells).strip(" \t\x1a")
                reason = None if is_blank else f"{len(cells)} cells, not {len(file.header)}"
            if reason and _is_wrapped(file, cells):
                reason = "the whole row is wrapped in quotes, so it is one quoted cell"
            yield line, cells, reason

    def _record_rejects(self) -> None:
        """Put the rejected records on the account, or refuse the file at the first if there are too many.

        Arrow counts records, not lines, so this is a second pass over the file.
        """
        file, account, remaining = self._file, self._account, self._rejected
        too_many = self._rejected > min(self._tolerated * account.read, _MAX_REJECTS)
        records = self._records_with_reasons()
        for line, cells, reason in records:
            if not reason:
                continue
            if self._strict or too_many:
                raise self._refusal(line, reason)
            account.reject(line, reason, file.separator.join(cells))
            remaining -= 1
            if not remaining:
                is_short_last_record = len(cells) < len(file.header) and next(records, None) is None
                if self._tolerated < 1 and is_short_last_record and not file.ends_with_line_break():
                    raise BadInput(f"{file.name} is cut short in line {line:,}. Get the file again.")
                return

    def _refusal(self, line: int, reason: str) -> BadInput:
        share = f" {self._rejected:,} of {self._account.read:,} rows cannot be read, over {self._tolerated:.0%}."
        return BadInput(
            f"{self._file.name}, line {line:,}: {reason}.{'' if self._strict else share} "
            "Correct the file and load it again."
        )
