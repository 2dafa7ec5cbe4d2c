"""Generated files of every source, laid out as its inbox wants them, with the options that load them.

Each function writes the lots with these `numbers`: months, days, or further rows. No two lots have the same rows.
"""

import os
import shutil
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from benchmarks import inputs, layers
from benchmarks.measuring import ROOT

CITY = "generated"


class Arrival(NamedTuple):
    source: str
    options: dict[str, Any]
    """As the launchpad takes them."""
    partitions: Sequence[str] = ()
    """Those that one would choose in the UI."""


def _link(source: Path, target: Path) -> None:
    shutil.copytree(source, target, copy_function=os.link, dirs_exist_ok=True)


def snapshots(folder: Path, listings: int, numbers: range) -> Arrival:
    for number in numbers:
        _link(inputs.snapshot(ROOT, listings, 180, 12 * listings), folder / CITY / str(date(2023, 1 + number, 5)))
    months = [f"{CITY}|2023-{1 + number:02}" for number in numbers]
    return Arrival("airbnb", {"cities": [CITY], "path": str(folder / CITY)}, months)


def sensor_days(folder: Path, sensors: int, numbers: range) -> Arrival:
    days = [str(inputs.FIRST_DAY + timedelta(number)) for number in numbers]
    for day in days:
        _link(inputs.sensor_days(ROOT, sensors, 11) / day, folder / day)
    return Arrival("sensors", {"path": str(folder)}, days)


def new_york(folder: Path, listings: int, _: range) -> Arrival:
    _link(inputs.snapshot(ROOT, listings, *inputs.NEW_YORK[1:]), folder / CITY / "2023-01-05")
    return Arrival("airbnb", {"cities": [CITY], "path": str(folder / CITY)}, [f"{CITY}|2023-01"])


def worlds_day(folder: Path, sensors: int, _: range) -> Arrival:
    day = str(inputs.FIRST_DAY)
    _link(inputs.sensor_days(ROOT, sensors, 31) / day, folder / day)
    return Arrival("sensors", {"path": str(folder)}, [day])


def _stations(folder: Path, stations: int, numbers: range, *, minutes: int) -> None:
    """A file of 2,000 rows for each station and lot."""
    folder.mkdir(parents=True, exist_ok=True)
    with duckdb.connect() as engine:
        engine.execute(inputs.TEXT_MACROS)
        for station, number in product(range(stations), numbers):
            rows = f"""select 'Generated {minutes}-{station}' as site, 40.6 + pick({station}, 250) / 1000 as lat,
                    -74 + pick(-{station}, 250) / 1000 as lon,
                    timestamp '{inputs.FIRST_DAY}' + to_minutes({minutes} * r) as start_time_utc,
                    3 + pick(r * {minutes} // 600, 20) + pick(r + {station}, 30) / 10 as "PM2.5", 2 * "PM2.5" as "PM10"
                from range({2000 * number}, {2000 * (number + 1)}) as t(r)"""
            inputs.copy_to(engine, rows, folder / f"{station}-{number}.csv")


def network(folder: Path, sensors: int, numbers: range) -> Arrival:
    _stations(own := folder / "networks" / "generated", sensors, numbers, minutes=10)
    return Arrival("sensors", {"network": "generated", "path": str(own)}, [str(inputs.FIRST_DAY)])


def monitors(folder: Path, count: int, numbers: range) -> Arrival:
    _stations(folder, count, numbers, minutes=60)
    return Arrival("monitors", {"path": str(folder)})


def bookings(folder: Path, count: int, numbers: range) -> Arrival:
    _link(inputs.bookings(ROOT, 10**6 * numbers.start, count * len(numbers)), folder)
    return Arrival("bookings", {"path": str(folder)})


def areas(folder: Path, count: int, numbers: range) -> Arrival:
    name = f"layer-{numbers.start}"
    _link(layers.layer(ROOT, count * len(numbers), 120), folder / name)
    (folder / name / "layer.toml").write_text('id = "code"\n')
    return Arrival("areas", {"layer": name, "path": str(folder / name / "areas.geojson"), "id": ["code"]})


def register(folder: Path, licences: int, numbers: range) -> Arrival:
    day = str(date(2023, 1 + numbers.start, 5))
    file = folder / CITY / day / "register.csv"
    file.parent.mkdir(parents=True)
    file.write_text("Licence\n" + "".join(f"GEN-{3 * number}\n" for number in range(licences * len(numbers))))
    return Arrival("register", {"city": CITY, "path": str(file), "column": "Licence", "date": day})


class Kind(NamedTuple):
    size: int
    """Of one lot."""
    unit: str
    write: Callable[[Path, int, range], Arrival]
    is_one_file: bool = False
    """However many lots it has."""
    needs_a_city: bool = False


SNAPSHOTS = Kind(900, "listings", snapshots)
SENSOR_DAYS = Kind(150, "sensors' days", sensor_days)
KINDS = (
    SNAPSHOTS,
    SENSOR_DAYS,
    Kind(4, "files of another network", network),
    Kind(5, "monitors' files", monitors),
    Kind(8000, "bookings", bookings, is_one_file=True),
    Kind(70, "areas", areas, is_one_file=True, needs_a_city=True),
    Kind(3000, "licences", register, is_one_file=True, needs_a_city=True),
)
FULL_SIZE = (Kind(inputs.NEW_YORK[0], "listings", new_york), Kind(19_000, "sensors' days", worlds_day))
