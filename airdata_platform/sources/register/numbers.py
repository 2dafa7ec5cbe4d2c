"""Read a register's numbers by the rule for the listings' licence fields, and let nothing else through.

A number that is lost here would accuse its holder, so a file with more than a few unreadable cells is refused.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import partial

from airdata_platform.errors import BadInput
from airdata_platform.reading.licenses import numbers_to_look_up, other_numbers, without_check_digits
from airdata_platform.reading.streams import Opener
from airdata_platform.sources.register.lapses import Lapses
from airdata_platform.sources.register.sheets import Cell, column_cells
from airdata_platform.tables.account import Account

_LONGEST_CELL = 200
_STRAY_CELLS_ALLOWED = 3
"""A few cells such as a total or the date of printing are expected below the numbers."""
_SHORTEST_TELLING_SHAPE = 6
"""A shorter number may have the shape of a total, or of a house number, by chance."""
_MOST_ROWS_PER_NUMBER = 20

_PERSONAL_COLUMN = re.compile(
    r"add?ress|\baddr\b|street|anschrift|stra(ss|ß)e|direcci|domicili|indirizzo|morada|住所|所在地"
    r"|post(al| ?code)|\b(zip|plz|lat|lon|lng|unit|apt)\b|latitud|longitud|phone|mail|(house|civic) n",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\b(licen[cs]e|permit|registration|number|n[or]|municipal|provincial)\b", re.IGNORECASE)
_WORD = re.compile(r"(?<![^\s,;(])[^\W\d_]{2,}(?![^\s,;.:)])")
_LONGEST_CODE = 6
_BESIDE_HOUSE_NUMBER = re.compile(r"[\d/-]{1,9}[a-z]?,?\s+(\d+(st|nd|rd|th)\b|\D{3}).*|\D+\s\d{1,4}[a-z]?", re.I)
_WHOLE_NUMBER = re.compile(r"(?P<grouped>\d{1,3}([,.' ]\d{3})+)|(?P<plain>\d+)([.,]0+)?")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_JAPANESE_NUMBER = re.compile(r"第\s*\d+\s*[号號]$")
_PLACE_OR_TIME = re.compile(r"-?\d{1,3}[.,]\d{4,}|.*(\d:\d\d|丁目|番地).*")


def _is_prose(text: str) -> bool:
    """Whether a cell has words, as `12 High St` has. A code such as the `STR` of `STR 000123` is not one."""
    if _JAPANESE_NUMBER.search(text):
        return False
    words = _WORD.findall(_LABEL.sub(" ", text))
    is_a_code = [len(word) <= (_LONGEST_CODE if word.isupper() else 4) for word in words]
    if not all(is_a_code) or len(set(words)) > 2:
        return True
    # A house number is short, and stands before or after the words.
    return bool(_BESIDE_HOUSE_NUMBER.fullmatch(text)) and len(set(words)) > (0 if text[0].isdigit() else 1)


def numbers_in(cell: str) -> list[str]:
    """The licence numbers in one cell of a register. An address has none."""
    # In Japan the law and the authority come first, each followed by a bar.
    text = unicodedata.normalize("NFKC", cell[: _LONGEST_CELL + 1]).rpartition("|")[2].strip().lstrip("'")
    if whole := _WHOLE_NUMBER.fullmatch(text):
        # However short: a spreadsheet may have dropped its leading zeros.
        digits = re.sub(r"\D", "", whole["grouped"] or whole["plain"])
        return [digits] if digits.strip("0") else []
    if len(cell) > _LONGEST_CELL or _PLACE_OR_TIME.fullmatch(text) or _is_prose(text):
        return []
    return [*numbers_to_look_up(text), *other_numbers(text)]


def _check_column(name: str, column: str, account: Account, strays: int) -> None:
    """Raise if the column is not one of licence numbers."""
    if not account.read:
        raise BadInput(f"{name} has nothing below the header {column}.")
    if not account.kept or strays > account.kept + account.duplicate:
        raise BadInput(f"{name}: the column {column} does not hold licence numbers. Name the one that does.")
    if account.duplicate > _MOST_ROWS_PER_NUMBER * account.kept:
        raise BadInput(
            f"{name}: the column {column} has only {account.kept:,} different values in {account.read:,} rows, so "
            "they are not licence numbers. Name the column that has those."
        )


def _shape(number: str) -> str:
    return re.sub(r"\d", "0", re.sub(r"\D", "A", number))


def _check_strays(name: str, column: str, numbers: set[str], strays: list[Cell]) -> None:
    """Raise if the cells with a number among words may be licences: there are many, or one has a licence's shape."""
    if strays and len(strays) <= _STRAY_CELLS_ALLOWED:
        shapes = {_shape(number) for number in numbers if len(number) >= _SHORTEST_TELLING_SHAPE}
        strays = [cell for cell in strays if shapes.intersection(map(_shape, numbers_to_look_up(cell.text)))]
    if strays:
        more = f" So it has in {len(strays) - 1:,} more rows." if strays[1:] else ""
        raise BadInput(
            f"{name}, {strays[0].position}: {column} has words or a date where a number alone is expected.{more} "
            "Leave only the number if the licence is valid, and else remove the row."
        )


def read_numbers(
    name: str, opener: Opener, account: Account, day: date, column: str, sheets: Sequence[str] = ()
) -> dict[str, str | None]:
    """The numbers that hold on the register's `day`, sorted, each with its form without check digits if it has those.

    Each filled cell of the column is counted on `account`, but never quoted.
    """
    if _PERSONAL_COLUMN.search(column.replace("_", " ")):
        raise BadInput(
            f"By its name, the column {column} of {name} holds addresses or contact details, which airdata "
            "does not keep. Name the column of licence numbers. If this is it, give it another header."
        )
    numbers: set[str] = set()
    shortened: dict[str, str | None] = {}
    cells = partial(column_cells, name, opener, column, sheets)
    strays, lapses, lapsed = [], Lapses(day, cells), 0
    for cell in cells():
        if _ROUNDED.fullmatch(cell.text.strip()):
            raise BadInput(
                f"{name}, {cell.position}: a spreadsheet has rounded the number, so digits are lost. "
                f"Get the file again, and keep {column} as text."
            )
        account.read += 1
        in_cell = numbers_in(cell.text)
        if not in_cell:
            account.reject(cell.line, f"{cell.position} has no licence number", "")
            if numbers_to_look_up(start := cell.text[:_LONGEST_CELL]):
                strays.append(cell._replace(text=start))
        elif reason := lapses.reason(cell):
            account.reject(cell.line, f"{cell.position} {reason}", "")
            lapsed += 1
        elif numbers.issuperset(in_cell):
            account.duplicate += 1
        else:
            account.kept += 1
            numbers.update(in_cell)
            shortened[in_cell[0]] = without_check_digits(cell.text)
    if lapsed and not numbers:
        raise BadInput(
            f"{name} has no valid licence on {day}, by its statuses and dates of expiry. "
            "Load the register of valid ones, with the day on which it was taken."
        )
    if lapsed:
        account.notes.append(f"licences left out, since they are revoked, expired or the like: {lapsed:,}")
    if lapses.unreadable:
        account.notes.append(f"licences taken as valid, since their expiry is no date: {lapses.unreadable:,}")
    _check_column(name, column, account, len(strays))
    _check_strays(name, column, numbers, strays)
    # Two digits that tell numbers apart, as those of a building's flats do, are no check digits.
    uses = Counter(shortened.values())
    return {number: shortened.get(number) if uses[shortened.get(number)] == 1 else None for number in sorted(numbers)}
