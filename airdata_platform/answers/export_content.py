"""Choose the tables and columns of an export. By default it holds nothing private."""

import re
from typing import NamedTuple

from airdata_platform.answers.citation import held_sources
from airdata_platform.answers.dictionary import Entry, entries
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.pipeline.dbt.project import MINE
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Source
from airdata_platform.tables.ledger import LOADS
from airdata_platform.warehouse.base import Session

# A rejected record may be a review.
_PERSONAL = {"dim_reviewer": {"reviewer_name"}, "fact_review": {"comments"}, "rejects": {"record", "reason"}}
_OWN_TABLE = Entry("One of the user's own tables.", {}, [])


class ExportedTable(NamedTuple):
    schema: str
    name: str
    columns: list[str]
    entry: Entry
    is_private: bool


class Content(NamedTuple):
    tables: list[ExportedTable]
    sources: list[Source]
    """Those whose data is exported."""
    left_out: list[str]
    """What is held and private, in words."""


def _own_table(name: str, columns: list[str], entry: Entry) -> ExportedTable:
    """A table in the schema `mine`. Its name becomes a file's, and its columns' names are written into SQL."""
    if odd := [word for word in (name, *columns) if not re.fullmatch(r"[^\W\d]\w*", word)]:
        raise AirdataError(f"{MINE}.{name} cannot be exported. Write {odd[0]!r} with letters, digits and underscores.")
    return ExportedTable(MINE, name, columns, entry, is_private=True)


def choose_content(home: Home, session: Session, *, with_review_text: bool, with_private: bool) -> Content:
    """A table is private if it is the user's own, or is made from a private source or has rows about one."""
    existing, described, held = session.columns(), entries(home), held_sources(session)
    sources = [source for source in held if with_private or not source.is_private]
    own_names = sorted(name for schema, name in existing if schema == MINE)
    left_out = [source.title for source in held if source not in sources]
    if own_names and not with_private:
        left_out.append("your own models")
    if left_out and not sources:
        raise AirdataError(f"All that is held is private: {', '.join(left_out)}. Add --with-private to export it.")

    tables = []
    for (schema, name), entry in described.items():
        if (schema, name) not in existing or schema == MINE:
            continue
        origins = sources if schema == LOADS.schema else map(registry.get, entry.sources)
        is_private = any(source.is_private for source in origins)
        hidden = {"boundary"} if with_review_text else {"boundary", *_PERSONAL.get(name, ())}
        columns = [column for column in existing[schema, name] if column not in hidden]
        if with_private or not is_private:
            tables.append(ExportedTable(schema, name, columns, entry, is_private))
    for name in own_names if with_private else ():
        tables.append(_own_table(name, list(existing[MINE, name]), described.get((MINE, name), _OWN_TABLE)))
    return Content(tables, sources, left_out)
