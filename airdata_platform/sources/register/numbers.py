"""Read a register's numbers by the rule for the listings' licence fields, and let nothing else through.

A number that is lost here would accuse its holder, so a file with more than a few unreadable cells is refused.
"""

import re
import unicodedata

from airdata_platform.errors import BadInput
from airdata_platform.reading.licenses import local_numbers, other_numbers
from airdata_platform.reading.streams import Opener
from airdata_platform.sources.register.deliveries import Place
from airdata_platform.sources.register.sheets import Cell, column_cells
from airdata_platform.tables.account import Account

_LONGEST_CELL = 200
_UNREADABLE_ALLOWED, _UNREADABLE_SHARE_ALLOWED = 3, 0.01
"""A few cells such as a total or the date of printing are expected below the numbers."""
_MOST_ROWS_PER_NUMBER = 20

_PERSONAL_COLUMN = re.compile(
    r"add?ress|\baddr\b|street|anschrift|stra(ss|ß)e|direcci|domicili|indirizzo|morada|住所|所在地"
    r"|post(al| ?code)|\b(zip|plz|lat|lon|lng|unit|apt)\b|latitud|longitud|phone|mail|(house|civic) n",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\b(licen[cs]e|permit|registration|number|n[or]|municipal|provincial)\b", re.IGNORECASE)
_WORD = re.compile(r"(?<![^\s,])[^\W\d_]{2,}(?![^\s,.:])")
_LONGEST_CODE = 6
_BESIDE_HOUSE_NUMBER = re.compile(r"[\d/-]{1,9}[a-z]?,?\s+(\d+(st|nd|rd|th)\b|\D{3}).*|\D+\s\d{1,4}[a-z]?", re.I)
_WHOLE_NUMBER = re.compile(r"(?P<grouped>\d{1,3}([,.' ]\d{3})+)|(?P<plain>\d+)([.,]0+)?")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_COORDINATE_OR_TIME = re.compile(r"-?\d{1,3}[.,]\d{4,}|.*\d:\d\d.*")


def _is_prose(text: str) -> bool:
    """Whether a cell has words, as `12 High St` has. A code such as the `STR` of `STR 000123` is not one."""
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
    if len(cell) > _LONGEST_CELL or _COORDINATE_OR_TIME.fullmatch(text) or _is_prose(text):
        return []
    return [*local_numbers(text), *other_numbers(text)]


def _check_numbers(name: str, column: str, account: Account, unreadable: list[Cell]) -> None:
    """Raise if the column is not one of licence numbers, or too many of them cannot be read."""
    if not account.read:
        raise BadInput(f"{name} has nothing below the header {column}.")
    if not account.kept or len(unreadable) > account.kept + account.duplicate:
        raise BadInput(f"{name}: the column {column} does not hold licence numbers. Name the one that does.")
    if account.duplicate > _MOST_ROWS_PER_NUMBER * account.kept:
        raise BadInput(
            f"{name}: the column {column} has only {account.kept:,} different values in {account.read:,} rows, so "
            "they are not licence numbers. Name the column that has those."
        )
    if len(unreadable) > max(_UNREADABLE_ALLOWED, _UNREADABLE_SHARE_ALLOWED * account.read):
        raise BadInput(
            f"{name}, {unreadable[0].position}: {column} holds something other than a licence number, such as words "
            f"or a date, as it does in {len(unreadable) - 1:,} more rows. Leave only the number in each."
        )


def read_numbers(name: str, opener: Opener, place: Place, account: Account) -> list[str]:
    """The register's numbers, sorted. Each filled cell of the column is counted on `account`, but never quoted."""
    if _PERSONAL_COLUMN.search(place.column.replace("_", " ")):
        raise BadInput(
            f"By its name, the column {place.column} of {name} holds addresses or contact details, which airdata "
            "does not keep. Name the column of licence numbers. If this is it, give it another header."
        )
    numbers: set[str] = set()
    unreadable = []
    for cell in column_cells(name, opener, place):
        if _ROUNDED.fullmatch(cell.text.strip()):
            raise BadInput(
                f"{name}, {cell.position}: a spreadsheet has rounded the number, so digits are lost. "
                f"Get the file again, and keep {place.column} as text."
            )
        account.read += 1
        in_cell = numbers_in(cell.text)
        if not in_cell:
            account.reject(cell.line, f"{cell.position} has no licence number", "")
            if re.search(r"\d", cell.text):
                unreadable.append(cell._replace(text=""))
        elif numbers.issuperset(in_cell):
            account.duplicate += 1
        else:
            account.kept += 1
            numbers.update(in_cell)
    _check_numbers(name, place.column, account, unreadable)
    return sorted(numbers)
