"""Generated sensors in the archive's own format, placed in the generated city. No reading is real."""

import gzip
import math
import random
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from pathlib import Path

from airdata_platform.home import Home
from airdata_platform.sources.interface import RunLoad
from airdata_platform.sources.sensors.load import load_days
from airdata_platform.sources.sensors.selection import Selection

CENTRE = (48.78, 9.18)
FIRST_DAY = date(2024, 6, 10)
QUESTIONS: tuple[tuple[str, dict[str, str]], ...] = (
    ("locations-per-city", {}),
    ("city-pm", {"city": "Sample City", "start": "2024-06-14"}),
)
_HEADERS = {"sds011": "P1;durP1;ratioP1;P2;durP2;ratioP2", "dht22": "temperature;humidity"}
_WEATHER = (0.7, 0.9, 1.3, 2.1, 2.6, 1.1, 0.6)


def _rows(kind: str, station: int, day: date) -> Iterator[tuple[datetime, str]]:
    chance = random.Random(f"{kind} {station} {day}")
    for second in range(station % 145, 86_400, 290):
        daylight = math.sin((second / 86_400 - 0.33) * math.tau)
        if kind == "sds011":
            fine = (
                _WEATHER[day.toordinal() % 7]
                * (5.5 + station * 7 % 5)
                * (1 - 0.3 * daylight)
                * chance.uniform(0.7, 1.3)
            )
            values = f"{fine * chance.uniform(1.5, 2.1):.2f};;;{fine:.2f};;"
        else:
            humidity = 99.9 if station % 5 == 0 else 66 - 20 * daylight + chance.uniform(-2, 2)
            values = f"{18 + 6 * daylight + chance.uniform(-0.4, 0.4):.2f};{humidity:.2f}"
        yield datetime(day.year, day.month, day.day) + timedelta(seconds=second), values


def generate(folder: Path, days: int = 10, stations: int = 12) -> None:
    for day in (FIRST_DAY + timedelta(n) for n in range(days)):
        (folder / str(day)).mkdir(parents=True, exist_ok=True)
        for station in range(1, stations + 1):
            reach, angle = 0.04 * math.sqrt(station / stations), station * 2.4
            place = (
                f"{station};{CENTRE[0] + reach * math.sin(angle):.3f};{CENTRE[1] + 1.5 * reach * math.cos(angle):.3f}"
            )
            for number, (kind, columns) in enumerate(_HEADERS.items()):
                sensor = 900_000 + 2 * station + number
                lines = [f"sensor_id;sensor_type;location;lat;lon;timestamp;{columns}\n"]
                lines += (
                    f"{sensor};{kind.upper()};{place};{at.isoformat()};{row}\n" for at, row in _rows(kind, station, day)
                )
                name = f"{day}_{kind}_sensor_{sensor}{'_indoor' if station == 7 else ''}.csv.gz"
                (folder / str(day) / name).write_bytes(gzip.compress("".join(lines).encode(), 1, mtime=0))


def generate_and_load(home: Home, folder: Path, run: RunLoad) -> None:
    generate(folder)
    load_days(home, None, None, Selection(), str(folder), run)
