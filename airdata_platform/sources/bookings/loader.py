"""Fetch and stage an operator's deliveries."""

from collections.abc import Sequence
from pathlib import Path

from airdata_platform.home import Home
from airdata_platform.lake.raw import Delivery, RawPartition
from airdata_platform.lake.staged import Staged
from airdata_platform.pipeline.gate import Stage
from airdata_platform.sources.automation import Inbox
from airdata_platform.sources.bookings.admit import check_amounts
from airdata_platform.sources.bookings.fetch import DeliveryRequest, deliver, requests_for
from airdata_platform.sources.bookings.source import Bookings, configured_origin
from airdata_platform.sources.bookings.stage import stage_delivery
from airdata_platform.sources.interface import Loader, RunOptions
from airdata_platform.warehouse.base import Session


def _dropped(home: Home, inbox: Path, name: str) -> list[DeliveryRequest]:
    return requests_for(home, str(inbox / name))


class BookingsLoader(Bookings, Loader):
    request_type = DeliveryRequest
    inbox = Inbox("Each file is a delivery of bookings, hosts or listings, as CSV or Parquet.", str, _dropped)

    def fetch_requested(self, home: Home, raw: RawPartition, requests: Sequence[DeliveryRequest]) -> str | None:
        if not raw.deliveries():
            deliver(home, raw, requests[0].origin)
        return None

    def arrivals(self, home: Home, options: RunOptions) -> Sequence[DeliveryRequest]:
        origin = configured_origin(home)
        has_a_source = origin or home.settings.warehouse
        return requests_for(home, origin) if has_a_source and not home.is_demo else []

    def stage(self, raw: RawPartition, deliveries: Sequence[Delivery], stage: Stage) -> None:
        stage_delivery(raw, deliveries, stage)

    def admit(self, staged: Staged, deliveries: Sequence[Delivery], session: Session) -> None:
        check_amounts(staged, deliveries, session)


LOADER = BookingsLoader()
