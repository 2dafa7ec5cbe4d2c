"""`connect()`, and all that its `Connection` can do.

Every process of airdata imports this module, so each method imports what it needs when it is called.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, overload

from airdata_platform.errors import AirdataError, explain

if TYPE_CHECKING:
    from datetime import date
    from pathlib import Path

    import pyarrow as pa
    from geopandas import GeoDataFrame
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from airdata_platform.answers.queries import Query
    from airdata_platform.home import Home
    from airdata_platform.warehouse.base import Session

Text = str | os.PathLike[str]


def connect(home: Text | None = None) -> Connection:
    """Connect to the warehouse of a home: by default AIRDATA_HOME, or `~/airdata`.

    The home's settings say which warehouse that is. The home need not exist yet, since the first load creates it.
    """
    return Connection(home)


@contextmanager
def _as_the_command_line_says_it() -> Iterator[None]:
    """Raise the operating system's errors as `AirdataError` too."""
    try:
        yield
    except OSError as error:
        raise AirdataError(explain(error)) from error


def _as_frame(table: pa.Table, geometry: bool = False) -> DataFrame:
    from airdata_platform.warehouse.frames import to_frame

    if not geometry:
        return to_frame(table)
    from airdata_platform.api.geometry import with_geometry

    return with_geometry(to_frame(table))


def _require_geopandas(geometry: bool) -> None:
    from airdata_platform.extras import require

    if geometry:
        require("geometry=True", "geo", "geopandas")


