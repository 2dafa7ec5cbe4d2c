"""Load a range of days: list each, and run the job for those that have something new."""

import json
from collections.abc import Callable
from dataclasses import asdict
from datetime import date, timedelta
from pathlib import Path

from airdata_platform import progress
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.raw import RawPartition
from airdata_platform.reading.http import is_url
from airdata_platform.sources.interface import Load, RunLoad
from airdata_platform.sources.sensors.archive import Archive
from airdata_platform.sources.sensors.fetch import DayFetch, DayRequest, Listing
from airdata_platform.sources.sensors.folders import Tree
from airdata_platform.sources.sensors.selection import Selection
from airdata_platform.sources.sensors.settings import sensor_settings
from airdata_platform.sources.sensors.source import SOURCE, runs_of

LARGE_FILES = 10_000
_TYPICAL_FILE_BYTES = 37_000


def _range(start: date, end: date | None) -> list[str]:
    if end and end < start:
        raise AirdataError(f"--end {end} is before --start {start}.")
    return [str(start + timedelta(n)) for n in range(((end or start) - start).days + 1)]


def _say_size(files: int, day: str) -> None:
    progress.say(
        f"With no filter, this fetches about {files:,} files, or {files * _TYPICAL_FILE_BYTES / 1e9:,.1f} GB unpacked, "
        f"judging by {day}. Ctrl-C stops it, and the same command resumes."
    )


def load_days(
    home: Home, start: date | None, end: date | None, selection: Selection, origin: str | None, run: RunLoad
) -> None:
    origin = origin or sensor_settings(home).archive
    listing_of: Callable[[date], Listing | None]
    if remote := "://" in origin:
        if not is_url(origin):
            raise AirdataError("--from takes a folder, or an address that starts with http:// or https://.")
        if not start:
            raise AirdataError("Give --start, the first day to load, such as --start 2024-06-01.")
        days, listing_of = _range(start, end), Archive(home, origin).listing
    else:
        origin = str(Path(origin).expanduser().resolve())
        tree = Tree(Path(origin))
        days = _range(start, end) if start else [day for day in tree.days() if not end or day <= str(end)]
        listing_of = tree.listing
    home.create()
    requests, gaps, unlisted, warned = [], [], [], bool(str(selection)) or not remote
    with home.scratch() as folder:
        with progress.task("Listing", len(days), "days") as advance:
            for day in days:
                try:
                    listing = listing_of(date.fromisoformat(day))
                    fetch = DayFetch(home, RawPartition(home.lake, SOURCE.name, day), origin, selection)
                    fetch.note_listing(listing)
                except AirdataError as error:
                    unlisted.append(f"{day}: {error}")
                    if len(unlisted) >= 3:
                        unlisted.append("The days after it were not tried.")
                        break
                    continue
                if not listing:
                    gaps.append(day)
                elif fetch.has_work(listing):
                    if not warned and (files := len(listing) * len(days)) >= LARGE_FILES:
                        _say_size(files, day)
                        warned = True
                    (folder / day).write_text(json.dumps(listing))
                    requests.append(DayRequest(day, origin, str(folder / day), **asdict(selection)))
                advance(1)
        if gaps:
            progress.say(f"Gap: {origin} has no files for {runs_of(gaps)}. The same command tries again.")
        try:
            if len(gaps) + len(unlisted) < len(days) or requests:
                run(home, SOURCE, Load(days, requests, "airdata query locations-per-city"))
        except AirdataError as error:
            raise AirdataError("\n".join([str(error), *unlisted])) from None
    if unlisted:
        raise AirdataError("\n".join(unlisted))
    if not any(RawPartition(home.lake, SOURCE.name, day).active() for day in days):
        raise AirdataError(f"No file matches {selection}." if len(gaps) < len(days) else "There was nothing to load.")
