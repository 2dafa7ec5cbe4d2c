"""Tell from a row's status and date of expiry that its licence no longer holds. No doubt accuses anyone."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from functools import cache

from airdata_platform.reading.values import Ambiguous, Spelling
from airdata_platform.sources.register.sheets import Cell
from airdata_platform.tables.declaration import Type

_LAPSED = re.compile(
    r"revoked|expired|lapsed|cancell?ed|suspended|surrendered|withdrawn|denied|refused|inactive|gone out of business"
    r"|ba[ij]x?a|(revoca|caduca|cancela|anula|expira|revoga)(d[ao]|t[ao]?)|scadut[ao]|(révoqu|expir|annul)ée?"
)
_RUNS_ON = re.compile(r"renew|renov|renouv|rinnov|pending|extended|grace")
"""Such a licence may hold past its date. `Issued` and `Active` are often left standing after it."""
_FIRST_REAL_EXPIRY = date(2000, 1, 1)
"""Earlier ones stand for none, as 1900-01-01 and 12/31/99 do."""
_BOTH_ORDERS = (Spelling(",", tuple, lambda: ["31/1/2000"]), Spelling(",", tuple, lambda: ["1/31/2000"]))


class Lapses:
    """Judges the rows of one register as of its `day`. `cells` are read again only to settle the order of dates."""

    def __init__(self, day: date, cells: Callable[[], Iterable[Cell]]) -> None:
        self._day = day
        self._spelling = Spelling(",", tuple, lambda: (cell.expiry for cell in cells()))
        self._last_day = cache(self._read_expiry)
        self.unreadable = 0
        """The rows so far whose expiry is filled in, and is no date."""

    def _read_expiry(self, text: str) -> date | None:
        """The later reading, if the file does not settle whether the day comes first."""
        try:
            expiry: date | None = self._spelling.parse(Type.DATE, text)
        except Ambiguous:
            expiry = max(order.parse(Type.DATE, text) for order in _BOTH_ORDERS)
        return expiry

    def reason(self, cell: Cell) -> str | None:
        """Why the cell's licence does not hold, if it does not."""
        status = cell.status.strip().lower()
        if _LAPSED.fullmatch(status):
            return f"has the status {status}"
        try:
            expiry = self._last_day(cell.expiry)
        except ValueError:
            self.unreadable += 1
            return None
        if expiry and _FIRST_REAL_EXPIRY <= expiry < self._day and not _RUNS_ON.search(status):
            return f"expired on {expiry}"
        return None
