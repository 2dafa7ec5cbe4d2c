"""An offer: one snapshot that could be loaded, and where its files are."""

import datetime
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from airdata_platform.lake.raw import Delivery
from airdata_platform.reading.archives import Entry, entry_at, naming_damage, open_entry
from airdata_platform.sources.airbnb.names import city_of, partition_of
from airdata_platform.sources.airbnb.site import Listed
from airdata_platform.sources.interface import Request


@dataclass(frozen=True)
class SnapshotRequest(Request):
    """An `Offer` as run config."""

    date: str
    files: list[str] = field(default_factory=list)
    folder: str = ""
    facts: str = ""
    replaces: str = ""
    left_out: list[str] = field(default_factory=list)


def sha256_of_entry(entry: Entry) -> str:
    with naming_damage(entry.name), open_entry(entry) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[arg-type]


@dataclass(frozen=True)
class Offer:
    """A snapshot as local `files`, or as the address of its `folder` on a server."""

    city: str
    date: datetime.date
    files: tuple[str, ...] = ()
    folder: str = ""
    facts: str = ""
    """The address of the site's page about the city."""
    replaces: datetime.date | None = None
    """The guessed date under which raw has other files of this scrape. They move to `date`."""
    left_out: tuple[str, ...] = ()
    """Why other files of the same folder are not used."""

    @classmethod
    def listed(cls, entry: Listed) -> Self:
        return cls(entry.slug, entry.date, folder=f"{entry.root}/{entry.date}", facts=entry.facts)

    @classmethod
    def requested(cls, request: SnapshotRequest) -> Self:
        return cls(
            city_of(request.partition),
            datetime.date.fromisoformat(request.date),
            tuple(request.files),
            request.folder,
            request.facts,
            datetime.date.fromisoformat(request.replaces) if request.replaces else None,
            tuple(request.left_out),
        )

    @property
    def partitions(self) -> list[str]:
        """Its own partition, and that of the date which it replaces."""
        days = filter(None, (self.date, self.replaces))
        return list(dict.fromkeys(partition_of(self.city, day) for day in days))

    def to_requests(self) -> list[SnapshotRequest]:
        """One for each partition that it changes."""
        fields = (str(self.date), list(self.files), self.folder, self.facts, str(self.replaces or ""))
        return [SnapshotRequest(partition, *fields, list(self.left_out)) for partition in self.partitions]

    def earlier(self, deliveries: Sequence[Delivery], state: str) -> list[Delivery]:
        """This snapshot's deliveries that are in `state`. For an address, only those that came from it."""
        same_date = [each for each in deliveries if each.subject == str(self.date) and each.state == state]
        if self.files:
            return same_date
        return [each for each in same_date if self._is_own_address(each.files[0].address)]

    def _is_own_address(self, address: str) -> bool:
        return address.startswith(f"{self.folder}/") or address == self.facts

    def files_are_in(self, deliveries: Sequence[Delivery]) -> bool:
        """Whether each local file is the latest delivered under its name. Going back to an older one is a change."""
        latest = {file.name: delivery for delivery in self.earlier(deliveries, "active") for file in delivery.files}
        return all(
            entry.name in latest and sha256_of_entry(entry) in {file.sha256 for file in latest[entry.name].files}
            for entry in map(entry_at, self.files)
        )
