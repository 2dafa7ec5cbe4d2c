"""`airdata query`."""

import re
import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from airdata_platform.errors import AirdataError
from airdata_platform.paths import expanded
from airdata_platform.sources.terminal import HomeOption

if TYPE_CHECKING:
    from airdata_platform.answers.queries import Answer, NamedQuery
    from airdata_platform.home import Home

_STANDARD_INPUT = "-"


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    markdown = "markdown"


def _values_by_name(pairs: list[str]) -> dict[str, list[str]]:
    """The values of the `--param name=value` options, in the order in which they were typed."""
    values: dict[str, list[str]] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise AirdataError(f"--param takes name=value, not {pair!r}.")
        values.setdefault(name.strip().lower(), []).append(value)
    return values


def _is_a_file(text: str) -> bool:
    """Whether `text` is meant as the path of a query's file. SQL may end in `.sql` too, in a comment or a name."""
    starts_as_sql = re.match(r"[\s(]*(select|with|from|describe|explain|--)\s", text, re.IGNORECASE)
    return text.lower().endswith(".sql") and not starts_as_sql


def query_meant(text: str, home: "Home") -> "NamedQuery | None":
    """The query in standard input, in a file or of a name. None if `text` is SQL itself."""
    from airdata_platform.answers import queries, query_text
    from airdata_platform.pipeline.dbt.project import MINE

    if text == _STANDARD_INPUT:
        sql = query_text.read_sql(sys.stdin.buffer, "Standard input")
        return queries.NamedQuery("The query", MINE, sql, "Standard input", home.path)
    if _is_a_file(text):
        chosen = queries.query_from_file(expanded(text), home)
    elif queries.is_a_name(text):
        chosen = queries.find_query(text, home)
    else:
        return None
    if chosen.problem:
        raise AirdataError(chosen.problem)
    return chosen


def _sql_to_run(chosen: "NamedQuery", home: "Home") -> str:
    """The query's SQL. Only one that asks which sources are loaded opens the warehouse."""
    from airdata_platform.answers.availability import Published
    from airdata_platform.answers.query_text import is_template
    from airdata_platform.warehouse.base import NothingLoaded

    if not is_template(chosen.sql):
        return chosen.sql
    try:
        with home.warehouse.reader() as session:
            return chosen.rendered(Published(session))
    except NothingLoaded:
        return chosen.rendered(None)


def print_answer(answer: "Answer", output: Format) -> None:
    from airdata_platform.cli.output import print_csv, print_json, print_markdown, print_table

    if output is Format.table:
        print_table(answer.result, answer.optional_columns)
    else:
        {Format.csv: print_csv, Format.json: print_json, Format.markdown: print_markdown}[output](answer.result)


def _run(chosen: "NamedQuery | None", text: str, typed: dict[str, list[str]], home: "Home", output: Format) -> None:
    from airdata_platform.answers.queries import Answer, run_sql
    from airdata_platform.cli.first_step import advising_a_first_load

    with advising_a_first_load(home, chosen), home.warehouse.reader() as session:
        print_answer(chosen.answer(session, typed) if chosen else Answer(run_sql(session, text, typed)), output)


def query(
    context: typer.Context,
    text: Annotated[
        str | None,
        typer.Argument(metavar="NAME|SQL|FILE.sql|-", help="- reads standard input. Without it, list the names."),
    ] = None,
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="K=V", help="A parameter, written :k in SQL. Repeat one to answer for each value."),
    ] = None,
    output: Annotated[Format, typer.Option("--format")] = Format.table,
    sql: Annotated[bool, typer.Option("--sql", help="Print the query's SQL, and do not run it.")] = False,
    home: HomeOption = None,
    explain: Annotated[bool, typer.Option("--help", help="Show this message or, with a name, explain it.")] = False,
) -> None:
    """Run a named query, SQL or a file of SQL, read-only. Your own named queries go in HOME/queries."""
    if explain and text is None:
        print(context.get_help())
        return
    from airdata_platform.answers.queries import Answer, named_queries
    from airdata_platform.cli.output import printable
    from airdata_platform.cli.query_help import help_lines, listing

    place = context.obj.open_home(home)
    if text is None:
        if sql:
            raise AirdataError("--sql needs a query's name, as in `airdata query prices --sql`.")
        print_answer(Answer(listing(named_queries(place))), output)
        return
    chosen = query_meant(text, place)
    if explain:
        print(printable("\n".join(help_lines(chosen, text))) if chosen else context.get_help())
    elif sql:
        print((_sql_to_run(chosen, place) if chosen else text).strip())
    else:
        _run(chosen, text, _values_by_name(param or []), context.obj.home_to_read(home), output)
