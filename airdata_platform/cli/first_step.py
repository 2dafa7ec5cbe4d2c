"""Tell a user who reads from an empty home what to load."""

from collections.abc import Iterator
from contextlib import contextmanager

from airdata_platform.answers.availability import not_loaded_message
from airdata_platform.answers.queries import NamedQuery
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.pipeline.dbt.project import MINE
from airdata_platform.warehouse.base import NothingLoaded


@contextmanager
def advising_a_first_load(home: Home, query: NamedQuery | None = None) -> Iterator[None]:
    """If the block finds nothing loaded, add the next step to its error. `query` is what was asked, if anything."""
    try:
        yield
    except NothingLoaded as error:
        step = "Start with `airdata load airbnb CITY`."
        if query and query.source != MINE:
            step = not_loaded_message(query.name, [query.source])
        if (home.path / "demo").is_dir():
            step += f" For the demo's data, add --home {home.path / 'demo'}"
        raise AirdataError(f"{error} {step}") from None
