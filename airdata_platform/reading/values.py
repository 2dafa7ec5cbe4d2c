"""One cell's text as a typed value, in the spellings that publishers and spreadsheets use.

A parser returns None for a null marker, and raises `ValueError` for text that it cannot read.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from typing import Any

from dateutil import parser as date_parser

from airdata_platform.tables.declaration import Type

NULL_MARKERS = frozenset({"", "nan", "n/a", "#n/a", "na", "<na>", "nat", "null", "none", "unavailable", "\\n", "-"})
"""They hold in typed columns only. In text, "Nan" is a name and "N/A" a comment."""

_BOOLEANS = dict.fromkeys(("t", "true", "y", "yes", "1", "1.0"), True) | dict.fromkeys(
    ("f", "false", "n", "no", "0", "0.0"), False
)
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII | re.IGNORECASE)
_GROUPED = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ",."}
_YEAR_FIRST = re.compile(r"(\d{4})([-/.]?)(\d{1,2})\2(\d{1,2})(?:[ T]+(.+))?")
_YEAR_LAST = re.compile(r"(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?:,?[ T]+(.+))?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
"""A date cell that has lost its format is saved as the days since then."""
_CENT = Decimal("0.01")


class Ambiguous(Exception):
    """The text has two readings, or has lost digits. No guess is made: the file is refused."""


def _bare(text: str) -> str:
    """A number without currency signs, per cent signs and the spaces or apostrophes that group digits."""
    text = re.sub(r"^(?:[A-Z]{3}(?=[\s\d])|[A-Z]{1,2}(?=\$))|(?<=[\s\d])[A-Z]{3}$", "", text.strip())
    text = "".join(c for c in text if c not in "%'’" and unicodedata.category(c) != "Sc").replace("−", "-").strip()
    text = re.sub(r"(?<=\d)\s(?=\d{3}(?!\d))", "", text)
    return f"-{text[1:-1].strip()}" if text.startswith("(") and text.endswith(")") else text


def _decimal_mark(text: str) -> str | None:
    """The decimal mark that this text proves, if any."""
    marks = re.findall("[.,]", text)
    if len(set(marks)) == 2:
        return marks[-1]
    if len(marks) > 1:
        return "," if marks[0] == "." else "."
    return marks[0] if marks and not _GROUPED[marks[0]].fullmatch(text) else None


def _with_decimal_point(number: str, decimal_mark: str) -> str:
    """The number with `.` as its decimal mark and no thousands marks. Groups of two, as in India, are allowed."""
    whole, _, fraction = number.partition(decimal_mark)
    group = "," if decimal_mark == "." else "."
    if group in whole and not re.fullmatch(rf"[+-]?\d{{1,3}}(\{group}\d{{2,3}})*\{group}\d{{3}}", whole):
        raise ValueError(number)
    return whole.replace(group, "") + (f".{fraction}" if fraction else "")


def _with_month_name(text: str) -> datetime:
    """A date such as `4 Mar 2021`. dateutil fills what is missing from its default, so two defaults show a gap."""
    one, other = (date_parser.parse(text, default=datetime(2000 + n, n, n)) for n in (1, 3))
    if one != other:
        raise ValueError(text)
    return one


def _time_of_day(text: str) -> time:
    try:
        return time.fromisoformat(text)
    except ValueError:
        # dateutil would read a zone's name by this machine's zone, or drop it.
        if not re.fullmatch(r"\d\d?:[\d:.]+ ?([AP]M)? ?(UTC|Z|[+-][\d:]+)?", text, re.IGNORECASE):
            raise
        return date_parser.parse(text).timetz()


class Spelling:
    """How one file writes numbers and dates. Its other cells are read only when one alone cannot tell."""

    def __init__(
        self, separator: str, numbers: Callable[[], Iterable[str]], dates: Callable[[], Iterable[str]]
    ) -> None:
        self._separator, self._numbers, self._dates = separator, numbers, dates
        self.ungrouped = False

    @cached_property
    def _file_mark(self) -> str | None:
        """The decimal mark that the file's numbers prove. None if they prove both, or none where a comma could be."""
        bare = (text for text in map(_bare, self._numbers()) if re.fullmatch(r"[+-]?[\d.,]+", text))
        marks = set(map(_decimal_mark, bare)) - {None}
        if not marks and self._separator == ",":
            return "."
        return marks.pop() if len(marks) == 1 else None

    @cached_property
    def _day_first(self) -> bool | None:
        """Whether the file's dates put the day before the month. None if no number over 12 shows it, or they differ."""
        matches = filter(None, (_YEAR_LAST.fullmatch(text.strip()) for text in self._dates()))
        pairs = {(int(match[1]), int(match[3])) for match in matches}
        orders = {first > 12 for first, second in pairs if min(first, second) <= 12 < max(first, second) <= 31}
        return orders.pop() if len(orders) == 1 else None

    def number(self, text: str) -> Decimal:
        bare = _bare(text)
        if not re.fullmatch(r"[+-]?[\d.,]+([eE][+-]?\d+)?", bare):
            raise ValueError(text)
        if "," in bare or "." in bare:
            mark = _decimal_mark(bare) or (re.findall("[.,]", bare)[0] if self.ungrouped else self._file_mark)
            if mark is None:
                raise Ambiguous(f"{text!r} may have a decimal or a thousands mark. Write numbers as 1234.50")
            bare = _with_decimal_point(bare, mark)
        if not _NUMBER.fullmatch(bare):
            raise ValueError(text)
        return Decimal(bare)

    def integer(self, text: str) -> int:
        number = self.number(text)
        if abs(number) >= 1 << 63 or number != number.to_integral_value():
            raise ValueError(text)
        return int(number)

    def identifier(self, text: str) -> int:
        value = self.integer(text)
        if re.search(r"\d[eE]", text):
            raise Ambiguous(f"the id {text} has lost digits in a spreadsheet. Get the file again, or keep ids as text")
        return value

    def real(self, text: str) -> float:
        number = self.number(text)
        if abs(number) > 1e300:
            raise ValueError(text)
        return float(number)

    def money(self, text: str) -> Decimal:
        number = self.number(text)
        if abs(number) >= 10**15:
            raise ValueError(text)
        return number.quantize(_CENT, ROUND_HALF_UP)

    def _moment(self, text: str) -> datetime:
        if re.fullmatch(r"[3-6]\d{4}([.,]\d+)?", text):
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
        if match := _YEAR_FIRST.fullmatch(text):
            if not match[2] and len(match[3] + match[4]) != 4:
                raise ValueError(text)
            year, month, day = int(match[1]), int(match[3]), int(match[4])
        elif match := _YEAR_LAST.fullmatch(text):
            day, month = int(match[1]), int(match[3])
            year = int(match[4]) if len(match[4]) == 4 else datetime.strptime(match[4], "%y").year
            if day != month and min(day, month) <= 12:
                # Nobody writes the month first with dots.
                day_first = True if match[2] == "." else self._day_first
                if day_first is None:
                    raise Ambiguous(f"the file does not settle whether {text} has the day first. Write YYYY-MM-DD")
                day, month = (day, month) if day_first else (month, day)
        elif re.search("[A-Za-z]{3}", text):
            return _with_month_name(text)
        else:
            raise ValueError(text)
        return datetime.combine(date(year, month, day), _time_of_day(match[5]) if match[5] else time())

    def day(self, text: str) -> date:
        return self._moment(text).date()

    def timestamp(self, text: str) -> datetime:
        moment = self._moment(text)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment

    def boolean(self, text: str) -> bool:
        if text.lower() not in _BOOLEANS:
            raise ValueError(text)
        return _BOOLEANS[text.lower()]

    def parse(self, kind: Type, text: str) -> Any:
        """The text as a value of that type, or None for a null marker."""
        text = unicodedata.normalize("NFKC", text).strip()
        if text.lower() in NULL_MARKERS:
            return None
        if len(text) > 100:
            raise ValueError(text)
        parsers: dict[Type, Callable[[str], Any]] = {
            Type.ID: self.identifier,
            Type.INTEGER: self.integer,
            Type.FLOAT: self.real,
            Type.MONEY: self.money,
            Type.BOOLEAN: self.boolean,
            Type.DATE: self.day,
            Type.TIMESTAMP: self.timestamp,
        }
        try:
            return parsers[kind](text)
        except OverflowError:
            raise ValueError(text) from None
