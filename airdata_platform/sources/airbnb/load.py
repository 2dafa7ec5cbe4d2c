"""Load the snapshots of a plan."""

from collections.abc import Sequence
from typing import Any

from airdata_platform import loading
from airdata_platform.home import Home
from airdata_platform.lake.raw import RawPartition
from airdata_platform.sources.airbnb.fetch import Offer
from airdata_platform.sources.airbnb.names import partition_of
from airdata_platform.sources.airbnb.source import SOURCE


def requests_for(home: Home, offers: Sequence[Offer]) -> dict[str, Any]:
    """The offers that are not held yet, by partition."""
    requests: dict[str, Any] = {}
    for offer in offers:
        raw = RawPartition(home.lake, SOURCE.name, partition_of(offer.city, offer.date))
        if not offer.is_held(raw.deliveries()):
            requests.setdefault(raw.partition, {"offers": []})["offers"].append(offer.to_json())
    return requests


def load_offers(home: Home, offers: Sequence[Offer]) -> None:
    if offers:
        partitions = sorted({partition_of(offer.city, offer.date) for offer in offers})
        then = f"airdata query listings --param city={offers[0].city}"
        loading.load(home, SOURCE, partitions, requests_for(home, offers), then)
