"""A generated register for the generated city. No row is real."""

import csv
from datetime import date
from pathlib import Path

from airdata_platform.home import Home
from airdata_platform.sources.interface import RunLoad
from airdata_platform.sources.register.deliveries import Place, partition_of
from airdata_platform.sources.register.load import load_register

CITY = "sample-city"
DATE = date(2024, 6, 20)
COLUMN = "Licence number"
QUESTIONS = (("register-summary", {"city": CITY}),)


def generate(folder: Path, day: date = DATE) -> Path:
    """Write the register of a day. The generated listings give numbers up to GEN-9972, and it lacks one in 16."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"register-{day}.csv"
    numbers = [number for number in range(100, 9973) if (number + day.day) % 16]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerows([[f"Generated register of {day}"], [], [COLUMN, "Address"]])
        writer.writerows([f"GEN-{number:04}", f"{number} Generated Street"] for number in numbers)
    return path


def generate_and_load(home: Home, folder: Path, run: RunLoad) -> None:
    load_register(home, partition_of(CITY, str(DATE)), generate(folder), Place(COLUMN), run)
