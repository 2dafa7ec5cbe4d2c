"""Read a query's file: its opening comment, the parameters that this describes, and its Jinja.

-- Listings that cost more than a given price.
-- :floor (number) The lowest price of a night. Default: 200
select ...
-- Why empty:
select 'None costs that much.'

The opening comment may end with a drawing, and a line `-- Plot rows:` may start a SELECT that only the plot needs.
"""

import itertools
import re
from collections.abc import Callable, Container
from pathlib import Path
from typing import IO

from airdata_platform.answers.availability import without_strings_and_comments
from airdata_platform.errors import AirdataError
from airdata_platform.pipeline.dbt.project import PROJECT
from airdata_platform.warehouse.base import placeholders

MOST_BYTES = 1_000_000
_DECLARATION = re.compile(
    r":(?P<name>[a-z_]\w*)[\s:]*(?:\((?P<kind>text|number|date)\))?[\s:]*"
    r"(?P<description>.*?)(?:\bdefault\s*[:=]\s*(?P<default>.*?)\.?)?",
    re.IGNORECASE,
)
_JINJA_STATEMENT = re.compile(r"\{%[-+]?\s*(if|for|set)\b")
_INCLUDE = re.compile(r"\{% include '([\w/-]+\.sql)' %\}")
_SECTION = re.compile(r"^--\s*(why empty|plot rows):?[ \t]*$", re.IGNORECASE | re.MULTILINE)
_PLOT = re.compile(r"plot\s*:.*", re.IGNORECASE)
_MACRO_BODY = re.compile(r"\{% macro \w+\(\) -%\}\s*(.*?)\s*\{%- endmacro %\}", re.DOTALL)
_BRACKET_OR_SELECT = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|([()]|\bselect\b)""", re.IGNORECASE | re.DOTALL)
_JINJA = re.compile(r"\{%.*?%\}|\{#.*?#\}", re.DOTALL)
_PARAMETER_IN_ANY_CASE = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|(?<![:\w]):([A-Za-z_]\w*)""", re.DOTALL)


def read_sql(stream: IO[bytes], place: str) -> str:
    """The SQL in a stream, with plain line ends. `place` names the stream in messages."""
    content = stream.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise AirdataError(f"{place} is larger than the {MOST_BYTES:,} bytes that a query may have.")
    try:
        sql = re.sub(r"\r\n?", "\n", content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise AirdataError(f"{place}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None
    if not without_strings_and_comments(sql).strip("; \t\n"):
        raise AirdataError(f"{place} holds no SQL. Write a SELECT in it.")
    return sql


def read_sql_file(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return read_sql(stream, str(path))
    except OSError as error:
        raise AirdataError(f"{path} cannot be read: {error.strerror}.") from None


def with_parts(path: Path) -> str:
    """A source's query, with each `{% include 'FILE' %}` replaced by that file, which several queries share.

    This is done before Jinja runs, so that the parameters and tables in the parts are seen. A FILE in `macros/` is one
    of dbt's, with a single macro of plain SQL that a model shares.
    """

    def part(name: str) -> str:
        if name.startswith("macros/"):
            return "".join(_MACRO_BODY.findall((PROJECT / name).read_text("utf-8")))
        return expanded(path.parent / name).rstrip()

    def expanded(file: Path) -> str:
        return _INCLUDE.sub(lambda found: part(found[1]), file.read_text("utf-8"))

    return expanded(path)


def _sections(sql: str) -> dict[str, str]:
    """The query's statements by the line that starts each. The query itself has none."""
    query, *rest = _SECTION.split(sql)
    return {"": query} | dict(zip(map(str.lower, rest[::2]), rest[1::2], strict=True))


def without_reason(sql: str) -> tuple[str, str]:
    """The query itself, and the SELECT after its line `-- Why empty:`. That is empty if it has none."""
    sections = _sections(sql)
    return sections[""], sections.get("why empty", "")


def plot_rows(sql: str) -> str:
    """The SELECT after the line `-- Plot rows:`, if there is one."""
    return _sections(sql).get("plot rows", "").strip()


def with_subqueries_of(query: str, select: str) -> str:
    """`select` in place of the query's last step, so that it can read the subqueries of its WITH."""
    if without_strings_and_comments(select).lower().split()[:1] == ["with"]:
        return select
    depth = 0
    for found in (found for found in _BRACKET_OR_SELECT.finditer(query) if found[1]):
        depth += {"(": 1, ")": -1}.get(found[1], 0)
        if depth == 0 and found[1] != ")":
            return query[: found.start()] + select
    return select


def _opening_comment(sql: str) -> list[str]:
    """The lines of the comment before the statement, without their markers."""
    text = sql.lstrip()
    if text.startswith("/*"):
        return [line.strip("* \t") for line in text[2:].partition("*/")[0].splitlines()]
    lines = itertools.takewhile(lambda line: line.startswith("--") or not line, map(str.strip, text.splitlines()))
    return [line.lstrip("-").strip() for line in lines]


def _prose_and_plot(sql: str) -> tuple[list[str], list[str]]:
    """The opening comment without its parameters' lines, and apart from it those from `Plot:` to an empty one."""
    lines = [line for line in _opening_comment(sql) if not _DECLARATION.fullmatch(line)]
    start = next((place for place, line in enumerate(lines) if _PLOT.fullmatch(line)), len(lines))
    plot = list(itertools.takewhile(bool, lines[start:]))
    return lines[:start] + lines[start + len(plot) :], plot


def description_of(sql: str) -> str:
    return " ".join(filter(None, _prose_and_plot(sql)[0]))


def plot_lines(sql: str) -> list[str]:
    return _prose_and_plot(sql)[1]


def declarations_of(sql: str) -> dict[str, re.Match[str]]:
    """By a parameter's name, its line of the opening comment, with the groups `kind`, `description` and `default`."""
    return {line["name"].lower(): line for line in map(_DECLARATION.fullmatch, _opening_comment(sql)) if line}


def with_lower_case_parameters(sql: str, only: Container[str] | None = None) -> str:
    """`sql` with `:City` written as `:city`. `only` has the lower-case names to do that for, if not all."""

    def lower(match: re.Match[str]) -> str:
        is_wanted = match[1] and (only is None or match[1].lower() in only)
        return match[0].lower() if is_wanted else match[0]

    return _PARAMETER_IN_ANY_CASE.sub(lower, sql)


def is_template(sql: str) -> bool:
    """Whether it has a Jinja statement. Braces alone do not count, since plain SQL may have `{{` in it."""
    return bool(_JINJA_STATEMENT.search(sql))


def every_branch(sql: str) -> str:
    """The SQL of all the branches of a template, one after the other."""
    return _JINJA.sub(" ", sql) if is_template(sql) else sql


def parameter_names(sql: str) -> set[str]:
    """The parameters that any branch uses."""
    return placeholders(with_lower_case_parameters(every_branch(sql)))


def render(sql: str, place: str, loaded: Callable[[str], bool]) -> str:
    """The SQL to run, given which sources are `loaded`. `place` names the query in messages."""
    if not is_template(sql):
        return sql
    import jinja2
    from jinja2.sandbox import SandboxedEnvironment

    environment = SandboxedEnvironment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    try:
        return environment.from_string(sql).render(loaded=loaded)
    except jinja2.TemplateSyntaxError as error:
        raise AirdataError(f"{place}, line {error.lineno}: its Jinja is wrong: {error.message}") from None
    except Exception as error:  # A template can call methods, which may raise anything.
        raise AirdataError(f"{place}: its Jinja is wrong: {error}. A query may call loaded('SOURCE').") from None
