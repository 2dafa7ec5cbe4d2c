"""What `airdata load bookings` does."""

from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.raw import raw_partitions
from airdata_platform.paths import expanded
from airdata_platform.sources.bookings.fetch import requests_for
from airdata_platform.sources.bookings.settings import configured_origin
from airdata_platform.sources.bookings.source import SOURCE
from airdata_platform.sources.interface import Load, RunLoad


def load_delivery(home: Home, origin: str | None, amount_is: str | None, run: RunLoad) -> None:
    """Load what is new at `origin`, and the deliveries that waited for an answer that has now been given."""
    home.create()
    origin = str(expanded(origin).resolve()) if origin else configured_origin(home)
    partitions = raw_partitions(home.lake, SOURCE.name)
    if not (origin or home.settings.warehouse or partitions):
        raise AirdataError("Give --from: a folder with bookings, hosts and listings, or a DuckDB file of yours.")
    requests = requests_for(home, origin, amount_is)
    run(home, SOURCE, Load(partitions, requests, "airdata query revenue-by-month"))
