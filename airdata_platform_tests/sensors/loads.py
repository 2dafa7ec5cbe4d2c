"""Run `airdata load sensors` without its job: fetch, and stage on demand."""

import io
from contextlib import redirect_stderr

from airdata_platform.lake.raw import RawPartition, raw_partitions
from airdata_platform.sources.sensors.load import load_days
from airdata_platform.sources.sensors.loader import LOADER
from airdata_platform.sources.sensors.selection import Selection
from airdata_platform_tests.driver import Airdata
from airdata_platform_tests.sensors.files import staged_day, write


class Loads:
    def __init__(self, root):
        self.airdata, self._root, self._count = Airdata(root / "home"), root, 0

    def __call__(self, files, start=None, **selection):
        """Loads a new folder of these files, and returns what the command said."""
        self._count += 1
        return self.path(write(self._root / f"in-{self._count}", files), start, **selection)

    def path(self, folder, start=None, **selection):
        with redirect_stderr(io.StringIO()) as said:
            load_days(self.airdata.home, start, None, Selection(**selection), str(folder), self._fetch)
        return said.getvalue()

    def _fetch(self, home, source, load):
        self.fetch(load.requests)

    def fetch(self, requests):
        self.requested = [request.partition for request in requests]
        for request in requests:
            home = self.airdata.home
            LOADER.fetch_requested(home, RawPartition(home.lake, "sensors", request.partition), [request])

    def rows(self, table):
        days = raw_partitions(self.airdata.home.lake, "sensors")
        return [row for day in days for row in staged_day(self.airdata, day)[table]]

    def hours(self):
        rows = self.rows("concentration")
        return sorted((str(row["hour_utc"].date()), row["sensor_id"], row["pm10"], row["readings"]) for row in rows)
