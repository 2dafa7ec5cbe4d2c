"""Names, dates and numbers as users type them in a command or a parameter."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

from airdata_platform.errors import AirdataError


def _folded(text: str) -> str:
    """A name without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).casefold())


def among(typed: Iterable[str], known: Iterable[str]) -> list[str]:
    """The known names that any of the typed ones may mean."""
    wanted = set(map(_folded, typed))
    return [name for name in known if _folded(name) in wanted]


def choose(what: str, typed: str, known: Iterable[str]) -> str:
    """The known name that was meant, whatever its case, accents or punctuation."""
    names = sorted(set(known))
    if typed in names:
        return typed
    folded = {_folded(name): name for name in names}
    wanted = _folded(typed)
    if wanted in folded:
        return folded[wanted]
    containing = [name for name in folded if wanted and wanted in name]
    nearest = dict.fromkeys([*containing, *difflib.get_close_matches(wanted, folded, 5, 0)])
    hint = f"Nearest: {', '.join(folded[name] for name in list(nearest)[:5])}." if names else "There are none yet."
    raise AirdataError(f"There is no {what} {typed!r}. {hint}")


def as_date(what: str, text: str) -> date:
    """A date with the year first. `what` names the option in the message."""
    if match := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text.strip()):
        with suppress(ValueError):
            return date(*map(int, match.groups()))
    raise AirdataError(f"{what} must be a date such as 2024-06-22, not {text!r}.")


def as_number(what: str, text: str, low: float, high: float) -> float:
    """A number from `low` to `high`. `what` names the option in the message."""
    with suppress(ValueError):
        if low <= float(text) <= high:
            return float(text)
    raise AirdataError(f"{what} must be a number from {low:g} to {high:g}, not {text!r}.")
