"""Find what is new in an operator's files or tables, and keep it in raw as a numbered delivery."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from airdata_platform import progress
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.raw import RawPartition
from airdata_platform.sources.bookings import folders, upstream
from airdata_platform.sources.bookings.deliveries import (
    Offered,
    Recorded,
    next_partition,
    read_receipt,
    record_delivery,
    recorded_deliveries,
)
from airdata_platform.sources.bookings.meanings import Meanings, current_meanings, remember
from airdata_platform.sources.bookings.settings import booking_settings
from airdata_platform.sources.bookings.tables import BOOKINGS
from airdata_platform.sources.bookings.waiting import answered_deliveries, resume, waiting_deliveries
from airdata_platform.sources.interface import Request


@dataclass(frozen=True)
class DeliveryRequest(Request):
    """Make a new delivery or, if the partition has one that waits for an answer, resume that."""

    origin: str | None = None
    """A file or a folder. Without one, the `staging` tables of the server are read."""


@dataclass
class Plan:
    """What a load from one origin has to do."""

    offered: list[Offered] = field(default_factory=list)
    """The files of a new delivery."""
    resumed: list[Recorded] = field(default_factory=list)
    """The waiting deliveries to try again."""
    remarks: list[str] = field(default_factory=list)
    """What became of each file, for the load's output."""


def _plan(home: Home, origin: str | None, meanings: Meanings, scratch: Path) -> Plan:
    """Plan the load of files, of a DuckDB file's tables or, with no origin, of the server's tables."""
    settings = booking_settings(home)
    deliveries = recorded_deliveries(home.lake)
    answered = answered_deliveries(deliveries, meanings)
    path = Path(origin) if origin else None
    if path and not path.exists():
        raise AirdataError(f"{path} does not exist.")
    if path and not upstream.is_duckdb(path):
        return _plan_files(folders.survey(path, scratch, settings.columns), deliveries, answered, settings.columns)

    schema = settings.upstream_schema
    dumps = upstream.dump_file(path, schema, scratch) if path else upstream.dump_server(home.warehouse, schema, scratch)
    loaded = [recorded for recorded in deliveries if recorded.is_active or recorded in answered]
    return Plan(upstream.next_delivery(dumps, origin or home.warehouse.location, schema, scratch, loaded), answered)


def _plan_files(
    survey: folders.Survey, deliveries: Sequence[Recorded], answered: Sequence[Recorded], mapping: Mapping[str, str]
) -> Plan:
    """Plan the load of a file or a folder.

    Files of a delivery that waits for an answer are tried again under that delivery's number, answered or not.
    """
    hashes = {file.sha256 for file in survey.files}
    resumed = [
        recorded
        for recorded in waiting_deliveries(deliveries)
        if recorded in answered or hashes.issuperset(file.sha256 for file in recorded.delivery.files)
    ]
    loaded = [recorded for recorded in deliveries if recorded.is_active or recorded in resumed]
    offered = folders.next_delivery(survey.files, loaded)

    new_paths = [file.path for file in offered if file.repeats is None]
    remarks = [f"Using {', '.join(path.name for path in new_paths)}."] if new_paths else []
    holders = {file.sha256: recorded for recorded in loaded for file in recorded.delivery.files}
    for file in survey.files:
        if file.path not in new_paths:
            remarks.append(_remark_on_delivered(file, holders[file.sha256], mapping))
    return Plan(offered, resumed, remarks + [f"Left out: {sentence}" for sentence in survey.left_out])


def _remark_on_delivered(file: folders.DataFile, holder: Recorded, mapping: Mapping[str, str]) -> str:
    remark = f"{file.path.name} is in delivery {holder.number} already."
    if file.table_name == BOOKINGS.name and file.layout and file.layout.is_export:
        receipt = read_receipt(holder.raw)
        if (receipt.columns if receipt else {}) != mapping:
            remark += (
                " [bookings.columns] has changed since. To read it anew, withdraw that delivery and load it again."
            )
    return remark


def requests_for(home: Home, origin: str | None, amount_option: str | None = None) -> list[DeliveryRequest]:
    """Requests for the waiting deliveries that can go on, and for the next delivery if `origin` has anything new.

    Without an origin, the server's tables are read, if the warehouse is on one. If there is nothing to read,
    every waiting delivery is tried again. The meanings in the settings and in `amount_option` are remembered.
    """
    meanings = current_meanings(home, amount_option)
    plan = None
    if origin or home.settings.warehouse:
        try:
            with home.scratch() as scratch:
                plan = _plan(home, origin, meanings, scratch)
        except upstream.NoUpstreamTables:
            if origin or not recorded_deliveries(home.lake):
                raise
    plan = plan or Plan(resumed=list(waiting_deliveries(recorded_deliveries(home.lake))))
    remember(home.lake, meanings)
    for remark in plan.remarks:
        progress.say(remark)
    requests = [DeliveryRequest(recorded.raw.partition) for recorded in plan.resumed]
    if plan.offered:
        requests.append(DeliveryRequest(next_partition(home.lake), origin))
    return requests


def deliver(home: Home, raw: RawPartition, origin: str | None) -> None:
    """Carry out a request. Doing so twice changes nothing more."""
    meanings = current_meanings(home)
    remember(home.lake, meanings)
    with home.scratch() as scratch, home.lake.lock("bookings-delivery"):
        if manifests := raw.deliveries():
            resume(Recorded(raw, manifests[-1]))
        elif offered := _plan(home, origin, meanings, scratch).offered:
            (scratch / "copies").mkdir()
            copies = [
                replace(file, path=shutil.copyfile(file.path, scratch / "copies" / file.path.name)) for file in offered
            ]
            record_delivery(raw, copies, booking_settings(home).columns)
