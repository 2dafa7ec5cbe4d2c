"""Load one delivery."""

from pathlib import Path

from airdata_platform.home import Home
from airdata_platform.lake.raw import raw_partitions
from airdata_platform.sources.bookings import amount
from airdata_platform.sources.bookings.fetch import requests_for
from airdata_platform.sources.bookings.source import SOURCE, configured_origin
from airdata_platform.sources.interface import Load, RunLoad


def load_delivery(home: Home, origin: str | None, amount_is: str | None, run: RunLoad) -> None:
    home.create()
    origin = str(Path(origin).expanduser().resolve()) if origin else configured_origin(home)
    held = raw_partitions(home.lake, SOURCE.name)
    only_the_choice = amount_is and held and not (origin or home.settings.warehouse)
    requests = [] if only_the_choice else requests_for(home, origin)
    if amount_is:
        amount.remember(home.lake, amount_is)
    run(home, SOURCE, Load(held, requests, "airdata query revenue-by-month"))
