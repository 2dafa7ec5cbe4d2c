"""The archive over HTTP, asked politely: the limits hold over all runs together."""

import itertools
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import TypeVar

from airdata_platform.errors import AirdataError, PassingFault
from airdata_platform.home import Home
from airdata_platform.lake.base import slot
from airdata_platform.reading.http import Absent, Client
from airdata_platform.sources.sensors.names import FILE_NAME, MAX_FILE_BYTES, Position, first_position

LISTINGS_AT_ONCE = 2
DOWNLOADS_AT_ONCE = 8
_FAILURES_IN_A_ROW = 2 * DOWNLOADS_AT_ONCE
T = TypeVar("T")


class Archive:
    def __init__(self, home: Home, url: str) -> None:
        self._lake, self._url, self._client = home.lake, url.rstrip("/"), Client(home.settings)

    def listing(self, day: date) -> dict[str, str] | None:
        """Each file's address by its name, or None if the archive lacks the day. Only names are taken from the page."""
        folders = [f"{self._url}/{day}/", f"{self._url}/{day.year}/{day}/"]
        # Closed years move into a folder of their own, at no documented time.
        for folder in folders if day.year == datetime.now(UTC).year else reversed(folders):
            with suppress(Absent), slot(self._lake, "archive-listings", LISTINGS_AT_ONCE):
                page = self._client.read(folder).decode(errors="replace")
                links = (link.rpartition("/")[2] for link in re.findall(r"""href=["']([^"']+)""", page, re.I))
                if names := [name for name in links if FILE_NAME.fullmatch(name) and name.startswith(str(day))]:
                    return {name: folder + name for name in names}
        return None

    def read(self, url: str) -> bytes:
        return self._client.read(url, limit=MAX_FILE_BYTES)

    def probe(self, url: str) -> Position | None:
        headers = {"Range": "bytes=0-1023", "Accept-Encoding": "identity"}
        return first_position(self._client.read(url, headers, MAX_FILE_BYTES)[:2048])

    def each(self, action: Callable[[str], T], urls: Iterable[str]) -> Iterator[tuple[str, T | AirdataError]]:
        """Results in order, a failure in the place of its own. It gives up once the archive seems to be down."""
        waiting: deque[tuple[str, Future[T]]] = deque()
        failures, pending = 0, iter(urls)
        # A run takes all the places for a while, which costs one lock where a place per file would cost thousands.
        while some := list(itertools.islice(pending, 500)):
            with self._lake.lock("archive-downloads"), ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool:
                try:
                    waiting.extend((url, pool.submit(action, url)) for url in some)
                    while waiting:
                        url, future = waiting.popleft()
                        try:
                            yield url, future.result()
                            failures = 0
                        except AirdataError as error:
                            failures += isinstance(error, PassingFault)
                            if failures >= _FAILURES_IN_A_ROW:
                                raise
                            yield url, error
                finally:
                    pool.shutdown(cancel_futures=True)
