"""`airdata query`."""

import re
from enum import StrEnum
from typing import Annotated

import typer

from airdata_platform.errors import AirdataError
from airdata_platform.sources.terminal import HomeOption


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def _values_by_name(pairs: list[str]) -> dict[str, list[str]]:
    """The values of the `--param name=value` options, in the order in which they were typed."""
    values: dict[str, list[str]] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise AirdataError(f"--param takes name=value, not {pair!r}.")
        values.setdefault(name.strip().lower(), []).append(value)
    return values


def query(
    context: typer.Context,
    text: Annotated[str | None, typer.Argument(metavar="SQL|NAME", help="Without it, list the named queries.")] = None,
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="K=V", help="A parameter, written :k in SQL. Repeat one to answer for each value."),
    ] = None,
    output: Annotated[Format, typer.Option("--format")] = Format.table,
    home: HomeOption = None,
) -> None:
    """Run SQL or a named query, read-only."""
    from airdata_platform.answers.queries import named_queries, run_sql
    from airdata_platform.cli.output import print_csv, print_json, print_table
    from airdata_platform.reading.typed import choose
    from airdata_platform.warehouse.base import NothingLoaded, Result

    show = {Format.table: print_table, Format.csv: print_csv, Format.json: print_json}[output]
    named = named_queries()
    if text is None:
        rows = [(q.name, " ".join(p.name for p in q.parameters), q.description) for q in named.values()]
        show(Result(["name", "parameters", "answers"], iter(rows)))
        return
    typed = _values_by_name(param or [])
    is_a_name = re.fullmatch(r"[\w-]*", text)
    chosen = named[choose("named query", text, named)] if is_a_name else None
    place = context.obj.home_to_read(home)
    try:
        with place.warehouse.reader() as session:
            show(chosen.run(session, typed) if chosen else run_sql(session, text, typed))
    except NothingLoaded as error:
        demo = f" For the demo's data, add --home {place.path / 'demo'}" if (place.path / "demo").is_dir() else ""
        raise AirdataError(f"{error} Start with `airdata load airbnb CITY`.{demo}") from None
