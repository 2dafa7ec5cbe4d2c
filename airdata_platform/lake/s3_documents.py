"""Read many small objects from S3 in few requests.

A listing gives the ETags of 1,000 objects a request. A copy of an object is used only if it has the ETag that was
just listed. So a summary, which is one object with copies of many, may be old, damaged or missing, and needs no lock:
whatever it lacks is fetched.
"""

import gzip
import json
import zlib
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

REQUESTS_AT_ONCE = 32
_FEW = 2
"""Up to this many objects are fetched directly, without reading their summary first."""


class Listed(NamedTuple):
    size: int
    etag: str


class Copy(NamedTuple):
    etag: str
    data: bytes


Listing = Mapping[str, Listed]
Fetch = Callable[[str], Copy | None]
"""Gets the object with this key, if there is one."""


def fetch_all(fetch: Fetch, keys: Iterable[str]) -> dict[str, Copy]:
    """Fetch objects side by side. Those that have been removed meanwhile are left out."""
    keys = list(keys)
    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        copies = zip(keys, pool.map(fetch, keys), strict=True)
        return {key: copy for key, copy in copies if copy}


def summary_key(key: str) -> str:
    """Where the summary lies that covers a key or a folder. There is one for each folder such as `raw/sensors`."""
    return f"summaries/{'/'.join(key.split('/')[:2])}.json.gz"


def _pack(copies: Mapping[str, Copy]) -> bytes:
    # Latin-1 turns any bytes into text and back.
    rows = {key: (copy.etag, copy.data.decode("latin-1")) for key, copy in copies.items()}
    return gzip.compress(json.dumps(rows).encode(), compresslevel=6)


def _unpack(summary: bytes) -> dict[str, Copy]:
    try:
        rows = json.loads(gzip.decompress(summary))
        return {key: Copy(etag, text.encode("latin-1")) for key, (etag, text) in rows.items()}
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, TypeError, AttributeError):
        return {}


def _matching(copies: Mapping[str, Copy], listing: Listing) -> dict[str, Copy]:
    """The copies that have the listed ETags."""
    return {key: copy for key, listed in listing.items() if (copy := copies.get(key)) and copy.etag == listed.etag}


class Documents:
    """The copies that this process has of small objects."""

    def __init__(self, fetch: Fetch) -> None:
        self._fetch = fetch
        self._copies: dict[str, Copy] = {}
        self._summaries_read: set[str] = set()

    def remember(self, key: str, copy: Copy) -> None:
        self._copies[key] = copy

    def _read_summary(self, key: str, listing: Listing) -> dict[str, Copy]:
        """Take in a summary, and return all that it holds."""
        self._summaries_read.add(key)
        summary = self._fetch(key)
        copies = _unpack(summary.data) if summary else {}
        self._copies = copies | self._copies | _matching(copies, listing)
        return copies

    def _copies_of(self, listing: Listing) -> dict[str, Copy]:
        lacking = listing.keys() - _matching(self._copies, listing).keys()
        if len(lacking) > _FEW:
            for key in set(map(summary_key, lacking)) - self._summaries_read:
                self._read_summary(key, listing)
        current = _matching(self._copies, listing)
        fetched = fetch_all(self._fetch, listing.keys() - current.keys())
        self._copies.update(fetched)
        return current | fetched

    def read(self, listing: Listing) -> dict[str, bytes]:
        """The listed objects, each as it was listed or newer."""
        return {key: copy.data for key, copy in self._copies_of(listing).items()}

    def new_summary(self, folder: str, listing: Listing) -> bytes | None:
        """A summary of the listed objects, or None if the stored one is up to date or they are too few for one."""
        if len(listing) <= _FEW:
            return None
        stored = self._read_summary(summary_key(folder), listing)
        copies = self._copies_of(listing)
        return None if copies == stored else _pack(copies)
