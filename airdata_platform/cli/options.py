"""`--home`, which is taken before or after a command's name."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from airdata_platform.errors import AirdataError

if TYPE_CHECKING:
    from airdata_platform.home import Home

HomeOption = Annotated[
    Path | None, typer.Option("--home", help="The folder that holds all state. Default: AIRDATA_HOME, or ~/airdata.")
]


def open_home(context: typer.Context, path: Path | None) -> "Home":
    from airdata_platform.home import Home

    return Home(path or context.find_root().params.get("home"))


def home_to_load(context: typer.Context, path: Path | None) -> "Home":
    home = open_home(context, path)
    if home.is_demo:
        raise AirdataError(f"{home.path} holds the generated demo. Load real data into another home.")
    return home
