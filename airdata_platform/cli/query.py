"""`airdata query`: print a query's answer, its SQL or its help, or draw it."""

import os
import shlex
import sys
import textwrap
import warnings
from collections.abc import Iterator
from pathlib import Path

from airdata_platform.answers.availability import Published
from airdata_platform.answers.queries import Query
from airdata_platform.answers.query_text import is_template, plot_lines
from airdata_platform.cli.output import print_result, printable
from airdata_platform.cli.terminal import advising_a_first_load
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.paths import expanded, write_whole
from airdata_platform.pipeline.dbt.project import MINE
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Parameter
from airdata_platform.warehouse.base import NothingLoaded, Session

_WIDTH = 100
_PLOT_SUFFIXES = (".svg", ".pdf", ".png")


def _values_by_name(pairs: list[str]) -> dict[str, list[str]]:
    """The values of the `--param name=value` options, in the order in which they were typed."""
    values: dict[str, list[str]] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise AirdataError(f"--param takes name=value, not {pair!r}.")
        values.setdefault(name.strip().lower(), []).append(value)
    return values


def print_answer(query: Query, session: Session, pairs: list[str], form: str) -> None:
    answer = query.answer(session, _values_by_name(pairs))
    print_result(form, answer.result, answer.optional_columns)
    for line in answer.why_empty:
        print(printable(line), file=sys.stderr)


def write_plot(query: Query, home: Home, pairs: list[str], typed: Path) -> None:
    """The file is replaced only once the whole plot is made."""
    from airdata_platform.answers.plots.chart import read_chart

    out = expanded(typed).resolve()
    if typed.suffix.lower() not in _PLOT_SUFFIXES or out.is_dir():
        raise AirdataError(f"--plot names a file that ends in .svg, .pdf or .png, not {typed}.")
    with advising_a_first_load(home, query), home.warehouse.reader() as session:
        chart = read_chart(home, session, query, _values_by_name(pairs))

    # No window is opened, and Matplotlib would refuse to start if this named a back end that it lacks.
    os.environ.pop("MPLBACKEND", None)
    from airdata_platform.answers.plots.figure import draw_chart

    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        content = draw_chart(chart).as_bytes(typed.suffix.lower()[1:])
    try:
        write_whole(out, content)
    except OSError as error:
        raise AirdataError(f"{out} cannot be written: {error.strerror}.") from None
    for line in chart.why_empty:
        print(printable(line), file=sys.stderr)
    if typed.suffix.lower() != ".svg" and any("missing from font" in str(each.message) for each in warned):
        print("No font here has some of the plot's letters. An .svg file leaves them to its viewer.", file=sys.stderr)
    print(out)


def print_sql(query: Query, home: Home) -> None:
    """Only a query that asks which sources are loaded opens the warehouse."""
    if not is_template(query.sql):
        print(query.rendered(None).strip())
        return
    try:
        with home.warehouse.reader() as session:
            print(query.rendered(Published(session)).strip())
    except NothingLoaded:
        print(query.rendered(None).strip())


def _parameter_text(parameter: Parameter, name_width: int) -> str:
    if parameter.default:
        meaning = f"{parameter.description} Default: {parameter.default}."
    else:
        # A source that describes nothing has not said whether there is a default either.
        meaning = f"{parameter.description} Required." if parameter.description else ""
    label = f"  {parameter.name:{name_width}}  "
    return textwrap.fill(meaning.strip(), _WIDTH, initial_indent=label, subsequent_indent=" " * len(label)) or label


def _example(query: Query, called: str) -> str:
    words = ["airdata", "query", called]
    for parameter in query.parameters:
        if parameter.example or (parameter.description and not parameter.default):
            words += ["--param", f"{parameter.name}={parameter.example or 'VALUE'}"]
    return shlex.join(words)


def _help_lines(query: Query, called: str) -> Iterator[str]:
    """What the query answers, its parameters and an example. `called` is the name or file that runs it."""
    origin = f"your own, in {query.place}" if query.source == MINE else registry.get(query.source).title
    yield f"{query.name} ({origin})"
    yield ""
    yield textwrap.fill(query.description or "It has no opening comment to describe it.", _WIDTH)
    yield ""
    if query.parameters:
        yield "Parameters, each given as --param NAME=VALUE. Repeat one to answer for each value."
        name_width = max(len(parameter.name) for parameter in query.parameters)
        yield from (_parameter_text(parameter, name_width) for parameter in query.parameters)
    else:
        yield "It takes no parameters."
    yield ""
    yield "Example"
    yield f"  {_example(query, called)}"
    yield ""
    yield "--format table|csv|json|markdown chooses the output, and --sql prints the query."
    if plot_lines(query.sql):
        yield "--plot FILE draws it, as .svg, .pdf or .png."


def print_help(query: Query, called: str) -> None:
    print(printable("\n".join(_help_lines(query, called))))
