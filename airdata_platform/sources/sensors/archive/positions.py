"""Where the archive's sensors stand, remembered in the lake's `cache/` to spare it requests."""

from collections.abc import Iterable
from datetime import date
from itertools import groupby
from math import inf
from typing import NamedTuple

from airdata_platform.lake.base import Lake, read_json, write_json
from airdata_platform.sources.sensors.names import Position

RECHECK_AFTER_DAYS = 30
RECHECK_SHARE = 0.03
"""Of a day's other sensors, so that the rechecks of a month spread over it."""
FORGET_AFTER_DAYS = 65
"""By then, daily loads have rechecked every sensor."""
_POSITIONS = "cache/sensors/positions.json"


class Sighting(NamedTuple):
    day: int
    """As an ordinal."""
    position: Position | None


def _with_sighting(known: dict[str, list], new: Sighting) -> dict[str, list]:
    """A sensor's entry in the cache. Of each stay at one position, it has the first and the last sighting."""
    by_day = {day: position and tuple(position) for day, position in (*known.values(), new)}
    stays = (list(days) for _, days in groupby(sorted(by_day), by_day.__getitem__))
    return {str(day): [day, by_day[day]] for days in stays for day in (days[0], days[-1])}


class Positions:
    """Where each sensor stood on one day, as far as the sightings before and after it show.

    Nothing indexes positions, and reading every file's first row daily would be 7 M requests a year.
    """

    def __init__(self, lake: Lake, day: date) -> None:
        self._lake = lake
        self._day = day.toordinal()
        self._known: dict[str, dict[str, list]] = read_json(lake, _POSITIONS) or {}
        self._unsaved: dict[str, Sighting] = {}

    def around(self, sensor: int) -> list[Sighting]:
        """The last sighting up to the day and the first from it on, as far as there are any."""
        entries = self._known.get(str(sensor), {}).values()
        seen = sorted(Sighting(day, position and tuple(position)) for day, position in entries)
        until = [sighting for sighting in seen if sighting.day <= self._day]
        since = [sighting for sighting in seen if sighting.day >= self._day]
        return until[-1:] + since[:1]

    def _age(self, sensor: int) -> float:
        """For how many days the sensor may have stood elsewhere unseen."""
        match self.around(sensor):
            case [only]:
                return abs(only.day - self._day)
            case [before, after] if before.position == after.position:
                return 0
        return inf

    def __getitem__(self, sensor: int) -> Position | None:
        return next((sighting.position for sighting in self.around(sensor)), None)

    def __setitem__(self, sensor: int, position: Position | None) -> None:
        sighting = self._unsaved[str(sensor)] = Sighting(self._day, position)
        self._known[str(sensor)] = _with_sighting(self._known.get(str(sensor), {}), sighting)

    def to_probe(self, sensors: Iterable[int], *, recheck: bool) -> set[int]:
        """The sensors whose position is unknown and, with `recheck`, a share of those seen longest ago."""
        ages = {sensor: self._age(sensor) for sensor in sensors}
        unknown = {sensor for sensor, age in ages.items() if age > FORGET_AFTER_DAYS}
        if not recheck:
            return unknown
        due = [sensor for sensor, age in ages.items() if RECHECK_AFTER_DAYS <= age <= FORGET_AFTER_DAYS]
        due.sort(key=ages.__getitem__)
        share = max(1, int(RECHECK_SHARE * len(ages)))
        return unknown.union(due[-share:])

    def save(self) -> None:
        if not self._unsaved:
            return
        with self._lake.lock("sensor-positions"):
            known = read_json(self._lake, _POSITIONS) or {}
            for sensor, sighting in self._unsaved.items():
                known[sensor] = _with_sighting(known.get(sensor, {}), sighting)
            write_json(self._lake, _POSITIONS, known)
