"""Fetch and stage Inside Airbnb's snapshots."""

from collections.abc import Sequence

from airdata_platform.home import Home
from airdata_platform.lake.raw import Delivery, RawPartition
from airdata_platform.lake.staged import Staged
from airdata_platform.pipeline.gate import Stage
from airdata_platform.sources.airbnb.admit import check_city
from airdata_platform.sources.airbnb.automations import AUTOMATIONS, INBOX
from airdata_platform.sources.airbnb.fetch import Offer, SnapshotRequest, deliver
from airdata_platform.sources.airbnb.index_cache import daily_index
from airdata_platform.sources.airbnb.names import partition_of
from airdata_platform.sources.airbnb.source import Airbnb
from airdata_platform.sources.airbnb.stage import stage_month
from airdata_platform.sources.interface import Loader
from airdata_platform.warehouse.base import Session


class AirbnbLoader(Airbnb, Loader):
    request_type = SnapshotRequest
    automations = AUTOMATIONS
    inbox = INBOX

    def fetch_requested(self, home: Home, raw: RawPartition, requests: Sequence[SnapshotRequest]) -> str | None:
        deliver(home, raw, [Offer.requested(request) for request in requests])
        return None

    def fetch_configured(self, home: Home, raw: RawPartition, *, by_hand: bool) -> str | None:
        if home.is_demo:
            return "The demo fetches nothing."
        # Nobody asked for these by name, so what the user withdrew stays out.
        settled = {delivery.subject for delivery in raw.deliveries() if delivery.state != "refused" or raw.active()}
        listed = [entry for entry in daily_index(home) if partition_of(entry.slug, entry.date) == raw.partition]
        deliver(home, raw, [Offer.listed(entry) for entry in listed if str(entry.date) not in settled])
        if raw.active():
            return None
        return "Its snapshot was withdrawn." if listed else "Inside Airbnb lists no snapshot in this month."

    def stage(self, raw: RawPartition, deliveries: Sequence[Delivery], stage: Stage) -> None:
        stage_month(raw, deliveries, stage)

    def admit(self, staged: Staged, deliveries: Sequence[Delivery], session: Session) -> None:
        check_city(staged, deliveries, session)


LOADER = AirbnbLoader()
