"""The record of the data held, as text."""

import json

from airdata_platform.answers.citation import input_files, whole_citation
from airdata_platform.answers.citation_text import as_bibtex, as_text, as_toml
from airdata_platform.home import Home
from airdata_platform.reading.typed import choose
from airdata_platform.warehouse.base import Session

_WORDINGS = {"text": as_text, "bibtex": as_bibtex, "toml": as_toml}


def citation_as(form: str, home: Home, session: Session) -> str:
    form = choose("format", form, [*_WORDINGS, "json"])
    citation = whole_citation(home, session)
    if form == "json":
        return json.dumps({**citation.as_dict(), "files": list(input_files(session))}, indent=1)
    return _WORDINGS[form](citation)
