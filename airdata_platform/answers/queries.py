"""Named queries: SQL files in a source's `queries/` folder, whose opening comment describes them.

A query's parameters are the `:names` in its SQL. Each is declared once, by a source, as a `Parameter`.
"""

import difflib
import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from airdata_platform.errors import AirdataError
from airdata_platform.sources import registry
from airdata_platform.warehouse.base import QueryError, Result, Session, placeholders

Values = dict[str, Any]


@dataclass(frozen=True)
class Parameter:
    name: str
    resolve: Callable[[Session, str | None, Values], Any]
    """Takes what was typed, if anything, and the values of the parameters declared before this one."""


@dataclass(frozen=True)
class NamedQuery:
    name: str
    source: str
    sql: str

    @property
    def description(self) -> str:
        opening = itertools.takewhile(lambda line: line.startswith("-- "), self.sql.splitlines())
        return " ".join(line[3:] for line in opening)

    @property
    def parameters(self) -> list[Parameter]:
        used = placeholders(self.sql)
        return [parameter for parameter in registry.get(self.source).parameters if parameter.name in used]

    def run(self, session: Session, given: Mapping[str, str]) -> Result:
        parameters = self.parameters
        names = [parameter.name for parameter in parameters]
        if unknown := sorted(set(given).difference(names)):
            raise AirdataError(f"{self.name} has no parameter {unknown[0]}. It takes {', '.join(names) or 'none'}.")
        values: Values = {}
        try:
            for parameter in parameters:
                values[parameter.name] = parameter.resolve(session, given.get(parameter.name), values)
            return session.execute(self.sql, values)
        except QueryError as error:
            if "does not exist" in str(error):
                cause = str(error).splitlines()[0]
                raise AirdataError(f"{self.name} needs a source that is not loaded yet. ({cause})") from None
            raise


def named_queries() -> dict[str, NamedQuery]:
    paths = sorted(Path(registry.__file__).parent.glob("*/queries/*.sql"))
    return {path.stem: NamedQuery(path.stem, path.parents[1].name, path.read_text("utf-8")) for path in paths}


def _folded(text: str) -> str:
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
    folded, wanted = {_folded(name): name for name in names}, _folded(typed)
    if wanted in folded:
        return folded[wanted]
    within = [name for name in folded if wanted and wanted in name]
    nearest = dict.fromkeys([*within, *difflib.get_close_matches(wanted, folded, 5, 0)])
    hint = f"Nearest: {', '.join(folded[name] for name in list(nearest)[:5])}." if names else "There are none yet."
    raise AirdataError(f"There is no {what} {typed!r}. {hint}")


def column(session: Session, sql: str, values: Values | None = None) -> list[Any]:
    return [row[0] for row in session.rows(sql, values) if row[0] is not None]


def as_date(what: str, text: str) -> date:
    try:
        return date(*map(int, re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text.strip()).groups()))  # type: ignore[union-attr]
    except (ValueError, AttributeError):
        raise AirdataError(f"{what} must be a date such as 2024-06-22, not {text!r}.") from None


def as_number(what: str, text: str, low: float, high: float) -> float:
    try:
        if low <= float(text) <= high:
            return float(text)
    except ValueError:
        pass
    raise AirdataError(f"{what} must be a number from {low:g} to {high:g}, not {text!r}.")
