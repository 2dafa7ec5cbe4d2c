"""Fetch and stage days of Sensor.Community's archive."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path

from airdata_platform.home import Home
from airdata_platform.lake.raw import Delivery, RawPartition
from airdata_platform.pipeline.gate import Stage
from airdata_platform.sources.interface import Loader
from airdata_platform.sources.sensors.archive import Archive
from airdata_platform.sources.sensors.automations import AUTOMATIONS, INBOX
from airdata_platform.sources.sensors.fetch import DayFetch, DayRequest
from airdata_platform.sources.sensors.folders import Tree
from airdata_platform.sources.sensors.selection import Selection
from airdata_platform.sources.sensors.settings import sensor_settings
from airdata_platform.sources.sensors.source import Sensors
from airdata_platform.sources.sensors.stage import stage_day


def _fetch(home: Home, raw: RawPartition, request: DayRequest) -> str | None:
    fetch = DayFetch(home, raw, request.origin, request.selection)
    from_a_command = Path(request.listing).is_file()
    if from_a_command:
        listing = json.loads(Path(request.listing).read_bytes())
    else:
        files = Archive(home, request.origin) if "://" in request.origin else Tree(Path(request.origin))
        listing = files.listing(date.fromisoformat(raw.partition))
        fetch.note_listing(listing)
    if not listing:
        return "A gap: the archive has no files for this day. Materialise it again to retry."
    fetch.run(listing, attended=from_a_command)
    return f"Filtered: {request.selection}." if str(request.selection) else None


class SensorsLoader(Sensors, Loader):
    request_type = DayRequest
    automations = AUTOMATIONS
    inbox = INBOX

    def fetch_requested(self, home: Home, raw: RawPartition, requests: Sequence[DayRequest]) -> str | None:
        remarks = [_fetch(home, raw, request) for request in requests]
        return " ".join(filter(None, remarks)) or None

    def fetch_configured(self, home: Home, raw: RawPartition, *, by_hand: bool) -> str | None:
        if home.is_demo:
            return "The demo fetches nothing."
        if raw.deliveries() and not raw.active():
            return "The day was withdrawn."
        settings = sensor_settings(home)
        selection = Selection.typed(settings.ids, settings.types, settings.country, settings.city, settings.near)
        return _fetch(home, raw, DayRequest(raw.partition, settings.archive, **asdict(selection)))

    def stage(self, raw: RawPartition, deliveries: Sequence[Delivery], stage: Stage) -> None:
        stage_day(raw, deliveries, stage)


LOADER = SensorsLoader()
