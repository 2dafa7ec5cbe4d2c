"""What the name of an archive file says, and where its first row puts it."""

import re
import zlib
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import NamedTuple

from airdata_platform.errors import AirdataError, BadInput

FIRST_DAY = date(2015, 10, 1)
MAX_FILES_PER_DAY = 200_000
"""A day has about 19,000."""
MAX_FILE_BYTES = 64 << 20
"""A reading a second for a day is under 10 MiB."""
_START_BYTES = 600
FILE_NAME = re.compile(
    r"(\d{4}-\d\d-\d\d)_([\w-]{1,40}?)_sensor_(\d{1,15})(_indoor)?\.csv(?:\.gz)?", re.ASCII | re.IGNORECASE
)
_USUAL_START = re.compile(rb"sensor_id;sensor_type;location;lat;lon;.*\n\d+;[\w-]+;\d+;([\d.-]+;[\d.-]+);")

Position = tuple[float, float]


class FileName(NamedTuple):
    day: str
    type: str
    sensor: int
    indoor: bool


@lru_cache(maxsize=50_000)
def parse_name(name: str) -> FileName:
    """Equal for a file's `.csv` and `.csv.gz`."""
    found = FILE_NAME.fullmatch(name)
    if not found:
        raise BadInput(f"{name} is not named like a file of the archive.")
    return FileName(found[1], found[2].lower(), int(found[3]), bool(found[4]))


def check_day(day: date) -> date:
    if day < FIRST_DAY:
        raise AirdataError(f"{day} is before the archive's first day, {FIRST_DAY}.")
    if day > datetime.now(UTC).date():
        raise AirdataError(f"{day} is in the future.")
    return day


def first_position(start: bytes) -> Position | None:
    """From the first row that has one, in the first bytes of a file, which may be gzipped and cut anywhere."""
    if start[:2] == b"\x1f\x8b":
        try:
            start = zlib.decompressobj(31).decompress(start, _START_BYTES)
        except zlib.error:
            return None
    if (usual := _USUAL_START.match(start)) and (at := _position(usual[1].decode().split(";"), ["lat", "lon"])):
        return at
    lines = (
        start[:_START_BYTES].decode("utf-8-sig", errors="replace").lower().replace('"', "").splitlines(keepends=True)
    )
    for number, line in enumerate(lines):
        for separator in ";,\t":
            header = [cell.strip() for cell in line.split(separator)]
            if "lat" in header and "lon" in header:
                rows = (row.split(separator) for row in lines[number + 1 :])
                found = (_position(row, header) for row in rows if len(row) == len(header))
                return next(filter(None, found), None)
    return None


def _position(row: list[str], header: list[str]) -> Position | None:
    try:
        latitude, longitude = (float(row[header.index(name)].replace(",", ".")) for name in ("lat", "lon"))
    except ValueError:
        return None
    return (latitude, longitude) if abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude or longitude) else None
