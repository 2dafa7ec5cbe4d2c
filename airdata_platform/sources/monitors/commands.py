"""`airdata load monitors`."""

from enum import StrEnum
from typing import Annotated

import typer

from airdata_platform.sources.terminal import HomeOption, Terminal


class Hours(StrEnum):
    ending = "ending"
    beginning = "beginning"


class Network(StrEnum):
    eea = "eea"
    uk_air = "uk-air"


def load_monitors(
    context: typer.Context,
    origin: Annotated[
        str | None,
        typer.Option("--from", metavar="PATH", help="A plain CSV, UK-AIR or EEA file, or a folder of them."),
    ] = None,
    name: Annotated[str | None, typer.Option(help="The monitor's name. Default: as the file says or is named.")] = None,
    at: Annotated[str | None, typer.Option(metavar="LAT,LON", help="Where the monitor stands.")] = None,
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="The zone of the file's times: UTC, UTC+1, Europe/London.")
    ] = None,
    hours: Annotated[
        Hours | None, typer.Option(case_sensitive=False, help="Whether a row's time ends or begins its hour.")
    ] = None,
    network: Annotated[Network | None, typer.Option(case_sensitive=False, help="Download from it instead.")] = None,
    site: Annotated[
        list[str] | None, typer.Option(metavar="CODE", help="Such as ABD or DEBW013. May be repeated.")
    ] = None,
    city: Annotated[str | None, typer.Option(help="A city's name.")] = None,
    country: Annotated[str | None, typer.Option(help="A code such as DE, or a name. EEA only.")] = None,
    near: Annotated[str | None, typer.Option(metavar="LAT,LON,KM", help="Within KM of a point. EEA only.")] = None,
    start: Annotated[str | None, typer.Option(metavar="DATE", help="The first year, month or day to download.")] = None,
    end: Annotated[str | None, typer.Option(metavar="DATE", help="The last. Default: the first.")] = None,
    home: HomeOption = None,
) -> None:
    """Load the hourly PM2.5 and PM10 of official monitors, from disk or from a network.

    Give what a file does not state. Loading it again with other options corrects them.
    """
    from airdata_platform.sources.monitors.load import MonitorOptions, load_options

    options = MonitorOptions(origin, name, at, timezone, hours, network, site or [], city, country, near, start, end)
    terminal: Terminal = context.obj
    load_options(terminal.home_to_load(home), options, terminal.run_load)


def register(app: typer.Typer, load: typer.Typer) -> None:
    load.command("monitors")(load_monitors)
