"""The archive over HTTP, asked politely: the limits hold over all runs together."""

import itertools
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, date, datetime

from airdata_platform.errors import AirdataError, PassingFault
from airdata_platform.home import Home
from airdata_platform.lake.base import slot
from airdata_platform.reading.http import Absent, Client
from airdata_platform.sources.sensors.names import FILE_NAME, MAX_FILE_BYTES

LISTINGS_AT_ONCE = 2
DOWNLOADS_AT_ONCE = 8
_FAILURES_IN_A_ROW = 2 * DOWNLOADS_AT_ONCE
_FILES_PER_TURN = 500
_LINK = re.compile(r"""href=["']([^"']+)""", re.IGNORECASE)

Listing = Mapping[str, str]
"""Each file's address by its name."""


class Archive:
    def __init__(self, home: Home, url: str) -> None:
        self.url = url.rstrip("/")
        self._lake = home.lake
        self._client = Client(home.settings)

    def listing(self, day: date) -> Listing | None:
        """The day's files, or None if the archive lacks the day. Only names are taken from the page."""
        folders = [f"{self.url}/{day}/", f"{self.url}/{day.year}/{day}/"]
        # Closed years move into a folder of their own, at no documented time.
        if day.year != datetime.now(UTC).year:
            folders.reverse()
        for folder in folders:
            with suppress(Absent), slot(self._lake, "archive-listings", LISTINGS_AT_ONCE):
                page = self._client.read(folder).decode(errors="replace")
                linked = (link.rpartition("/")[2] for link in _LINK.findall(page))
                if names := [name for name in linked if FILE_NAME.fullmatch(name) and name.startswith(str(day))]:
                    return {name: folder + name for name in names}
        return None

    def read(self, url: str) -> bytes:
        return self._client.read(url, limit=MAX_FILE_BYTES)

    def read_start(self, url: str) -> bytes:
        """A file's first kilobyte or two."""
        headers = {"Range": "bytes=0-1023", "Accept-Encoding": "identity"}
        return self._client.read(url, headers, MAX_FILE_BYTES)[:2048]

    def each(self, read: Callable[[str], bytes], urls: Iterable[str]) -> Iterator[tuple[str, bytes | AirdataError]]:
        """Read several addresses at once, and yield each with its bytes or its failure, in order.

        Raises once so many have failed in a row that the archive seems to be down.
        """
        failures = 0
        remaining = iter(urls)
        # A run takes all the places for a turn, which costs one lock where a place per file would cost thousands.
        while turn := list(itertools.islice(remaining, _FILES_PER_TURN)):
            with self._lake.lock("archive-downloads"), ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool:
                try:
                    waiting = deque((url, pool.submit(read, url)) for url in turn)
                    while waiting:
                        url, future = waiting.popleft()
                        try:
                            yield url, future.result()
                            failures = 0
                        except AirdataError as error:
                            if isinstance(error, PassingFault):
                                failures += 1
                            if failures >= _FAILURES_IN_A_ROW:
                                raise
                            yield url, error
                finally:
                    pool.shutdown(cancel_futures=True)
