"""The rule for what a file is and where its rows belong.

A file holds sensor readings if its header has `sensor_id`, `sensor_type` and `timestamp`. Each row belongs to the
sensor and the UTC day that it names, whatever the file is called.
"""

import io
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import groupby
from operator import itemgetter
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from isal import igzip

from airdata_platform.errors import BadInput
from airdata_platform.intake.files import File, naming_damage
from airdata_platform.reading.header import MAX_RECORD_BYTES
from airdata_platform.reading.overlap import in_lots, overlapped
from airdata_platform.reading.streams import MAX_RATIO
from airdata_platform.reading.values import Ambiguous, Spelling
from airdata_platform.sources.sensors.disk.layout import PLAIN_CELLS, Layout, cells_of, find_header, named_by, plain_row
from airdata_platform.sources.sensors.disk.runs import AlikeLines, Block
from airdata_platform.sources.sensors.lines import LINE
from airdata_platform.sources.sensors.names import GZIP_MAGIC, MAX_FILE_BYTES, NAME_WITHIN, is_archive_day

_TEXT_CHARACTERS = 1 << 20
_BLOCK_BYTES = 16 << 20
"""Much of a block's cost is for each sensor in it, and the world's monthly file has all of them in every block."""
_HEADER_SEARCH_CHARACTERS = 1 << 14
_PLACED = pa.schema({"sensor": pa.int64(), "type": pa.string(), "day": pa.string(), "line": LINE})
"""A file's lines, each with its line break, and where each belongs."""
_PLACE = ["sensor", "type", "day"]


def _harmless(garbage: str) -> str:
    """Without a NUL or an open quote, either of which could spoil the whole file that the line is put into."""
    garbage = garbage.replace("\0", "\ufffd")
    return garbage.replace('"', "'") if garbage.count('"') % 2 else garbage


@contextmanager
def _opened_as_text(file: File) -> Iterator[IO[str]]:
    """The file's lines, gunzipped if need be. A byte that is not UTF-8 spoils only its own line."""
    with naming_damage(file.name), ExitStack() as stack:
        stream = stack.enter_context(file.open())
        if stream.peek(2).startswith(GZIP_MAGIC):  # type: ignore[attr-defined]
            stream = stack.enter_context(igzip.open(stream))
        yield io.TextIOWrapper(stream, "utf-8-sig", errors="replace")


