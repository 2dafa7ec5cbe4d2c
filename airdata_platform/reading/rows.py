"""Stream a CSV file as typed batches, with every record kept or rejected on its account."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial, reduce

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from airdata_platform.errors import BadInput
from airdata_platform.reading.columns import ColumnReader, Refused
from airdata_platform.reading.header import MAX_RECORD_BYTES, CsvFile, too_long
from airdata_platform.reading.values import Spelling
from airdata_platform.tables.account import Account
from airdata_platform.tables.declaration import Column, Type

_HOPELESS_REJECTS = 1_000_000
_BATCH_BYTES = 24 << 20
_TEXT = (Type.TEXT, Type.DOCUMENT)

Texts = dict[str, pa.Array]


def text_batches(
    file: CsvFile, names: Collection[str], ragged: Callable[[], None] = lambda: None, encoded: Collection[str] = ()
) -> Iterator[Texts]:
    """The named columns as text, null where empty. `ragged` is told of each record with the wrong number of cells."""

    def skip(row: arrow_csv.InvalidRow) -> str:
        if row.text.strip(f'{file.separator}" \t\x1a'):
            ragged()
        return "skip"

    position = {name: str(file.header.index(name)) for name in names}
    types = {
        position[name]: pa.dictionary(pa.int32(), pa.string()) if name in encoded else pa.string() for name in names
    }
    options = {
        "read_options": arrow_csv.ReadOptions(
            column_names=[str(index) for index in range(len(file.header))], block_size=2 * MAX_RECORD_BYTES
        ),
        "parse_options": arrow_csv.ParseOptions(
            delimiter=file.separator, newlines_in_values=True, invalid_row_handler=skip
        ),
        "convert_options": arrow_csv.ConvertOptions(
            column_types=types,
            include_columns=list(types),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    }

    def joined(blocks: list[pa.RecordBatch]) -> Texts:
        table = pa.Table.from_batches(blocks)
        return {name: table[position[name]].combine_chunks() for name in names}

    with file.body() as stream:
        if not stream.peek(1):  # type: ignore[attr-defined]
            return
        blocks: list[pa.RecordBatch] = []
        try:
            with arrow_csv.open_csv(stream, **options) as reader:
                for block in reader:
                    blocks.append(block)
                    if sum(held.nbytes for held in blocks) > _BATCH_BYTES or len(blocks) == 16:
                        yield joined(blocks)
                        blocks = []
        except pa.ArrowInvalid as error:
            if "Empty CSV" in str(error):
                return
            for line, cells in file.records():
                if sum(len(cell.encode()) for cell in cells) > MAX_RECORD_BYTES:
                    raise too_long(file.name, line) from None
            raise BadInput(f"{file.name} cannot be read as CSV: {str(error)[:200]}") from None
        if blocks:
            yield joined(blocks)


def spelling_of(file: CsvFile, columns: Mapping[str, Column]) -> Spelling:
    def distinct(*types: Type) -> Iterator[str]:
        names = [name for name, column in columns.items() if column.type in types and name in file.header]
        for batch in text_batches(file, names, encoded=names):
            for text in batch.values():
                yield from text.dictionary.to_pylist()

    numbers = partial(distinct, Type.INTEGER, Type.FLOAT, Type.MONEY)
    return Spelling(file.separator, numbers, partial(distinct, Type.DATE, Type.TIMESTAMP))


class RowReader:
    """`columns` maps the file's names to declared columns; those that the file lacks are left out.

    A record is rejected if it has the wrong number of cells or lacks a required value. Any other unreadable value
    becomes null. The file is refused if more than the `tolerated` share is rejected, and with `strict` at the first
    fault of either kind. A rule marks the values of its column that reject their record.
    `ungrouped` says that the source writes no thousands marks.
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
        self._file, self._account, self._strict, self._repair = file, account, strict, repair
        self._tolerated, self._rules = tolerated, rules or {}
        self._columns = {name: column for name, column in columns.items() if name in file.header}
        spelling = spelling_of(file, self._columns)
        spelling.ungrouped = ungrouped
        self._readers = {name: ColumnReader(column, spelling) for name, column in self._columns.items()}
        self._ragged = self._position = 0
        self._reasons: dict[int, str] = {}
        self._nulled: dict[str, int] = {}

    def __iter__(self) -> Iterator[pa.Table]:
        typed = [name for name, column in self._columns.items() if column.type not in _TEXT]
        for texts in text_batches(self._file, self._columns, self._count_ragged, () if self._repair else typed):
            if self._repair:
                self._repair(texts)
            rows = self._typed(texts)
            rejected = self._ragged + len(self._reasons)
            if rejected > (0 if self._strict else _HOPELESS_REJECTS):
                break
            yield rows
        self._account.read += self._ragged
        self._account.nulled += sum(self._nulled.values())
        if self._nulled:
            counts = ", ".join(f"{name} ({count:,})" for name, count in self._nulled.items())
            self._account.notes.append(f"unreadable values: {counts}")
        self._settle_rejects()

    def _count_ragged(self) -> None:
        self._ragged += 1

    def _typed(self, texts: Texts) -> pa.Table:
        typed = {}
        for name, reader in self._readers.items():
            try:
                typed[name] = reader.read(texts[name])
            except Refused as refused:
                raise BadInput(f"{self._place(name, refused.text)}: {refused.cause}.") from None
        rows = pa.table({self._columns[name].name: result.values for name, result in typed.items()})
        faults = {
            name: result.values.is_null()
            for name, result in typed.items()
            if self._columns[name].required and result.values.null_count
        }
        if self._strict:
            faults = {name: result.unreadable for name, result in typed.items() if result.unreadable} | faults
        for name, rule in self._rules.items():
            if (broken := rule(typed[name].values).fill_null(False)).true_count:
                faults[name] = pc.or_(faults.get(name, broken), broken)
        keep = self._reject(texts, faults) if faults else None
        for name, result in typed.items():
            if result.unreadable and (lost := pc.and_(result.unreadable, True if keep is None else keep).true_count):
                self._nulled[name] = self._nulled.get(name, 0) + lost
        self._position += len(rows)
        rows = rows if keep is None else rows.filter(keep)
        self._account.read += len(rows)
        return rows

    def _reject(self, texts: Texts, faults: Mapping[str, pa.Array]) -> pa.Array:
        """Note why each faulty row goes, blank ones apart, and return the mask of those that stay."""
        faulty = reduce(pc.or_, faults.values())
        cells = {name: text.filter(faulty).cast(pa.string()).fill_null("") for name, text in texts.items()}
        filled = reduce(pc.or_, (pc.not_equal(pc.utf8_trim_whitespace(text), "") for text in cells.values()))
        positions = pc.indices_nonzero(faulty)
        self._account.read += filled.true_count
        for name, fault in faults.items():
            here = pc.and_(fault.filter(faulty), filled)
            for index, text in zip(
                positions.filter(here).to_pylist(), cells[name].filter(here).to_pylist(), strict=True
            ):
                reason = f"{name} cannot be {text[:60]!r}" if text.strip() else f"{name} is empty"
                self._reasons.setdefault(self._position + index, reason)
        return pc.invert(faulty)

    def _place(self, name: str, text: str) -> str:
        index = self._file.header.index(name)
        line = next((line for line, cells in self._file.records() if cells[index : index + 1] == [text]), None)
        return f"{self._file.name}, {f'line {line:,}, ' if line else ''}column {name}"

    def _settle_rejects(self) -> None:
        """Arrow counts records, not lines, so a second pass finds where the rejected ones stand."""
        total, width, position = self._ragged + len(self._reasons), len(self._file.header), 0
        if not total:
            return
        refused = self._strict or total > min(self._tolerated * self._account.read, _HOPELESS_REJECTS)
        wanted = len(self._account.rejects) + total
        swallowed = re.compile(rf"\n\d+{re.escape(self._file.separator)}")
        for line, cells in (records := self._file.records()):
            if len(cells) != width and any(map(swallowed.search, cells)):
                raise BadInput(f"{self._file.name}, line {line:,}: a quote is never closed, so later rows ran into it.")
            if len(cells) == width:
                reason = self._reasons.get(position)
                position += 1
            else:
                reason = f"{len(cells)} cells, not {width}" if "".join(cells).strip(" \t\x1a") else None
            if reason and refused:
                share = (
                    ""
                    if self._strict
                    else f" {total:,} of {self._account.read:,} rows cannot be read, over {self._tolerated:.0%}."
                )
                raise BadInput(
                    f"{self._file.name}, line {line:,}: {reason}.{share} Correct the file and load it again."
                )
            if reason:
                self._account.reject(line, reason, self._file.separator.join(cells))
            if len(self._account.rejects) == wanted:
                last = len(cells) < width and self._tolerated < 1 and next(records, None) is None
                if last and not self._file.ends_with_line_break():
                    raise BadInput(f"{self._file.name} is cut short in line {line:,}. Get the file again.")
                return
