"""Refuse a snapshot that is of another place than the city it was loaded as."""

from collections.abc import Sequence
from typing import Any

import pyarrow.parquet as pq

from airdata_platform.errors import BadInput
from airdata_platform.lake.raw import Delivery
from airdata_platform.lake.staged import Staged
from airdata_platform.reading.geography import km_between
from airdata_platform.sources.airbnb.tables import SNAPSHOTS
from airdata_platform.warehouse.base import Session

MAX_DRIFT_KM = 100


def _km(one: dict[str, Any], other: dict[str, Any]) -> float:
    return float(km_between(one["latitude"], one["longitude"], other["latitude"], other["longitude"]))


def _place(snapshot: dict[str, Any]) -> str:
    return f"{snapshot['snapshot_date']} (around {snapshot['latitude']:.2f}, {snapshot['longitude']:.2f})"


def check_city(staged: Staged, deliveries: Sequence[Delivery], session: Session) -> None:
    if not staged.count(SNAPSHOTS):
        return
    city = staged.partition.partition("|")[0]
    with staged.local(SNAPSHOTS) as path:
        arriving = [row for row in pq.ParquetFile(path).read().to_pylist() if row["latitude"] is not None]
    days = {row["snapshot_date"] for row in arriving}
    held = session.records(
        f"select snapshot_date, latitude, longitude, partition_id from {session.name(SNAPSHOTS)} "
        "where city = :city and latitude is not null order by snapshot_date",
        {"city": city},
    )
    held = [row for row in held if row["partition_id"] != staged.id or row["snapshot_date"] in days]
    newest = {delivery.subject: delivery.number for delivery in deliveries}
    for snapshot in sorted(arriving, key=lambda row: newest.get(str(row["snapshot_date"]), 0)):
        nearest = min(held, key=lambda other: _km(snapshot, other), default=None)
        if nearest and _km(snapshot, nearest) > MAX_DRIFT_KM:
            raise BadInput(
                f"The listings of {_place(snapshot)} lie {_km(snapshot, nearest):,.0f} km from those of {city}'s "
                f"{_place(nearest)}. Load them under their own city's name, or, if the other is the mistake, run "
                f"`airdata withdraw airbnb {city} {nearest['snapshot_date']}` first.",
                newest.get(str(snapshot["snapshot_date"])),
            )
        held.append(snapshot)
