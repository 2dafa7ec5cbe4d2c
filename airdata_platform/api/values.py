"""Values from Python, NumPy and pandas, in the forms that queries and commands take."""

import os
from collections.abc import Mapping
from datetime import UTC, datetime
from enum import Enum
from typing import Any

import numpy as np
import pandas as pd

from airdata_platform.answers.query_parameters import as_typed, is_several
from airdata_platform.errors import AirdataError
from airdata_platform.paths import expanded


def plain(value: Any) -> Any:
    """One value as a built-in type that every driver binds. A missing one is None, and a time is in UTC."""
    if isinstance(value, Enum):
        return plain(value.value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if pd.isna(value):
        return None
    if isinstance(value, datetime | np.datetime64):
        moment = pd.Timestamp(value).to_pydatetime(warn=False)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    if isinstance(value, pd.Period):
        return str(value)
    return value.item() if isinstance(value, np.generic) else value


def plain_values(name: str, values: Any) -> list[Any]:
    """The members of a list, a set, an array or a column."""
    members = list(values)
    if isinstance(values, Mapping | pd.DataFrame) or any(map(is_several, members)):
        raise AirdataError(f"{name} takes a value or a flat list of values, not this {type(values).__name__}.")
    return [plain(member) for member in members]


def parameter_values(given: Mapping[str, Any]) -> dict[str, Any]:
    """A query's parameters by their names in SQL, each as a plain value or a list of them."""
    values = {}
    for keyword, value in given.items():
        # The underscore lets a word that Python reserves be a keyword, as in `from_`.
        name = keyword.lower().removesuffix("_")
        values[name] = plain_values(name, value) if is_several(value) else plain(value)
    return values


def as_word(value: Any) -> str:
    """One value as a shell would hand it to a command."""
    word = as_typed(plain(value)) or ""
    return str(expanded(word)) if word.startswith("~/") else word


def as_whole_number(name: str, value: Any) -> int:
    try:
        return int(as_word(value))
    except ValueError:
        raise AirdataError(f"{name} must be a whole number, not {value!r}.") from None
