"""The answer of a named query or of SQL, as one Arrow table."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from airdata_platform.answers.place_names import with_stored_names
from airdata_platform.answers.queries import NamedQuery, fetch_sql
from airdata_platform.answers.query_parameters import distinct_cases
from airdata_platform.answers.query_text import with_lower_case_parameters
from airdata_platform.errors import AirdataError
from airdata_platform.sources.interface import Values
from airdata_platform.warehouse.base import QueryError, Session, bind, placeholders, used_params

_IN = re.compile(r"(\bnot\s+)?\bin\s*\(\s*\0(\w+)\s*\)", re.IGNORECASE)
_OTHER_SPELLINGS_OF_IN = re.compile(r"\bin\s*\0(\w+)|(?<![<>!])=\s*any\s*\(\s*\0(\w+)\s*\)", re.IGNORECASE)


def answer_of_query(session: Session, query: NamedQuery, given: Mapping[str, Any]) -> pa.Table:
    return query.fetched(session, given, _side_by_side)[0]


def answer_of_sql(session: Session, sql: str, given: Mapping[str, Any]) -> pa.Table:
    sql = with_lower_case_parameters(sql, only=given)
    used = placeholders(sql)
    if unused := sorted(set(given) - used):
        raise AirdataError(f"The query has no parameter :{unused[0]}. It takes {', '.join(sorted(used)) or 'none'}.")

    sql, after_in = _with_plain_in(sql)
    lists = {name: _members(session, sql, name, given[name]) for name in after_in if isinstance(given.get(name), list)}
    others = {name: value for name, value in given.items() if name not in lists}
    sql, members = _with_members(sql, lists)

    def fetch(session: Session, sql: str, cases: Sequence[Values]) -> pa.Table:
        return _side_by_side(session, sql, [values | members for values in cases])

    try:
        return fetch_sql(session, sql, others, fetch)
    except QueryError as error:
        # Not checked beforehand, since a colon may have another meaning, as in DuckDB's {'key':value}.
        if "syntax error" in str(error):
            used_params(sql, others | members)
        raise


def _marked(sql: str) -> str:
    """`sql` with NUL in place of each parameter's colon, which sets them apart from text in strings and comments."""
    return bind(sql, lambda name: f"\0{name}")


def _with_plain_in(sql: str) -> tuple[str, set[str]]:
    """`sql` with `in :name` and `= any(:name)` spelled `in (:name)`, and the names of all that stand so."""
    marked = _OTHER_SPELLINGS_OF_IN.sub(lambda found: f" in (\0{found[1] or found[2]})", _marked(sql))
    return marked.replace("\0", ":"), {name for _, name in _IN.findall(marked)}


def _members(session: Session, sql: str, name: str, values: Sequence[Any]) -> list[Any]:
    """The list's distinct values, with places spelled as the tables have them.

    Missing values are left out. They equal nothing, and with one of them NOT IN would be true for no row.
    """
    return [
        with_stored_names(session, sql, {name: value})[name] for value in dict.fromkeys(values) if value is not None
    ]


def _with_members(sql: str, lists: Mapping[str, Sequence[Any]]) -> tuple[str, Values]:
    """`sql` with a parameter for each member of these lists, and those parameters' values."""
    members: Values = {}

    def spell_out(found: re.Match[str]) -> str:
        negation, name = found.groups("")
        if name not in lists:
            return found[0]
        if not lists[name]:
            # SQL has no empty list. IN (NULL) is always null, so this is always true after NOT, and else false.
            return "in (null) is null" if negation else "in (null) is not null"
        numbered = {f"{name}__{position}": value for position, value in enumerate(lists[name])}
        members.update(numbered)
        return f"{negation}in (:{', :'.join(numbered)})"

    sql = _IN.sub(spell_out, _marked(sql)).replace("\0", ":")
    if elsewhere := sorted(placeholders(sql).intersection(lists)):
        raise AirdataError(f"The list {elsewhere[0]} fills an IN, so it cannot also stand for one value in the query.")
    return sql, members


def _side_by_side(session: Session, sql: str, cases: Sequence[Values]) -> pa.Table:
    """The rows of `sql` for each set of values in turn.

    As on the command line, a parameter that differs between them becomes a leading column, unless the answer has a
    column of its name.
    """
    distinct, differing = distinct_cases(cases)
    parts = []
    for values in distinct:
        part = session.arrow(sql, values)
        for name in reversed([name for name in differing if name not in part.column_names]):
            part = part.add_column(0, name, pa.repeat(values[name], len(part)))
        parts.append(part)
    try:
        return parts[0] if len(parts) == 1 else pa.concat_tables(parts, promote_options="permissive")
    except pa.ArrowException as error:
        raise AirdataError(f"The values in a list must be of one type. {error}.") from None
