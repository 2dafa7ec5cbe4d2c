"""Find what each `:name` of a query means, and read the values that are given for it."""

import itertools
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time
from typing import Any

from airdata_platform.answers.query_text import Declaration
from airdata_platform.errors import AirdataError
from airdata_platform.reading.typed import as_date
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Parameter, Values
from airdata_platform.warehouse.base import Session

Given = Mapping[str, Any]
"""Each parameter's text as typed, or its Python value. With a list of them, a query is answered for each."""


def is_several(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def combinations(given: Given) -> list[dict[str, Any]]:
    """Every way to take one value for each parameter."""
    choices = []
    for name, value in given.items():
        choices.append(list(value) if is_several(value) else [value])
        if not choices[-1]:
            raise AirdataError(f"The list of values for {name} is empty. Give at least one.")
    return [dict(zip(given, combination, strict=True)) for combination in itertools.product(*choices)]


def distinct_cases(cases: Sequence[Values]) -> tuple[list[Values], list[str]]:
    """The sets of values without repeats, and the names of the parameters in which they differ."""
    distinct = [values for position, values in enumerate(cases) if values not in cases[:position]]
    first, *others = distinct
    return distinct, [name for name in first if any(values[name] != first[name] for values in others)]


def as_typed(value: Any) -> str | None:
    """A Python value as a user would type it."""
    if isinstance(value, datetime) and value.time() == time.min:
        return value.date().isoformat()
    return None if value is None else str(value)


def declared_by_sources(
    names: Collection[str], preferred: Sequence[str], *, only_general: bool = False
) -> list[Parameter]:
    """The sources' parameters of these names, looked up in the `preferred` sources first, in the order to resolve.

    A parameter may use the values of those that its source declares before it, and a preferred source's may use
    those of the others.
    """
    chosen: dict[str, Parameter] = {}
    suppliers = []
    for source_name in dict.fromkeys([*preferred, *registry.NAMES]):
        lacking = set(names).difference(chosen)
        if not lacking:
            break  # The other sources are not imported, so one that is broken stops no query that can do without it.
        source = registry.get(source_name)
        offered = [parameter for parameter in source.parameters if parameter.is_general or not only_general]
        wanted = {parameter.name: parameter for parameter in offered if parameter.name in lacking}
        if wanted:
            chosen |= wanted
            suppliers.append(source)
    suppliers.sort(key=lambda source: source.name in preferred)
    order = dict.fromkeys(parameter.name for source in suppliers for parameter in source.parameters)
    return [chosen[name] for name in order if name in chosen]


def with_declaration(parameter: Parameter, declaration: Declaration) -> Parameter:
    """The parameter with the description and the default that a query's opening comment gives it."""
    described = replace(parameter, description=declaration.description or parameter.description)
    if declaration.default is None:
        return described

    def resolve(session: Session, typed: str | None, values: Values) -> Any:
        if typed is None and not declaration.default:
            return None
        return parameter.resolve(session, declaration.default if typed is None else typed, values)

    return replace(described, resolve=resolve, default=declaration.default or "null", example="")


def plain_parameter(name: str, kind: str | None) -> Parameter:
    """A parameter that no source declares. It is text, unless `kind` is `number` or `date`."""

    def resolve(_session: Session, typed: str | None, _values: Values) -> Any:
        if typed is None:
            raise AirdataError(f"Give --param {name}=VALUE.")
        if kind == "date":
            return as_date(name, typed)
        return _as_exact_number(name, typed) if kind == "number" else typed

    return Parameter(name, resolve, f"Any {kind or 'text'}.")


def _as_exact_number(name: str, text: str) -> int | float:
    """A typed number. Whole ones stay integers, since a float would round an id."""
    with suppress(ValueError):
        return int(text)
    with suppress(ValueError):
        if math.isfinite(float(text)):
            return float(text)
    raise AirdataError(f"{name} must be a number such as 12 or 0.5, not {text!r}.")
