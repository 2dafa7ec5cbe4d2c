"""`airdata load bookings`."""

from enum import StrEnum
from typing import Annotated

import typer

from airdata_platform.cli.options import HomeOption, home_to_load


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

    load_delivery(home_to_load(context, home), origin, amount_is and amount_is.value)


def register(app: typer.Typer, load: typer.Typer) -> None:
    load.command("bookings")(load_bookings)