class RowPlacer:
    """Streams a file of any size as blocks of placed rows. Raises `BadInput` at once if it is not sensor data.

    A line that names no sensor and day goes with its neighbour, in whose file staging then rejects it.
    """

    def __init__(self, file: File) -> None:
        self._file = file
        with _opened_as_text(file) as stream:
            self._layout, self._header_line = find_header(file.name, stream.read(_HEADER_SEARCH_CHARACTERS))
        named = NAME_WITHIN.search(file.name)
        self._default_type = named[2].lower() if named else "unknown"
        self._spelling = Spelling(self._layout.separator, tuple, self._timestamps)
        self.strays = 0
        """Lines that had no neighbour to go with."""
        self._last_place = _PLACED.empty_table().select(_PLACE)
        """That of the line before the block in hand, so that a faulty first line has a neighbour."""

    def __iter__(self) -> Iterator[Block]:
        return filter(None, overlapped(lambda text: self._block(*text), self._long_texts()))

    def _block(self, layout: Layout, text: bytes) -> Block | None:
        """The next block. None if no line has had a place so far."""
        lines = AlikeLines(text, plain_row(layout))
        placed = self._placed(layout, lines.examples.cast(pa.large_string()))
        lead = len(self._last_place)
        places = pa.concat_tables([self._last_place, placed.select(_PLACE)])
        place_of_line = np.append(np.arange(lead), lines.group_of_line + lead)
        if places["day"].null_count == len(places):
            self.strays += sum(1 for line in text.decode().split("\n") if line.strip())
            return None
        if places["day"].null_count:
            known = pa.array(place_of_line, mask=places["day"].is_null().to_numpy()[place_of_line])
            place_of_line = pc.fill_null_backward(pc.fill_null_forward(known)).to_numpy()
        self._last_place = places.take(place_of_line[-1:])
        runs = lines.runs(placed["line"].combine_chunks(), places, place_of_line[lead:])
        return Block(layout.header, runs, len(lines.group_of_line))

    def _long_texts(self) -> Iterator[tuple[Layout, bytes]]:
        """The sections, joined into blocks. Short texts are quicker to decode, and long ones give longer runs."""
        for layout, sections in groupby(self._sections(), itemgetter(0)):
            for texts in in_lots((text.encode() for _, text in sections), len, _BLOCK_BYTES):
                yield layout, b"".join(texts)

    def _texts(self) -> Iterator[str]:
        """What follows the first header, in parts of whole lines."""
        name, characters = self._file.name, 0
        # Sensor files pack about 8 times. One that packs far better is not worth unpacking.
        most_characters = max(MAX_FILE_BYTES, self._file.packed_size * MAX_RATIO)
        with _opened_as_text(self._file) as stream:
            for _ in range(self._header_line):
                stream.readline(MAX_RECORD_BYTES)
            while text := stream.read(_TEXT_CHARACTERS):
                rest_of_line = stream.readline(MAX_RECORD_BYTES)
                if len(rest_of_line) == MAX_RECORD_BYTES:
                    raise BadInput(f"{name} has a line that is longer than the limit of {MAX_RECORD_BYTES >> 20} MiB.")
                text += rest_of_line
                characters += len(text)
                if characters > most_characters:
                    raise BadInput(f"{name} unpacks to more than the limit of {MAX_RATIO} times its size.")
                yield text if text.endswith("\n") else f"{text}\n"

    def _sections(self) -> Iterator[tuple[Layout, str]]:
        """The same text, cut at each further header, since files that were joined keep theirs."""
        layout = self._layout
        for text in self._texts():
            done = searched = 0
            # Rows seldom have an underscore, and one character is far quicker to look for.
            while "_" in text and (found := text.find("sensor_id", searched)) >= 0:
                start, end = text.rfind("\n", 0, found) + 1, text.index("\n", found) + 1
                searched = end
                if text[start].isdigit():  # The file before had no line break at its end.
                    start = found
                try:
                    next_layout, _ = find_header(self._file.name, text[start:end].lstrip("\ufeff"))
                except BadInput:
                    continue
                if before := text[done:start].rstrip("\n\ufeff"):
                    yield layout, f"{before}\n"
                layout, done = next_layout, end
            if done < len(text):
                yield layout, text[done:]

    def _placed(self, layout: Layout, lines: pa.Array) -> pa.Table:
        """`lines` in the form of `_PLACED`, with nulls for those that name no sensor and day."""
        is_plain = pc.match_substring_regex(lines, plain_row(layout).pattern)
        if not is_plain.false_count:
            rows = self._placed_plain(layout, lines)
        else:
            is_odd = pc.invert(is_plain)
            odd = [self._placed_line(layout, line) for line in lines.filter(is_odd).to_pylist()]
            both = [self._placed_plain(layout, lines.filter(is_plain)), pa.Table.from_pylist(odd, _PLACED)]
            line_numbers = pa.concat_arrays([pc.indices_nonzero(is_plain), pc.indices_nonzero(is_odd)])
            rows = pa.concat_tables(both).take(pc.sort_indices(line_numbers))
        days = pc.unique(rows["day"]).drop_null().to_pylist()
        possible_days = [day for day in days if is_archive_day(day)]
        if len(possible_days) == len(days):
            return rows
        is_possible = pc.is_in(rows["day"], pa.array(possible_days, pa.string()))
        place = [pc.if_else(is_possible, rows[name], None) for name in _PLACE]
        return pa.table([*place, rows["line"]], schema=_PLACED)

    def _placed_plain(self, layout: Layout, lines: pa.Array) -> pa.Table:
        index = {name: layout.columns.index(name) for name in PLAIN_CELLS if name in layout.columns}
        cells = pc.split_pattern(lines, layout.separator, max_splits=max(index.values()) + 1)

        def column(name: str) -> pa.Array:
            values = pc.list_element(cells, index[name])
            return pc.ascii_rtrim_whitespace(values) if name == layout.columns[-1] else values

        if "sensor_type" in index:
            types = pc.ascii_lower(column("sensor_type"))
        else:
            types = pa.repeat(self._default_type, len(lines))
        days = pc.utf8_slice_codeunits(column("timestamp"), 0, len("YYYY-MM-DD"))
        return pa.table([column("sensor_id").cast(pa.int64()), types, days, lines], schema=_PLACED)

    def _placed_line(self, layout: Layout, line: str) -> dict[str, object]:
        """One row of `_PLACED`, from a line in any spelling."""
        cells = cells_of(line, layout.separator)
        try:
            named = named_by(layout.columns, cells, self._spelling)
        except Ambiguous as error:
            raise BadInput(f"{self._file.name}: {error}.") from None
        if not named:
            return {"line": _harmless(line)}
        sensor, moment = named
        row = dict(zip(layout.columns, cells, strict=True))
        sensor_type = row.get("sensor_type", "").strip().lower()
        return {
            "sensor": sensor,
            "type": sensor_type if re.fullmatch(r"[\w-]{1,40}", sensor_type, re.ASCII) else self._default_type,
            "day": str(moment.date()),
            # One day's rows alone may not show whether 05/06 has the day first, so the answer is written in.
            "line": line.replace(row["timestamp"], moment.isoformat(), 1),
        }

    def _timestamps(self) -> Iterator[str]:
        """The dates of the whole file, which settle whether they have the day or the month first."""
        last = None
        for layout, text in self._sections():
            index = layout.columns.index("timestamp")
            for line in text.split("\n"):
                cells = cells_of(line, layout.separator)
                if len(cells) > index and cells[index][:10] != last:
                    last = cells[index][:10]
                    yield cells[index]
