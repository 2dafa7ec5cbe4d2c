"""`airdata load sensors`."""

from typing import Annotated

import typer

from airdata_platform.sources.terminal import HomeOption, Terminal


def load_sensors(
    context: typer.Context,
    start: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="The first UTC day.")] = None,
    end: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="The last day. Default: the first.")] = None,
    sensor: Annotated[list[int] | None, typer.Option(metavar="ID", help="May be repeated.")] = None,
    kind: Annotated[list[str] | None, typer.Option("--type", help="Such as sds011. May be repeated.")] = None,
    country: Annotated[str | None, typer.Option(help="A code such as DE, or a name.")] = None,
    city: Annotated[str | None, typer.Option(help="A city's name.")] = None,
    near: Annotated[str | None, typer.Option(metavar="LAT,LON,KM", help="Within KM of a point.")] = None,
    origin: Annotated[
        str | None,
        typer.Option("--from", metavar="PATH|URL", help="The archive's daily or monthly files on disk, or a mirror."),
    ] = None,
    home: HomeOption = None,
) -> None:
    """Load days of Sensor.Community's archive. Filters cut the download, and must all hold."""
    from airdata_platform.reading.typed import as_date
    from airdata_platform.sources.sensors.load import load_days
    from airdata_platform.sources.sensors.names import check_day
    from airdata_platform.sources.sensors.selection import Selection

    first = check_day(as_date("--start", start)) if start else None
    last = check_day(as_date("--end", end)) if end else None
    selection = Selection.typed(sensor or (), kind or (), country, city, near)
    terminal: Terminal = context.obj
    load_days(terminal.home_to_load(home), first, last, selection, origin, terminal.run_load)


def register(app: typer.Typer, load: typer.Typer) -> None:
    load.command("sensors")(load_sensors)
