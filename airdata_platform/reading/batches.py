"""Stream a CSV file's columns as batches of text."""

from collections.abc import Callable, Collection, Iterator

import pyarrow as pa
import pyarrow.csv as arrow_csv

from airdata_platform.errors import BadInput
from airdata_platform.reading.header import MAX_RECORD_BYTES, CsvFile, too_long

_BATCH_BYTES = 24 << 20
_BATCH_BLOCKS = 16

Texts = dict[str, pa.Array]
"""One batch, by the column's name in the file."""


def _explain(file: CsvFile, error: pa.ArrowInvalid) -> BadInput:
    for line, cells in file.records():
        if sum(len(cell.encode()) for cell in cells) > MAX_RECORD_BYTES:
            return too_long(file.name, line)
    return BadInput(f"{file.name} cannot be read as CSV: {str(error)[:200]}")


def text_batches(
    file: CsvFile,
    names: Collection[str],
    ragged: Callable[[], None] = lambda: None,
    encoded: Collection[str] = (),
    skipped_bytes: int = 0,
) -> Iterator[Texts]:
    """The named columns as text, null where empty. Those in `encoded` are dictionary arrays.

    A record with the wrong number of cells is skipped, and `ragged` is called unless it is blank.
    """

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
        for start in range(0, skipped_bytes, _BATCH_BYTES):
            stream.read(min(_BATCH_BYTES, skipped_bytes - start))
        if not stream.peek(1):  # type: ignore[attr-defined]
            return
        blocks: list[pa.RecordBatch] = []
        size = 0
        try:
            with arrow_csv.open_csv(stream, **options) as reader:
                for block in reader:
                    blocks.append(block)
                    size += block.nbytes
                    if size > _BATCH_BYTES or len(blocks) == _BATCH_BLOCKS:
                        yield joined(blocks)
                        blocks, size = [], 0
        except pa.ArrowInvalid as error:
            if "Empty CSV" in str(error):
                return
            raise _explain(file, error) from None
        if blocks:
            yield joined(blocks)
