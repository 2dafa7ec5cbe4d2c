"""`airdata load monitors`."""

from enum import StrEnum
from typing import Annotated

import typer

from airdata_platform.sources.terminal import HomeOption, Terminal


class Hours(StrEnum):
    ending = "ending"
    beginning = "beginning"


def load_monitors(
    context: typer.Context,
    origin: Annotated[
        str, typer.Option("--from", metavar="PATH", help="A plain CSV, UK-AIR or EEA file, or a folder of them.")
    ],
    name: Annotated[
        str | None, typer.Option(help="The monitor's name. Default: the one in the file, or its own.")
    ] = None,
    at: Annotated[str | None, typer.Option(metavar="LAT,LON", help="Where the monitor stands.")] = None,
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="The zone of the file's times: UTC, UTC+1, Europe/London.")
    ] = None,
    hours: Annotated[
        Hours | None, typer.Option(case_sensitive=False, help="Whether a row's time ends or begins its hour.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Load the hourly PM2.5 and PM10 of official monitors.

    Give what a file does not state. Loading it again with other options corrects them.
    """
    from airdata_platform.sources.monitors.facts import Given
    from airdata_platform.sources.monitors.load import load_path

    given = Given.typed(name, at, timezone, hours.value if hours else None)
    terminal: Terminal = context.obj
    load_path(terminal.home_to_load(home), origin, given, terminal.run_load)


def register(app: typer.Typer, load: typer.Typer) -> None:
    load.command("monitors")(load_monitors)
