"""`airdata load register`."""

from pathlib import Path
from typing import Annotated

import typer

from airdata_platform.sources.terminal import HomeOption, Terminal


def load_register(
    context: typer.Context,
    city: Annotated[str, typer.Argument(metavar="CITY", help="As it is named in `airdata load airbnb`.")],
    origin: Annotated[Path, typer.Option("--from", metavar="FILE", help="A CSV file or an xlsx workbook.")],
    column: Annotated[str, typer.Option(metavar="NAME", help="The header of the column of licence numbers.")],
    date: Annotated[str, typer.Option(metavar="YYYY-MM-DD", help="The day on which the register stood like this.")],
    sheet: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A sheet to read, if several have the column. Repeatable.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Load a city's register of licence numbers, to compare its listings with.

    Only the numbers and the date reach the warehouse.
    """
    from airdata_platform.sources.register import load
    from airdata_platform.sources.register.deliveries import Place, partition_of

    terminal: Terminal = context.obj
    place = Place(column, sheet or [])
    load.load_register(terminal.home_to_load(home), partition_of(city, date), origin, place, terminal.run_load)


def register(app: typer.Typer, load: typer.Typer) -> None:
    load.command("register")(load_register)
