"""The site's index for unattended runs, asked for at most once a day however many of them there are."""

import time
from dataclasses import asdict
from datetime import date

from airdata_platform.home import Home
from airdata_platform.lake.base import read_json, write_json
from airdata_platform.reading.http import Client
from airdata_platform.sources.airbnb.settings import airbnb_settings
from airdata_platform.sources.airbnb.site import Listed, read_index

_KEY = "cache/airbnb-index.json"
_DAY = 24 * 60 * 60


def daily_index(home: Home) -> list[Listed]:
    site = airbnb_settings(home).site
    with home.lake.lock("airbnb-index"):
        held = read_json(home.lake, _KEY)
        if held and held["site"] == site and 0 <= time.time() - held["time"] < _DAY:
            return [Listed(**entry | {"date": date.fromisoformat(entry["date"])}) for entry in held["entries"]]
        index = read_index(Client(home.settings), site)
        entries = [asdict(entry) | {"date": str(entry.date)} for entry in index]
        write_json(home.lake, _KEY, {"site": site, "time": time.time(), "entries": entries})
        return index
