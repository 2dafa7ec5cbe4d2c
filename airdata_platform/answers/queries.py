"""Run a named query or a user's own SQL, with parameters as the user typed them.

A named query is a SQL file in a source's `queries/` folder, whose opening comment describes it. Its parameters are the
`:names` in its SQL. Each is declared once, by a source, as a `Parameter`.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from airdata_platform.answers.place_names import with_stored_names
from airdata_platform.errors import AirdataError
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Parameter, Values
from airdata_platform.warehouse.base import QueryError, Result, Session, placeholders

Typed = Mapping[str, str | Sequence[str]]
"""What was typed for each parameter. With several values, a query is answered for each of them."""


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

    def run(self, session: Session, typed: Typed) -> Result:
        names = [parameter.name for parameter in self.parameters]
        if unknown := sorted(set(typed).difference(names)):
            raise AirdataError(f"{self.name} has no parameter {unknown[0]}. It takes {', '.join(names) or 'none'}.")
        try:
            cases = [self._resolve(session, combination) for combination in _combinations(typed)]
            return _side_by_side(session, self.sql, cases)
        except QueryError as error:
            if "does not exist" in str(error):
                cause = str(error).splitlines()[0]
                raise AirdataError(f"{self.name} needs a source that is not loaded yet. ({cause})") from None
            raise

    def _resolve(self, session: Session, typed: Mapping[str, str]) -> Values:
        values: Values = {}
        for parameter in self.parameters:
            values[parameter.name] = parameter.resolve(session, typed.get(parameter.name), values)
        return values


def named_queries() -> dict[str, NamedQuery]:
    paths = [path for name in registry.NAMES for path in sorted(registry.folder(name).glob("queries/*.sql"))]
    return {path.stem: NamedQuery(path.stem, path.parents[1].name, path.read_text("utf-8")) for path in paths}


def run_sql(session: Session, sql: str, typed: Typed) -> Result:
    """Run a user's own SQL. Its parameters are text, and those that name a place are spelled as the tables have it."""
    used = {name: values for name, values in typed.items() if name in placeholders(sql)}
    cases = [with_stored_names(session, sql, combination) for combination in _combinations(used)]
    return _side_by_side(session, sql, cases)


def _combinations(typed: Typed) -> list[dict[str, str]]:
    """Every way to take one value for each parameter."""
    choices = [[values] if isinstance(values, str) else values for values in typed.values()]
    return [dict(zip(typed, combination, strict=True)) for combination in itertools.product(*choices)]


def _side_by_side(session: Session, sql: str, cases: Sequence[Mapping[str, Any]]) -> Result:
    """The rows of `sql` for each set of values in turn.

    A parameter that differs between them becomes a leading column, unless the answer has a column of its name.
    """
    first, *others = [values for position, values in enumerate(cases) if values not in cases[:position]]
    first_result = session.execute(sql, first)
    if not others:
        return first_result
    differing = [name for name in first if any(values[name] != first[name] for values in others)]
    added = [name for name in differing if name not in first_result.columns]

    def rows() -> Iterator[tuple[Any, ...]]:
        for values in (first, *others):
            result = first_result if values is first else session.execute(sql, values)
            labels = tuple(values[name] for name in added)
            yield from (labels + tuple(row) for row in result.rows)

    return Result([*added, *first_result.columns], rows())
