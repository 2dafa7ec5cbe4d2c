"""Load the snapshots of a plan."""

from collections.abc import Sequence

from airdata_platform.home import Home
from airdata_platform.lake.base import Lake
from airdata_platform.lake.raw import RawPartition
from airdata_platform.sources.airbnb.fetch import Offer, SnapshotRequest
from airdata_platform.sources.airbnb.names import partition_of
from airdata_platform.sources.airbnb.source import SOURCE
from airdata_platform.sources.interface import Load, RunLoad


def requests_for(lake: Lake, offers: Sequence[Offer]) -> list[SnapshotRequest]:
    """A request for each offer that is not in raw yet."""
    requests = []
    for offer in offers:
        raw = RawPartition(lake, SOURCE.name, partition_of(offer.city, offer.date))
        if not offer.is_held(raw.deliveries()):
            requests.append(offer.to_request())
    return requests


def load_offers(home: Home, offers: Sequence[Offer], run: RunLoad) -> None:
    if not offers:
        return
    partitions = sorted({partition_of(offer.city, offer.date) for offer in offers})
    next_command = f"airdata query listings --param city={offers[0].city}"
    run(home, SOURCE, Load(partitions, requests_for(home.lake, offers), next_command))
