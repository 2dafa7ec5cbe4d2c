"""What `airdata load register` does."""

from collections.abc import Sequence
from pathlib import Path

from airdata_platform import progress
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.raw import RawPartition
from airdata_platform.paths import expanded
from airdata_platform.reading.streams import on_disk
from airdata_platform.sources.interface import Load, RunLoad
from airdata_platform.sources.register.deliveries import Place, RegisterRequest, city_and_date, is_delivered
from airdata_platform.sources.register.numbers import read_numbers
from airdata_platform.sources.register.source import SOURCE
from airdata_platform.tables.account import Account


def requests_for(home: Home, partition: str, origin: Path, place: Place) -> Sequence[RegisterRequest]:
    """A request for the file, unless raw has it already. It is read first, so that a bad one changes nothing."""
    path = expanded(origin).resolve()
    if not path.is_file():
        raise AirdataError(f"{path} is not a file. A register is one CSV file or xlsx workbook on this computer.")
    request = RegisterRequest(partition, str(path), place.column.strip(), place.sheets)
    raw = RawPartition(home.lake, SOURCE.name, partition)
    if is_delivered(raw, request):
        return []
    read_numbers(path.name, on_disk(path), request.place, Account(partition, path.name, ""))
    if active := raw.active():
        progress.say(f"This replaces {active[-1].files[0].name} as the register of {partition.replace('|', ' of ')}.")
    return [request]


def load_register(home: Home, partition: str, origin: Path, place: Place, run: RunLoad) -> None:
    requests = requests_for(home, partition, origin, place)
    home.create()
    city, _ = city_and_date(partition)
    run(home, SOURCE, Load([partition], requests, f"airdata query unregistered --param city={city}"))
