"""What `airdata query` says about named queries. None of it needs a warehouse."""

import shlex
import textwrap
from collections.abc import Iterator, Mapping

from airdata_platform.answers.queries import NamedQuery
from airdata_platform.pipeline.dbt.project import MINE
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Parameter
from airdata_platform.warehouse.base import Result

_WIDTH = 100


def listing(queries: Mapping[str, NamedQuery]) -> Result:
    rows = [
        (name, query.source, " ".join(parameter.name for parameter in query.parameters), query.description)
        for name, query in queries.items()
    ]
    return Result(["name", "source", "parameters", "answers"], iter(rows))


def _parameter_text(parameter: Parameter, name_width: int) -> str:
    if parameter.default:
        meaning = f"{parameter.description} Default: {parameter.default}."
    else:
        # A source that describes nothing has not said whether there is a default either.
        meaning = f"{parameter.description} Required." if parameter.description else ""
    label = f"  {parameter.name:{name_width}}  "
    return textwrap.fill(meaning.strip(), _WIDTH, initial_indent=label, subsequent_indent=" " * len(label)) or label


def _example(query: NamedQuery, called: str) -> str:
    words = ["airdata", "query", called]
    for parameter in query.parameters:
        if parameter.example or (parameter.description and not parameter.default):
            words += ["--param", f"{parameter.name}={parameter.example or 'VALUE'}"]
    return shlex.join(words)


def help_lines(query: NamedQuery, called: str) -> Iterator[str]:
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
