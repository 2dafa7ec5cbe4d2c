"""A register in raw. Its partition is `city|date`, and a delivery is the file with a note on how to read it."""

import hashlib
import json
import re
import shutil
from dataclasses import asdict, dataclass, field
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from slugify import slugify

from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.raw import Delivery, RawPartition, sha256_of
from airdata_platform.reading.typed import as_date
from airdata_platform.sources.request import Request

SOURCE_NAME = "register"
_NOTE = "where-the-numbers-are.json"


@dataclass(frozen=True)
class Place:
    """Where the numbers stand in a file."""

    column: str
    sheets: list[str] = field(default_factory=list)
    """Of a workbook. With none, it is the one sheet that has the column."""

    def as_note(self) -> bytes:
        return json.dumps(asdict(self)).encode()


@dataclass(frozen=True)
class RegisterRequest(Request):
    """Keep a file as the register of a partition's city and date."""

    origin: str
    column: str
    sheets: list[str] = field(default_factory=list)

    @property
    def place(self) -> Place:
        return Place(self.column, self.sheets)


def partition_of(city: str, day: str) -> str:
    """The partition for a city and a date as they were typed."""
    slug = slugify(city)
    if not slug or len(slug) > 80 or re.search(r"[/\\]", city):
        raise AirdataError(f"{city!r} is not a city's name. Use one such as new-york-city.")
    register_date = as_date("The register's date", day)
    # It is already tomorrow in Auckland for half of the UTC day.
    if register_date > (datetime.now(UTC) + timedelta(hours=14)).date():
        raise AirdataError(f"The register's date, {register_date}, is in the future.")
    return f"{slug}|{register_date}"


def city_and_date(partition: str) -> tuple[str, date]:
    city, _, day = partition.partition("|")
    return city, as_date("The register's date", day)


def place_of(raw: RawPartition, delivery: Delivery) -> Place:
    with raw.open(delivery.files[1]) as note:
        return Place(**json.load(note))


def is_delivered(raw: RawPartition, request: RegisterRequest) -> bool:
    """Whether the partition's register is this file already, read in the same way."""
    hashes = [sha256_of(Path(request.origin)), hashlib.sha256(request.place.as_note()).hexdigest()]
    active = raw.active()
    return bool(active) and [file.sha256 for file in active[-1].files] == hashes


def deliver(home: Home, raw: RawPartition, request: RegisterRequest) -> None:
    """Keep the file in raw. Doing so twice changes nothing more."""
    if is_delivered(raw, request):
        return
    origin = Path(request.origin)
    with home.scratch() as scratch:
        (scratch / _NOTE).write_bytes(request.place.as_note())
        files = [
            raw.keep(shutil.copyfile(origin, scratch / "register"), origin.name, request.origin),
            raw.keep(scratch / _NOTE, _NOTE, request.origin),
        ]
    raw.deliver(str(city_and_date(raw.partition)[1]), files)
