"""What is remembered of the archive between loads: where its sensors stand, and what each day listed."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from datetime import date

from airdata_platform.lake.base import Lake, read_json, write_json
from airdata_platform.sources.sensors.names import Position

RECHECK_AFTER_DAYS = 30
RECHECK_SHARE = 0.03
"""Of a day's other sensors, so that the rechecks of a month spread over it."""
FORGET_AFTER_DAYS = 365
_POSITIONS = "cache/sensors/positions.json"


class Positions:
    """Nothing indexes positions, and reading every file's first row daily would be 7 M requests a year."""

    def __init__(self, lake: Lake, day: date) -> None:
        self._lake, self._day = lake, day.toordinal()
        # By sensor, then by year: the day seen and the position. Loading an old day forgets nothing of a new one.
        self._known: dict[str, dict[str, list]] = read_json(lake, _POSITIONS) or {}
        self._year, self._seen = str(day.year), dict[str, list]()

    def _nearest(self, sensor: int) -> tuple[float, Position | None]:
        sightings = self._known.get(str(sensor), {}).values()
        day, position = min(sightings, key=lambda seen: abs(seen[0] - self._day), default=(float("inf"), None))
        return abs(day - self._day), position and tuple(position)

    def __getitem__(self, sensor: int) -> Position | None:
        return self._nearest(sensor)[1]

    def __setitem__(self, sensor: int, position: Position | None) -> None:
        self._seen[str(sensor)] = self._known.setdefault(str(sensor), {})[self._year] = [self._day, position]

    def to_probe(self, sensors: Iterable[int], *, recheck: bool) -> set[int]:
        """The unknown ones and, with `recheck`, a share of those seen longest ago."""
        ages = {sensor: self._nearest(sensor)[0] for sensor in sensors}
        due = sorted(
            (s for s, age in ages.items() if RECHECK_AFTER_DAYS <= age <= FORGET_AFTER_DAYS), key=ages.__getitem__
        )
        share = max(1, int(RECHECK_SHARE * len(ages))) if recheck else 0
        return {sensor for sensor, age in ages.items() if age > FORGET_AFTER_DAYS}.union(due[::-1][:share])

    def save(self) -> None:
        if self._seen:
            with self._lake.lock("sensor-positions"):
                known = read_json(self._lake, _POSITIONS) or {}
                for sensor, sighting in self._seen.items():
                    known.setdefault(sensor, {})[self._year] = sighting
                write_json(self._lake, _POSITIONS, known)


@dataclass
class DayState:
    listed: int = 0
    """The most files that a source has offered for the day. None at all makes it a gap."""
    filters: list[str] = field(default_factory=list)
    rechecked: bool = False

    def save(self, lake: Lake, day: str) -> None:
        write_json(lake, f"cache/sensors/days/{day}.json", asdict(self))


def day_state(lake: Lake, day: str) -> DayState:
    return DayState(**read_json(lake, f"cache/sensors/days/{day}.json") or {})


def day_states(lake: Lake) -> Mapping[str, DayState]:
    days = (key.rpartition("/")[2].removesuffix(".json") for key in sorted(lake.sizes("cache/sensors/days")))
    return {day: day_state(lake, day) for day in days}
