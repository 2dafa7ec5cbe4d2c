"""How a command gets its home. Each function imports what it needs when it is called, to keep `--help` quick."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from airdata_platform.cli.windows import refuse_windows
from airdata_platform.errors import AirdataError
from airdata_platform.sources import registry

if TYPE_CHECKING:
    from airdata_platform.answers.queries import Query
    from airdata_platform.home import Home
    from airdata_platform.warehouse.base import Result, Session


class CommandLine:
    def __init__(self, home: Path | None) -> None:
        self._home = home

    def home_path(self, path: Path | None) -> Path:
        """Where the home is, without opening it."""
        from airdata_platform.home import home_path

        return home_path(path or self._home)

    def open_home(self, path: Path | None) -> "Home":
        from airdata_platform.home import Home

        home = Home(path or self._home)
        registry.check_sections(home)
        return home

    def home_with_warehouse(self, path: Path | None) -> "Home":
        """The home, with a warehouse that this release can open."""
        home = self.open_home(path)
        if home.warehouse.must_be_rebuilt():
            refuse_windows()
            from airdata_platform.loading.rebuild import rebuild_to_upgrade

            rebuild_to_upgrade(home)
        return home

    def home_to_load(self, path: Path | None) -> "Home":
        home = self.home_with_warehouse(path)
        if home.is_demo:
            raise AirdataError(f"{home.path} holds the generated demo. Load real data into another home.")
        return home

    def home_to_read(self, path: Path | None) -> "Home":
        """The home, upgraded first if an earlier release built its tables."""
        from airdata_platform.pipeline.state import is_of_an_earlier_format

        home = self.home_with_warehouse(path)
        if is_of_an_earlier_format(home.warehouse):
            refuse_windows()
            from airdata_platform.loading.updating import upgrade

            upgrade(home)
        return home

    @contextmanager
    def reading(self, path: Path | None, query: "Query") -> Iterator["Session"]:
        """A session on `home_to_read`. It is also what shows the format, since opening one takes as long as a query."""
        from airdata_platform.pipeline.state import shows_an_earlier_format

        home = self.home_with_warehouse(path)
        with advising_a_first_load(home, query), home.warehouse.reader() as session:
            if not shows_an_earlier_format(session):
                yield session
                return
        with self.home_to_read(path).warehouse.reader() as session:
            yield session

    def print_table(self, result: "Result") -> None:
        from airdata_platform.cli.output import print_table

        print_table(result)


@contextmanager
def advising_a_first_load(home: "Home", query: "Query | None" = None) -> Iterator[None]:
    """If the block finds nothing loaded, add the next step to its error. `query` is what was asked, if anything."""
    from airdata_platform.answers.availability import not_loaded_message
    from airdata_platform.pipeline.dbt.project import MINE
    from airdata_platform.warehouse.base import NothingLoaded

    try:
        yield
    except NothingLoaded as error:
        step = "Start with `airdata load airbnb CITY`."
        if query and query.source != MINE:
            step = not_loaded_message(query.name, [query.source])
        if (home.path / "demo").is_dir():
            step += f" For the demo's data, add --home {home.path / 'demo'}"
        raise AirdataError(f"{error} {step}") from None