class Connection:
    """Queries, tables and loads of one home. Answers are pandas frames, and failures are `AirdataError`.

    It holds nothing open, so there is nothing to close. Each call reads what was last published, and threads may
    share a connection.
    """

    home: Path
    """The folder that holds the settings and all local state."""

    def __init__(self, home: Text | None = None) -> None:
        from airdata_platform.home import Home

        with _as_the_command_line_says_it():
            self.home = Home(None if home is None else os.fspath(home)).path
            self._location = self._open_home().warehouse.location
        self._may_need_upgrade = True

    def __repr__(self) -> str:
        return f"<airdata connection to {self._location}. Start with .queries(), .tables() or .load(SOURCE).>"

    @overload
    def query(
        self, text: Text, params: Mapping[str, Any] | None = None, /, *, geometry: Literal[True], **values: Any
    ) -> GeoDataFrame: ...

    @overload
    def query(
        self, text: Text, params: Mapping[str, Any] | None = None, /, *, geometry: bool = False, **values: Any
    ) -> DataFrame: ...

    def query(
        self, text: Text, params: Mapping[str, Any] | None = None, /, *, geometry: bool = False, **values: Any
    ) -> DataFrame:
        """Run a named query, SQL or a `.sql` file, read-only.

        Parameters are written `:name` in SQL, and given as keywords or as a dictionary. `from_` stands for `from`.
        A list fills `in (:name)` in SQL. Anywhere else it gives the rows for each of its values.
        With `geometry`, the answer needs a column `boundary`, or `latitude` and `longitude`.
        A named query with no rows says why, in a warning and in the frame's `attrs["why_empty"]`.

            warehouse.query("prices", city="boston")
            warehouse.query("select * from dim_listing where listing_id in (:ids)", ids=[3781, 5506])
        """
        from airdata_platform.api.querying import answer_as_table

        _require_geopandas(geometry)
        chosen, given = self._asked(text, params, values)
        with self._reading(chosen) as session:
            table, why_empty = answer_as_table(session, chosen, given)
        frame = _as_frame(table, geometry)
        if why_empty:
            frame.attrs["why_empty"] = "\n".join(why_empty)
            warnings.warn(frame.attrs["why_empty"], stacklevel=2)
        return frame

    def plot(self, text: Text, params: Mapping[str, Any] | None = None, /, **values: Any) -> Figure:
        """Draw a named query, or any other whose opening comment says how. Parameters are given as for `query`.

        The figure is Matplotlib's. It shows in a notebook, and `savefig` writes what `airdata query --plot` does.

            warehouse.plot("prices", city=["barcelona", "madrid"]).savefig("prices.pdf")
        """
        from airdata_platform.answers.plots.chart import read_chart
        from airdata_platform.answers.plots.figure import draw_chart

        chosen, given = self._asked(text, params, values)
        with self._reading(chosen) as session:
            chart = read_chart(self._open_home(), session, chosen, given)
        if chart.why_empty:
            warnings.warn("\n".join(chart.why_empty), stacklevel=2)
        return draw_chart(chart)

    @overload
    def table(self, name: str, *, geometry: Literal[True]) -> GeoDataFrame: ...

    @overload
    def table(self, name: str, *, geometry: bool = False) -> DataFrame: ...

    def table(self, name: str, *, geometry: bool = False) -> DataFrame:
        """All rows of a table, named as `dim_listing` or `airbnb.dim_listing`.

        With `geometry`, it is a GeoDataFrame of the table's boundaries or, if it has none, of its points.
        """
        from airdata_platform.api.catalog import rows_of

        _require_geopandas(geometry)
        with self._reading() as session:
            return _as_frame(rows_of(session, name), geometry)

    def tables(self) -> DataFrame:
        """The `name` and `description` of each table that is published."""
        from airdata_platform.api.catalog import list_tables

        with self._reading() as session:
            return _as_frame(list_tables(session))

    def describe(self, name: str) -> DataFrame:
        """Each `column` of a table, with its `dtype` in a frame and its `description`."""
        from airdata_platform.api.catalog import list_columns

        with self._reading() as session:
            return _as_frame(list_columns(session, name))

    def queries(self) -> DataFrame:
        """The named queries, your own included, with their parameters and what each answers."""
        from airdata_platform.api.catalog import list_queries

        with _as_the_command_line_says_it():
            return _as_frame(list_queries(self._open_home()))

    def parameters(self, name: str) -> DataFrame:
        """Each `parameter` of a named query, with its `description` and its `default`."""
        from airdata_platform.api.catalog import list_parameters

        with _as_the_command_line_says_it():
            return _as_frame(list_parameters(self._open_home(), name))

    def readings(self, sensor: int | str, start: str | date, end: str | date | None = None) -> DataFrame:
        """One sensor's raw readings. `start` and `end` are UTC days, months or years, and both are included."""
        from airdata_platform.api.values import as_whole_number, as_word
        from airdata_platform.sources.sensors.one_sensor import sensor_readings

        with _as_the_command_line_says_it():
            period = as_word(start), as_word(start if end is None else end)
            called = sensor if isinstance(sensor, str) else as_whole_number("sensor", sensor)
            batches = sensor_readings(self._open_home().lake, called, *period)
            return _as_frame(batches.read_all())

    def cite(self, format: Literal["text", "bibtex", "json", "toml"] = "text", *, with_private: bool = False) -> str:
        """The credit for the data held, with its dates, hashes and rules, as `airdata cite` words it."""
        from airdata_platform.answers.citation_text import worded_citation
        from airdata_platform.reading.typed import choose

        form = choose("format", format, ("text", "bibtex", "json", "toml"))
        with self._reading() as session:
            return "".join(worded_citation(self._open_home(), session, form, with_private=with_private))

    def load(self, name: str, /, *arguments: Any, **options: Any) -> None:
        """Load a source and publish it, as `airdata load NAME` does. Raises `AirdataError` if any of it fails.

        Arguments and options are that command's, with `_` for `-`, and `source` for `--from`. A list repeats an option.
        The load runs in a process of its own, and its progress goes to standard error.

            warehouse.load("airbnb", "boston", source="downloads/boston")
            warehouse.load("sensors", start="2024-06-01", sensor=[1, 2])
        """
        from airdata_platform.api.command import run_command
        from airdata_platform.api.load_words import load_words

        with _as_the_command_line_says_it():
            run_command(self.home, load_words(name, arguments, options))

    def _asked(
        self, text: Text, params: Mapping[str, Any] | None, values: Mapping[str, Any]
    ) -> tuple[Query, dict[str, Any]]:
        """The query that is meant, and its parameters."""
        from airdata_platform.answers.queries import query_meant
        from airdata_platform.api.values import parameter_values

        if not isinstance(params, Mapping | None):
            raise AirdataError("Give parameters by name, as in query('prices', city='boston').")
        given = parameter_values({**(params or {}), **values})
        with _as_the_command_line_says_it():
            return query_meant(os.fspath(text), self._open_home()), given

    def _open_home(self) -> Home:
        """The home with its settings as they are now."""
        from airdata_platform.cli.terminal import CommandLine

        return CommandLine(self.home).open_home(None)

    @contextmanager
    def _reading(self, chosen: Query | None = None) -> Iterator[Session]:
        """A read-only session on what was last published. `chosen` is the query that it is for, if any."""
        from airdata_platform.api.command import run_command
        from airdata_platform.cli.terminal import advising_a_first_load
        from airdata_platform.pipeline.state import is_of_an_earlier_format

        with _as_the_command_line_says_it():
            home = self._open_home()
            if self._may_need_upgrade and is_of_an_earlier_format(home.warehouse):
                # Any command that reads the warehouse upgrades it first.
                run_command(self.home, ["query", "select 1"], show_output=False)
            self._may_need_upgrade = False
            with advising_a_first_load(home, chosen), home.warehouse.reader() as session:
                yield session
