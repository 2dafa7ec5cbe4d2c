"""A day's small files, kept as sent in a few zip bundles. Each bundle is one delivery, with an index beside it."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from airdata_platform.lake.raw import Delivery, RawPartition
from airdata_platform.sources.sensors.names import FileName, Position, first_position, parse_name

BUNDLE, INDEX = "files.zip", "files.json"
_BUNDLE_BYTES = 32 << 20


class Entry(NamedTuple):
    name: str
    address: str
    sha256: str
    content: int
    """CRC-32 of the text, which tells that a `.csv` and a `.csv.gz` are one file."""
    position: Position | None


def content_check(data: bytes) -> int:
    return int.from_bytes(data[-8:-4], "little") if data[:2] == b"\x1f\x8b" else zlib.crc32(data)


def entries(raw: RawPartition, delivery: Delivery) -> list[Entry]:
    found: list[Entry] = []
    for file in delivery.files:
        if file.name == INDEX:
            with raw.open(file) as stream:
                found += (Entry(name, url, sha, crc, at and tuple(at)) for name, url, sha, crc, at in json.load(stream))
    return found


def held_files(raw: RawPartition, deliveries: Sequence[Delivery]) -> dict[FileName, Entry]:
    """The latest version of each."""
    return {parse_name(entry.name): entry for delivery in deliveries for entry in entries(raw, delivery)}


class Bundler:
    """Delivers a bundle whenever one is full, so that a load that is cut off keeps what it had fetched."""

    def __init__(self, raw: RawPartition, folder: Path, origin: str) -> None:
        self._raw, self._folder, self._origin = raw, folder, origin
        self._begin()

    def _begin(self) -> None:
        self._bytes = io.BytesIO()
        self._zip = zipfile.ZipFile(self._bytes, "w")
        self._entries: list[Entry] = []
        self._size = 0

    def add(self, name: str, address: str, data: bytes) -> None:
        packing = zipfile.ZIP_STORED if data[:2] == b"\x1f\x8b" else zipfile.ZIP_DEFLATED
        self._zip.writestr(zipfile.ZipInfo(name), data, packing, 1)
        digest = hashlib.sha256(data).hexdigest()
        self._entries.append(Entry(name, address, digest, content_check(data), first_position(data[:2048])))
        self._size += len(data)
        if self._size > _BUNDLE_BYTES:
            self.flush()

    def flush(self) -> None:
        self._zip.close()
        bundle, index = self._bytes.getvalue(), self._entries
        self._begin()
        if not index:
            return
        (self._folder / BUNDLE).write_bytes(bundle)
        (self._folder / INDEX).write_text(json.dumps(index))
        files = [self._raw.keep(self._folder / name, name, self._origin) for name in (BUNDLE, INDEX)]
        self._raw.deliver(self._raw.partition, files)
