"""Bring a snapshot's files into raw, from a folder or over HTTP, and never twice."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Self

from airdata_platform import progress
from airdata_platform.errors import AirdataError, PassingFault, explain
from airdata_platform.home import Home
from airdata_platform.lake.base import slot
from airdata_platform.lake.raw import Delivery, RawPartition, sha256_of
from airdata_platform.reading.http import Absent, Client
from airdata_platform.sources.airbnb.names import partition_of
from airdata_platform.sources.airbnb.site import Listed
from airdata_platform.sources.interface import Request

DOWNLOADS_AT_ONCE = 2
_LISTINGS = ("data/listings.csv.gz", "visualisations/listings.csv")
_OTHERS = (
    "data/calendar.csv.gz",
    "data/reviews.csv.gz",
    "visualisations/neighbourhoods.csv",
    "visualisations/neighbourhoods.geojson",
)


@dataclass(frozen=True)
class SnapshotRequest(Request):
    """An `Offer` as run config."""

    date: str
    files: list[str] = field(default_factory=list)
    folder: str = ""
    facts: str = ""


@dataclass(frozen=True)
class Offer:
    """One snapshot, as local `files` or as the address of its `folder`."""

    city: str
    date: date
    files: tuple[str, ...] = ()
    folder: str = ""
    facts: str = ""

    @classmethod
    def listed(cls, entry: Listed) -> Self:
        return cls(entry.slug, entry.date, folder=f"{entry.root}/{entry.date}", facts=entry.facts)

    def to_request(self) -> SnapshotRequest:
        partition = partition_of(self.city, self.date)
        return SnapshotRequest(partition, str(self.date), list(self.files), self.folder, self.facts)

    @classmethod
    def requested(cls, request: SnapshotRequest) -> Self:
        city = request.partition.partition("|")[0]
        return cls(city, date.fromisoformat(request.date), tuple(request.files), request.folder, request.facts)

    def earlier(self, deliveries: Sequence[Delivery]) -> list[Delivery]:
        """Deliveries of this snapshot; for an address, only those that came from it."""
        same = [delivery for delivery in deliveries if delivery.subject == str(self.date)]
        return [each for each in same if self.files or each.files[0].address.startswith(f"{self.folder}/")]

    def is_held(self, deliveries: Sequence[Delivery]) -> bool:
        """A local file is held if it is the latest delivered under its name, so that a correction can be undone."""
        active = [delivery for delivery in self.earlier(deliveries) if delivery.state == "active"]
        if not active or not self.files:
            return bool(active)
        latest = {file.name: delivery for delivery in active for file in delivery.files}
        return all(
            path.name in latest and sha256_of(path) in {file.sha256 for file in latest[path.name].files}
            for path in map(Path, self.files)
        )


def _copy(home: Home, raw: RawPartition, offer: Offer) -> None:
    with home.scratch() as folder:
        files = [raw.keep(Path(shutil.copyfile(path, folder / "file")), Path(path).name, path) for path in offer.files]
    raw.deliver(str(offer.date), files)


def _download(home: Home, raw: RawPartition, offer: Offer) -> None:
    """Files wait in the home's `downloads` until all are there, so that a second try fetches only the rest."""
    client, got = Client(home.settings), {}
    waiting = home.path / "downloads" / raw.partition.replace("|", "_") / str(offer.date)
    waiting.mkdir(parents=True, exist_ok=True)

    def get(url: str) -> bool:
        target = waiting / hashlib.sha256(url.encode()).hexdigest()[:16]
        try:
            if not target.exists():
                with progress.task(f"{offer.city} {offer.date} {url.rpartition('/')[2]}", unit="MB") as advance:
                    client.download(url, target, lambda size: advance(size / 1e6))
        except Absent:
            return False
        got[url] = target
        return True

    with slot(home.lake, "airbnb-downloads", DOWNLOADS_AT_ONCE):
        # The site's own layout, then a plain folder of the same files.
        for place in (str, lambda name: name.rpartition("/")[2]):
            if any(get(f"{offer.folder}/{place(name)}") for name in _LISTINGS):
                break
        else:
            raise AirdataError(
                f"{offer.folder}/{_LISTINGS[0]} is not there (403 or 404). Inside Airbnb withdraws a snapshot after "
                "about a year; `airdata cities` lists the dates that it has."
            )
        for url in (f"{offer.folder}/{place(name)}" for name in _OTHERS):
            if not get(url):
                progress.say(f"{offer.city} {offer.date} has no {url.rpartition('/')[2]}.")
        if offer.facts:
            get(offer.facts)
    raw.deliver(str(offer.date), [raw.keep(path, url.rpartition("/")[2], url) for url, path in got.items()])
    shutil.rmtree(waiting)


def deliver(home: Home, raw: RawPartition, offers: Sequence[Offer]) -> None:
    """One snapshot's failure does not keep the month's other from arriving."""
    errors: list[AirdataError | OSError] = []
    for offer in offers:
        deliveries = raw.deliveries()
        withdrawn = [delivery for delivery in offer.earlier(deliveries) if delivery.state == "withdrawn"]
        try:
            if offer.is_held(deliveries):
                continue
            if offer.files:
                _copy(home, raw, offer)
            elif withdrawn:
                raw.deliver(str(offer.date), withdrawn[-1].files)
            else:
                _download(home, raw, offer)
        except (AirdataError, OSError) as error:
            errors.append(error)
    if errors:
        kind = PassingFault if any(isinstance(error, PassingFault) for error in errors) else AirdataError
        raise kind(" ".join(map(explain, errors)))
