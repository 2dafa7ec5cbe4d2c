"""`airdata cite`."""

import json
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Annotated, Any

import typer

from airdata_platform.sources.terminal import HomeOption


class CitationFormat(StrEnum):
    text = "text"
    bibtex = "bibtex"
    json = "json"
    toml = "toml"


def _print_json(record: Mapping[str, Any], files: Iterable[Mapping[str, Any]]) -> None:
    """Print the record with one more key, `files`. They are printed as they come, since there may be millions."""
    print(json.dumps(record, indent=1).removesuffix("\n}"), ',\n "files": [', sep="", end="")
    for number, file in enumerate(files):
        print("," if number else "", f"  {json.dumps(file)}", sep="\n", end="")
    print("\n ]\n}")


def cite(
    context: typer.Context,
    form: Annotated[
        CitationFormat, typer.Option("--format", help="json lists every file, and toml is the rules as settings.")
    ] = CitationFormat.text,
    home: HomeOption = None,
) -> None:
    """Give the credit for the data held, with its dates, hashes and rules."""
    from airdata_platform.answers.citation import input_files, whole_citation
    from airdata_platform.answers.citation_text import as_bibtex, as_text, as_toml
    from airdata_platform.cli.first_step import advising_a_first_load
    from airdata_platform.cli.output import printable

    place = context.obj.home_to_read(home)
    with advising_a_first_load(place), place.warehouse.reader() as session:
        citation = whole_citation(place, session)
        if form is CitationFormat.json:
            _print_json(citation.as_dict(), input_files(session))
        else:
            worded = {CitationFormat.text: as_text, CitationFormat.bibtex: as_bibtex, CitationFormat.toml: as_toml}
            print(printable(worded[form](citation)))
