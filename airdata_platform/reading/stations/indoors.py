"""Whether a cell or a name says that a station is indoors. Each answer is None where it does not say."""

import re

from airdata_platform.reading.stations.headings import key, words

_CELLS = {
    **dict.fromkeys(("1", "1.0", "true", "t", "yes", "y", "x", "indoor", "indoors", "inside"), True),
    **dict.fromkeys(("0", "0.0", "false", "f", "no", "n", "outdoor", "outdoors", "outside"), False),
}
"""PurpleAir's `location_type` is 0 outside and 1 inside."""


def indoor_by_cells(heading: str, cells: list[str]) -> dict[str, bool]:
    """What each cell of a column says, of those that say anything.

    Other networks have a location type too, such as 1 to 5 for kerbside to rural. Among other numbers, 1 says nothing.
    """
    said = {cell: _CELLS[cell.casefold()] for cell in cells if cell.casefold() in _CELLS}
    if not names_indoors(heading) and any(cell[:1].isdigit() and cell not in said for cell in cells):
        return {}
    return said


def names_indoors(heading: str) -> bool:
    """Whether the column can be about nothing else."""
    return bool(re.search("indoor|inside", key(heading)))


def indoor_by_name(name: str) -> bool | None:
    """By a station's or a file's name. PurpleAir's earlier downloads have `(inside)` or `(outside)` in theirs."""
    if marked := re.search(r"\((in|out)side\)", name):
        return marked[1] == "in"
    sides = set(re.findall(r"\b(in|out)doors?\b", words(name)))
    return sides == {"in"} if len(sides) == 1 else None
