"""Find the lines of a file that repeat the line before but for their date, which is a day later.

That is most of a calendar, and to compare lines takes half the time that it takes to split them into cells.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from airdata_platform.tables.runs import run_ends

ANY_DAY = "2000-01-01"
"""Stands in for each line's date."""
_CENTURY, _SHORT_DATE = ANY_DAY[:2], ANY_DAY[2:].encode()


class LineRuns(NamedTuple):
    lines: pa.Array
    """One for each run, with `ANY_DAY` as its date."""
    first_days: pa.Array
    last_days: pa.Array
    days: pa.Array
    """Each date that any line has."""
    line_count: int
    byte_count: int


def runs_of_lines(block: bytes) -> LineRuns | None:
    """None unless each line is whole, and has one date such as 2024-06-22 and no other hyphen."""
    data = np.frombuffer(block, np.uint8).copy()
    edges = np.append(0, np.flatnonzero(data == ord("\n")) + 1).astype(np.int32)
    hyphens = np.flatnonzero(data == ord("-"))
    if edges[-1] != len(block) or len(hyphens) != 2 * (len(edges) - 1):
        return None
    starts = hyphens[::2] - _SHORT_DATE.index(b"-")
    if (starts < edges[:-1]).any() or (starts + len(_SHORT_DATE) >= edges[1:]).any():
        return None

    # A date without its century has eight bytes, so it can be read and overwritten as one number.
    number_at = np.ndarray(len(data) - 7, np.uint64, data, strides=1)
    dates = pa.array(number_at[starts]).dictionary_encode()
    number_at[starts] = np.frombuffer(_SHORT_DATE, np.uint64)
    try:
        texts = dates.dictionary.view(pa.binary(8)).cast(pa.string())
        distinct_days = pc.binary_join_element_wise(_CENTURY, texts, "").cast(pa.date32())
    except pa.ArrowInvalid:
        return None

    days = distinct_days.take(dates.indices)
    lines = pa.Array.from_buffers(pa.binary(), len(days), [None, pa.py_buffer(edges), pa.py_buffer(data)])
    firsts, lasts = run_ends(days, [lines])
    return LineRuns(lines.take(firsts), days.take(firsts), days.take(lasts), distinct_days, len(lines), len(block))
