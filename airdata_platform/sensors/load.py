"""Load a range of days: list each, and run the job for those that have something new."""

import json
import os
from collections import defaultdict
from dataclasses import asdict
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from airdata_platform import loading, progress
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.sensors.fetch import DayFetch, Listing
from airdata_platform.sensors.names import FILE_NAME, FIRST_DAY
from airdata_platform.sensors.selection import Selection
from airdata_platform.sensors.settings import sensor_settings
from airdata_platform.sensors.source import SOURCE, runs_of
from airdata_platform.storage.raw import RawPartition

LARGE_FILES = 10_000
_TYPICAL_FILE_BYTES = 37_000


def files_on_disk(root: Path) -> dict[str, dict[str, str]]:
    """By day, then by name, wherever they lie in the tree."""
    if not root.exists():
        raise AirdataError(f"{root} does not exist.")
    days: dict[str, dict[str, str]] = defaultdict(dict)
    strangers = []
    for folder, _, names in os.walk(root) if root.is_dir() else [(str(root.parent), [], [root.name])]:
        for name in sorted(names):
            if found := FILE_NAME.fullmatch(name):
                days[found[1]][name] = f"{folder}{os.sep}{name}"
            elif ".csv" in name.lower() and not name.startswith("."):
                strangers.append(name)
    usual = "named like 2024-06-22_sds011_sensor_123.csv"
    if not days:
        raise AirdataError(f"{root} holds no files {usual}.")
    if strangers:
        progress.say(f"Left out {len(strangers):,} files that are not {usual}, such as {strangers[0]}.")
    return days


def check_day(day: date) -> date:
    if day < FIRST_DAY:
        raise AirdataError(f"{day} is before the archive's first day, {FIRST_DAY}.")
    if day > datetime.now(UTC).date():
        raise AirdataError(f"{day} is in the future.")
    return day


def days_on_disk(found: dict[str, dict[str, str]]) -> list[str]:
    for day, files in found.items():
        try:
            check_day(date.fromisoformat(day))
        except (ValueError, AirdataError) as error:
            raise AirdataError(f"{next(iter(files.values()))} has an impossible date: {error}") from None
    return sorted(found)


def _range(start: date, end: date | None) -> list[str]:
    if end and end < start:
        raise AirdataError(f"--end {end} is before --start {start}.")
    return [str(start + timedelta(n)) for n in range(((end or start) - start).days + 1)]


def _say_size(files: int, day: str) -> None:
    progress.say(
        f"With no filter, this fetches about {files:,} files, or {files * _TYPICAL_FILE_BYTES / 1e9:,.1f} GB unpacked, "
        f"judging by {day}. Ctrl-C stops it, and the same command resumes."
    )


def load_days(home: Home, start: date | None, end: date | None, selection: Selection, origin: str | None) -> None:
    origin = origin or sensor_settings(home).archive
    if remote := "://" in origin:
        from airdata_platform.sensors.archive import Archive
        from airdata_platform.web import is_url

        if not is_url(origin):
            raise AirdataError("--from takes a folder, or an address that starts with http:// or https://.")
        if not start:
            raise AirdataError("Give --start, the first day to load, such as --start 2024-06-01.")
        days, archive = _range(start, end), Archive(home, origin)
    else:
        origin = str(Path(origin).expanduser().resolve())
        on_disk = files_on_disk(Path(origin))
        days = _range(start, end) if start else [day for day in days_on_disk(on_disk) if not end or day <= str(end)]
    home.create()
    requests, gaps, unlisted, warned = {}, [], [], bool(str(selection)) or not remote
    with home.scratch() as folder:
        with progress.task("Listing", len(days), "days") as advance:
            for day in days:
                try:
                    listing: Listing | None = archive.listing(date.fromisoformat(day)) if remote else on_disk.get(day)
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
                    # A listing is megabytes, too much for a run's config.
                    (folder / day).write_text(json.dumps(listing))
                    requests[day] = {"origin": origin, "selection": asdict(selection), "listing": str(folder / day)}
                advance(1)
        if gaps:
            progress.say(f"Gap: {origin} has no files for {runs_of(gaps)}. The same command tries again.")
        try:
            if len(gaps) + len(unlisted) < len(days) or requests:
                loading.load(home, SOURCE, days, requests, "airdata query locations-per-city")
        except AirdataError as error:
            raise AirdataError("\n".join([str(error), *unlisted])) from None
    if unlisted:
        raise AirdataError("\n".join(unlisted))
    if not any(RawPartition(home.lake, SOURCE.name, day).active() for day in days):
        raise AirdataError(f"No file matches {selection}." if len(gaps) < len(days) else "There was nothing to load.")
