"""An offered file on its way into raw: its private copy, and the checks on the files of one load."""

import io
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path, PurePath

import pandas as pd

from airdata_platform.errors import AirdataError, BadInput
from airdata_platform.lake.raw import RawFile, sha256_of
from airdata_platform.reading.archives import naming_damage, open_entry
from airdata_platform.sources.monitors.facts import Facts, Given
from airdata_platform.sources.monitors.plan import Offer
from airdata_platform.sources.monitors.tables import EEA

MAX_FILE_BYTES = 512 << 20
_WEEK_OF_HOURS = 168


@dataclass
class Candidate:
    """An offered file that has been read, with the monitor that it is meant for."""

    copy: Path
    file: RawFile
    stated: Facts
    monitor: str = ""
    facts: Facts = field(default_factory=Facts)
    """What it states, with a clock."""
    values: pd.Series | None = None
    """By hour and pollutant, for a file that names no station."""

    @property
    def stem(self) -> str:
        return PurePath(self.file.name.removesuffix(".gz").removesuffix(".zip")).stem


def copy_offer(offer: Offer, copy: Path) -> RawFile:
    """Copy the file, so that the bytes which are checked are the ones which are kept."""
    name = offer.entry.name
    with naming_damage(name), open_entry(offer.entry) as source, copy.open("wb") as target:
        if source.seek(0, io.SEEK_END) > MAX_FILE_BYTES:
            raise BadInput(f"{name} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB.")
        source.seek(0)
        shutil.copyfileobj(source, target)
    return RawFile(name, offer.address, sha256_of(copy), copy.stat().st_size)


def has_clock(facts: Facts) -> bool:
    """Whether a file's hours can be read. The EEA's zones are part of its format."""
    return bool(facts.hours and (facts.timezone or facts.network == EEA))


def require_facts(name: str, facts: Facts) -> None:
    """Raise for a file whose position or clock nobody has stated."""
    lacking = {}
    if not facts.position:
        lacking["where the monitor stands"] = "at LAT,LON"
    if not facts.timezone and facts.network != EEA:
        lacking["its time zone"] = "timezone ZONE"
    if not facts.hours:
        lacking["whether a time ends or begins its hour"] = "hours ending|beginning"
    if not lacking:
        return
    cause = f"{name} does not say {', or '.join(lacking)}."
    hint = (
        " ZONE is UTC, an offset such as UTC+1, or a name such as Europe/London." if "its time zone" in lacking else ""
    )
    if facts.network == EEA:
        hint = " Or load a folder that also holds the EEA's list of stations, DataExtract.csv."
    raise BadInput(
        f"{cause} Give {' '.join(f'--{option}' for option in lacking.values())}.{hint}",
        in_ui=f"{cause} Launch load_monitors with its path and {', '.join(lacking.values())}.{hint}",
    )


def _disagree(one: pd.Series, other: pd.Series) -> bool:
    """Whether two files cover much the same hours, mostly with different values."""
    if one.index[-1][0] < other.index[0][0] or other.index[-1][0] < one.index[0][0]:
        return False
    ours, theirs = one.align(other, join="inner")
    return bool((ours != theirs).sum() > max(_WEEK_OF_HOURS, len(one) / 2, len(other) / 2))


def _mixed(one: str, other: str, advice: str = "") -> AirdataError:
    return AirdataError(
        f"{one} and {other} seem to be of different monitors, so they cannot share a name or a position. "
        f"Load each monitor's files apart.{advice}"
    )


def refuse_mixed_monitors(candidates: Sequence[Candidate], given: Given) -> None:
    """Raise if one name or one position would go to the files of several monitors."""
    stated_codes = {candidate.stated.code for candidate in candidates}
    # A code with a slash is a sampling point's id, of which one station may have several.
    codes = sorted(code for code in stated_codes if code and "/" not in code)
    if given.name and codes[1:]:
        raise _mixed(codes[0], codes[1])
    takers = takers_of_position(candidates)
    if given.position and takers[1:]:
        raise _mixed(takers[0], takers[1], " If they are one monitor's, give it a name.")
    without_station = [candidate for candidate in candidates if candidate.values is not None]
    for one, other in combinations(without_station, 2):
        if one.monitor == other.monitor and _disagree(one.values, other.values):
            raise _mixed(one.file.name, other.file.name)


def takers_of_position(candidates: Sequence[Candidate]) -> list[str]:
    """The monitors that a given position may be meant for: those of which no file states one, or else all."""
    monitors = {candidate.monitor for candidate in candidates}
    placed = {candidate.monitor for candidate in candidates if candidate.stated.position}
    return sorted(monitors - placed or monitors)
