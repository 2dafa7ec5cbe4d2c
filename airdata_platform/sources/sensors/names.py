"""What the name of an archive file says, and where its first row puts it."""

import re
import zlib
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from airdata_platform.errors import AirdataError, BadInput

FIRST_DAY = date(2015, 10, 1)
MAX_FILES_PER_DAY = 200_000
"""A day has about 19,000."""
MAX_FILE_BYTES = 64 << 20
"""Of one sensor's day. A reading a second is under 10 MiB."""
GZIP_MAGIC = b"\x1f\x8b"
_STEM = r"(\d{4}-\d\d-\d\d)_([\w-]{1,40}?)_sensor_(\d{1,15})(_indoor)?"
FILE_NAME = re.compile(rf"{_STEM}\.csv(?:\.gz)?", re.ASCII | re.IGNORECASE)
NAME_WITHIN = re.compile(_STEM, re.ASCII | re.IGNORECASE)
"""Finds the archive's name in what a browser or a file manager has made of it, such as `… (1).csv`."""
MONTHLY_NAME = re.compile(r"(\d{4}-\d\d)_[\w-]+", re.ASCII)
"""How the name of a monthly file starts, as in `2019-01_sds011.zip`."""
_END_OF_NAME = re.compile(r"_sensor_(\d+)(?:_indoor)?\.csv")
_START_BYTES = 600
_USUAL_START = re.compile(rb"sensor_id;sensor_type;location;lat;lon;.*\n\d+;[\w-]+;\d+;([\d.-]+);([\d.-]+);")

Position = tuple[float, float]
"""Latitude and longitude."""


class FileName(NamedTuple):
    """One sensor's day, as the archive names it."""

    day: str
    type: str
    sensor: int
    indoor: bool

    def __str__(self) -> str:
        return f"{self.day}_{self.type}_sensor_{self.sensor}{'_indoor' if self.indoor else ''}.csv"


@lru_cache(maxsize=50_000)
def parse_name(name: str) -> FileName:
    """The parts of an archive file's name. They are equal for its `.csv` and its `.csv.gz`."""
    match = FILE_NAME.fullmatch(name)
    if not match:
        raise BadInput(f"{name} is not named like a file of the archive.")
    return FileName(match[1], match[2].lower(), int(match[3]), bool(match[4]))


def sensors_in(names: str) -> list[int]:
    """The sensor of each of these names of the archive's, which each end with a line break."""
    return list(map(int, _END_OF_NAME.findall(names.lower())))


def indoor_by_name(name: str, sensor: int) -> bool | None:
    """Whether a file's name marks `sensor` as indoors. None unless the name comes from the archive's for it."""
    match = NAME_WITHIN.search(name)
    return bool(match[4]) if match and int(match[3]) == sensor else None


def check_day(day: date) -> date:
    """Returns `day` if the archive can have it."""
    if day < FIRST_DAY:
        raise AirdataError(f"{day} is before the archive's first day, {FIRST_DAY}.")
    if day > datetime.now(UTC).date():
        raise AirdataError(f"{day} is in the future.")
    return day


def is_archive_day(text: str) -> bool:
    """Whether `text` is a date, as YYYY-MM-DD, that the archive can have."""
    try:
        return FIRST_DAY <= date.fromisoformat(text) <= datetime.now(UTC).date()
    except ValueError:
        return False


def days_between(first: date, last: date) -> list[str]:
    """The days from `first` to `last`, both included, as partitions are named."""
    return [str(first + timedelta(days=offset)) for offset in range((last - first).days + 1)]


def start_of(data: bytes) -> bytes:
    """The first few lines of a file, which may be gzipped and cut anywhere. Empty if they cannot be unpacked."""
    if not data.startswith(GZIP_MAGIC):
        return data[:_START_BYTES]
    try:
        return zlib.decompressobj(wbits=31).decompress(data[:2048], _START_BYTES)
    except zlib.error:
        return b""


def first_position(data: bytes) -> Position | None:
    """The position in the first row that has one, among the first few of a file."""
    start = start_of(data)
    usual = _USUAL_START.match(start)
    if usual and (position := _position(usual[1].decode(), usual[2].decode())):
        return position
    lines = start.decode("utf-8-sig", errors="replace").lower().replace('"', "").splitlines()
    for number, line in enumerate(lines):
        for separator in ";,\t|":
            header = [cell.strip() for cell in line.split(separator)]
            if "lat" in header and "lon" in header:
                return _first_in(header, [row.split(separator) for row in lines[number + 1 :]])
    return None


def _first_in(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Position | None:
    for row in rows:
        if len(row) == len(header) and (position := _position(row[header.index("lat")], row[header.index("lon")])):
            return position
    return None


def _position(lat: str, lon: str) -> Position | None:
    try:
        latitude, longitude = float(lat.replace(",", ".")), float(lon.replace(",", "."))
    except ValueError:
        return None
    on_earth = abs(latitude) <= 90 and abs(longitude) <= 180
    return (latitude, longitude) if on_earth and (latitude, longitude) != (0, 0) else None
