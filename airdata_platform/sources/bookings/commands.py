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
        AmountIs | None,
        typer.Option(
            case_sensitive=False,
            help="Whether booking_amount is the price of one night or of the whole stay. It is remembered.",
        ),
    ] = None,
    home: HomeOption = None,
) -> None:
    """Load an operator's bookings, hosts and listings, or the reservations that Airbnb exports for a host.

    Without --from, it reads bookings.path or a server's `staging` tables, and loads what waited for an answer.
    """
    from airdata_platform.sources.bookings.load import load_delivery

    terminal: Terminal = context.obj
    load_delivery(terminal.home_to_load(home), origin, amount_is.value if amount_is else None, terminal.run_load)


def register(app: typer.Typer, load: typer.Typer) -> None:
    load.command("bookings")(load_bookings)
