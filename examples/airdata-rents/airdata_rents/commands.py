"""`airdata load rents`."""

from pathlib import Path
from typing import Annotated

import typer

from airdata_platform.sources.terminal import HomeOption, Terminal


def load_rents(
    context: typer.Context,
    path: Annotated[Path, typer.Option("--from", exists=True, dir_okay=False, help="A CSV: city,year,median_rent.")],
    home: HomeOption = None,
) -> None:
    """Load each city's median monthly rent."""
    # Imported here, because every airdata command imports this module.
    from airdata_platform.sources.interface import Load
    from airdata_rents.loader import LOADER, FileRequest
    from airdata_rents.source import PARTITION

    terminal: Terminal = context.obj
    load = Load([PARTITION], [FileRequest(PARTITION, str(path.resolve()))], "airdata query rents")
    terminal.run_load(terminal.home_to_load(home), LOADER, load)


def register(app: typer.Typer, load: typer.Typer) -> None:
    load.command("rents")(load_rents)
