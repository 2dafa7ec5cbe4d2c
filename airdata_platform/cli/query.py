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


def query(
    context: typer.Context,
    text: Annotated[str | None, typer.Argument(metavar="SQL|NAME", help="Without it, list the named queries.")] = None,
    param: Annotated[list[str] | None, typer.Option(metavar="K=V", help="A parameter, written :k in SQL.")] = None,
    output: Annotated[Format, typer.Option("--format")] = Format.table,
    home: HomeOption = None,
) -> None:
    """Run SQL or a named query, read-only."""
    from airdata_platform.answers.queries import named_queries
    from airdata_platform.cli.output import print_csv, print_json, print_table
    from airdata_platform.reading.typed import choose
    from airdata_platform.warehouse.base import NothingLoaded, Result

    show = {Format.table: print_table, Format.csv: print_csv, Format.json: print_json}[output]
    named = named_queries()
    if text is None:
        rows = [(q.name, " ".join(p.name for p in q.parameters), q.description) for q in named.values()]
        show(Result(["name", "parameters", "answers"], iter(rows)))
        return
    if malformed := [pair for pair in param or () if "=" not in pair]:
        raise AirdataError(f"--param takes name=value, not {malformed[0]!r}.")
    given = {name.strip().lower(): value for name, _, value in (pair.partition("=") for pair in param or ())}
    chosen = named[choose("named query", text, named)] if re.fullmatch(r"[\w-]*", text) else None
    place = context.obj.home_to_read(home)
    try:
        with place.warehouse.reader() as session:
            show(chosen.run(session, given) if chosen else session.execute(text, given))
    except NothingLoaded as error:
        demo = f" For the demo's data, add --home {place.path / 'demo'}" if (place.path / "demo").is_dir() else ""
        raise AirdataError(f"{error} Start with `airdata load airbnb CITY`.{demo}") from None
