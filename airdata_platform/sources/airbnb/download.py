"""Download the files of one snapshot that raw lacks."""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

from airdata_platform import progress
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.base import slot
from airdata_platform.lake.raw import Delivery, RawFile, RawPartition
from airdata_platform.reading.http import Absent, Client
from airdata_platform.sources.airbnb.offers import Offer

DOWNLOADS_AT_ONCE = 2
_DETAILED = "data/listings.csv.gz"
_SUMMARY = "visualisations/listings.csv"
_OTHERS = (
    "data/calendar.csv.gz",
    "data/reviews.csv.gz",
    "visualisations/neighbourhoods.csv",
    "visualisations/neighbourhoods.geojson",
)


def _file_name(address: str) -> str:
    return address.rpartition("/")[2]


def _files_by_address(deliveries: Sequence[Delivery]) -> dict[str, RawFile]:
    return {file.address: file for delivery in deliveries for file in delivery.files}


class Download:
    """Asks the server for each file of `offer` that no active delivery has.

    Files wait in the home's `downloads` until all are there, so that a second try fetches only the rest.
    The caller holds the partition's lock.
    """

    def __init__(self, home: Home, raw: RawPartition, offer: Offer) -> None:
        self._lake, self._raw, self._offer = home.lake, raw, offer
        self._client = Client(home.settings)
        self._waiting = home.path / "downloads" / raw.partition.replace("|", "_") / str(offer.date)
        deliveries = raw.deliveries()
        self._active = _files_by_address(offer.earlier(deliveries, "active"))
        self._withdrawn = _files_by_address(offer.earlier(deliveries, "withdrawn"))
        self._found: dict[str, Path | RawFile] = {}
        """By address: a download, or a withdrawn delivery's file that the server no longer has."""

    def fetch(self) -> bool:
        """Download what is lacking, and return whether anything came. Raw is not changed."""
        with slot(self._lake, "airbnb-downloads", DOWNLOADS_AT_ONCE):
            for address in self._fetch_listings():
                if not self._get(address):
                    progress.say(f"{self._offer.city} {self._offer.date} has no {_file_name(address)}.")
            if self._offer.facts:
                self._get(self._offer.facts)
        if not self._found:
            shutil.rmtree(self._waiting, ignore_errors=True)
        return bool(self._found)

    def deliver(self) -> None:
        """Fetch, and put what came into raw as one delivery."""
        if not self.fetch():
            return
        files = [
            file if isinstance(file, RawFile) else self._raw.keep(file, _file_name(address), address)
            for address, file in self._found.items()
        ]
        self._raw.deliver(str(self._offer.date), files)
        shutil.rmtree(self._waiting, ignore_errors=True)

    def _fetch_listings(self) -> list[str]:
        """Get the detailed listings, or else the summary. Returns the addresses of the other files beside them."""
        folder = self._offer.folder
        site_layout = [f"{folder}/{path}" for path in (_DETAILED, _SUMMARY, *_OTHERS)]
        plain_folder = [f"{folder}/{_file_name(address)}" for address in site_layout]
        for detailed, summary, *others in (site_layout, plain_folder):
            if self._get(detailed) or self._get(summary):
                return others
        raise AirdataError(
            f"{folder}/{_DETAILED} is not there (403 or 404). Inside Airbnb withdraws a snapshot after "
            "about a year; `airdata cities` lists the dates that it has."
        )

    def _get(self, address: str) -> bool:
        """Whether the file is in raw or could be found."""
        if address in self._active:
            return True
        target = self._waiting / hashlib.sha256(address.encode()).hexdigest()[:16]
        label = f"{self._offer.city} {self._offer.date} {_file_name(address)}"
        try:
            if not target.exists():
                self._waiting.mkdir(parents=True, exist_ok=True)
                with progress.task(label, unit="MB") as advance:
                    self._client.download(address, target, lambda size: advance(size / 1e6))
            self._found[address] = target
        except Absent:
            if address in self._withdrawn:
                progress.say(f"{label} is no longer on the site, so the copy in raw is used.")
                self._found[address] = self._withdrawn[address]
        return address in self._found
