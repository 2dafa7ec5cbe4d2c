"""`airdata load bookings`."""

from enum import StrEnum
from typing import Annotated

import typer

from airdata_platform.sources.terminal import HomeOption, Terminal


class AmountIs(StrEnum):
    nightly = "nightly"
    total = "total"


def load_bookings(
    context: typer.Context,
    origin: Annotated[
        str | None,
        typer.Option("--from", metavar="PATH", help="CSV or Parquet files, or a DuckDB file with `staging` tables."),
    ] = None,
    amount_is: Annotated[
        AmountIs | None, typer.Option(case_sensitive=False, help="What booking_amount means. It is remembered.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Load an operator's bookings, hosts and listings. Without --from, a server's `staging` tables are read."""
    from airdata_platform.sources.bookings.load import load_delivery

    terminal: Terminal = context.obj
    load_delivery(terminal.home_to_load(home), origin, amount_is and amount_is.value, terminal.run_load)


def register(app: typer.Typer, load: typer.Typer) -> None:
    load.command("bookings")(load_bookings)
