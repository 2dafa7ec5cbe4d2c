"""`airdata cite`."""

from enum import StrEnum
from typing import Annotated

import typer

from airdata_platform.sources.terminal import HomeOption


class CitationFormat(StrEnum):
    text = "text"
    bibtex = "bibtex"
    json = "json"
    toml = "toml"


def cite(
    context: typer.Context,
    form: Annotated[
        CitationFormat, typer.Option("--format", help="json lists every file, and toml is the rules as settings.")
    ] = CitationFormat.text,
    home: HomeOption = None,
) -> None:
    """Give the credit for the data held, with its dates, hashes and rules."""
    from airdata_platform.answers.citation_text import worded_citation
    from airdata_platform.cli.first_step import advising_a_first_load
    from airdata_platform.cli.output import printable

    place = context.obj.home_to_read(home)
    with advising_a_first_load(place), place.warehouse.reader() as session:
        for piece in worded_citation(place, session, form):
            print(printable(piece), end="")
    print()
