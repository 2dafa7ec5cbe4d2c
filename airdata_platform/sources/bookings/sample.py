"""A generated operator, whose prices and superhosts change over a year and a half. No row is real."""

import csv
import random
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from pathlib import Path

from airdata_platform.home import Home
from airdata_platform.sources.bookings.load import load_delivery
from airdata_platform.sources.bookings.tables import BY_NAME, sent_columns
from airdata_platform.sources.interface import RunLoad

QUESTIONS: tuple[tuple[str, dict[str, str]], ...] = (("revenue-by-host", {}), ("price-then-and-now", {}))
_FIRST = date(2023, 1, 1)
_CHANGES = (_FIRST, date(2023, 6, 1), date(2024, 2, 1))
_HOSTS, _LISTINGS = 4, 10


def _price(listing: int, day: date) -> int:
    return round((60 + 17 * listing) * (1 + listing % 4 / 25) ** sum(change <= day for change in _CHANGES[1:]))


def _write(folder: Path, name: str, rows: Iterable[Sequence[object]]) -> None:
    with (folder / f"{name}.csv").open("w", newline="") as out:
        csv.writer(out).writerows([list(sent_columns(BY_NAME[name])), *rows])


def generate(folder: Path, bookings: int = 600) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    chance, hosts, listings, rows = random.Random(4), [], [], []
    for step, day in enumerate(_CHANGES):
        for host in range(1, _HOSTS + 1):
            hosts.append(
                (host, f"Generated host {host}", date(2019, host, 1), step >= host, 100 - 9 * host + step, day)
            )
        for n in range(1, _LISTINGS + 1):
            kind = ("House", "Entire home") if n % 3 else ("Apartment", "Private room")
            listings.append(
                (n, n % _HOSTS + 1, *kind, "Sample City", "Germany", 2 + n % 4, 1 + n % 2, 1.5, _price(n, day), day)
            )
    for number in range(bookings):
        listing, day = chance.randint(1, _LISTINGS), _FIRST + timedelta(int(chance.triangular(0, 545, 400)))
        status = "cancelled" if chance.random() < 0.12 else "confirmed"
        rows.append(
            (f"generated-{number}", listing, day, chance.randint(1, 7), _price(listing, day), 35, 12.5, status, day)
        )
    _write(folder, "hosts", hosts)
    _write(folder, "listings", listings)
    _write(folder, "bookings", rows)


def generate_and_load(home: Home, folder: Path, run: RunLoad) -> None:
    generate(folder)
    load_delivery(home, str(folder), None, run)
