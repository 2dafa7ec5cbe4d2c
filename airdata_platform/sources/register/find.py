"""Offer a file as the register of a city and a date."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.intake.files import File
from airdata_platform.intake.inbox import Inbox
from airdata_platform.intake.offer import MovedAway, Offer
from airdata_platform.intake.search import Search
from airdata_platform.lake.raw import RawPartition
from airdata_platform.reading.cities import city_slug
from airdata_platform.sources.register.commands import RegisterOptions
from airdata_platform.sources.register.names import SOURCE_NAME, partitions_of_city, register_date, registers_of_day
from airdata_platform.sources.register.numbers import read_numbers
from airdata_platform.tables.account import Account


def _only_file(search: Search, path: str) -> File:
    if "://" in path or not (Path(path).is_file() or search.dropped):
        raise AirdataError(f"{path} is not a file. A register is one CSV file or xlsx workbook on this computer.")
    file, *others = search.files(path, open_zips=False)
    if others:
        raise AirdataError(f"A register is one file, and this folder has {len(others) + 1}. Leave the one to load.")
    return file


def _was_taken(home: Home, offer: Offer, spellings: Sequence[RawPartition]) -> bool:
    """Whether the inbox has brought this file before, under any spelling and with whichever column was the city's."""
    return any(
        replace(offer, options=delivery.options).was_taken(home, raw)
        for raw in spellings
        for delivery in raw.deliveries()
    )


def find(search: Search, options: RegisterOptions) -> Iterator[Offer]:
    """A correction goes where the register that it corrects is, however the city is spelled."""
    home, day = search.home, register_date(options.date)
    spellings = registers_of_day(home.lake, options.city, day)
    in_use = [raw for raw in spellings if raw.active()]
    in_use.sort(key=lambda raw: raw.active()[-1].received_at)
    raw = in_use.pop() if in_use else RawPartition(home.lake, SOURCE_NAME, f"{city_slug(options.city)}|{day}")

    file, column = _only_file(search, options.path), options.column.strip()
    offer = Offer(raw.partition, [file], str(day), {"column": column, "sheets": options.sheets}, is_whole=True)
    if search.dropped and _was_taken(home, offer, spellings):
        offer = Offer(raw.partition)
    elif offer.is_new(home, raw):
        # It is read first, so that a bad file changes nothing.
        read_numbers(file.name, file.open, Account(raw.partition, file.name, ""), day, column, options.sheets)
        if active := raw.active():
            name = raw.partition.replace("|", " of ")
            search.say(f"This replaces {active[-1].files[0].name} as the register of {name}.")
    yield offer
    # 0.2.0 kept two registers of one city and date if their spellings differed.
    yield from (MovedAway(earlier.partition) for earlier in in_use)


def _options_for_folder(home: Home, inbox: Path, unit: str) -> RegisterOptions:
    """A dropped register is read in the same way as the city's newest."""
    city, day = unit.split("/")
    for partition in reversed(partitions_of_city(home.lake, city)):
        if deliveries := RawPartition(home.lake, SOURCE_NAME, partition).active():
            return RegisterOptions(city, str(inbox / unit), date=day, **deliveries[-1].options)
    raise AirdataError(
        f"It is not known which column holds the numbers of {city}. Load its first register with "
        "`airdata load register`, or from the launchpad of load_register. Later ones are read in the same way."
    )


INBOX = Inbox(
    "A register goes in a folder CITY/DATE, such as toronto/2026-06-03/register.csv.",
    lambda path: path.parent.as_posix() if len(path.parts) == 3 else None,
    _options_for_folder,
)
