"""Stage a city's month: its snapshots, then what can only be judged from their finished tables."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from airdata_platform.lake.raw import Delivery, RawPartition
from airdata_platform.pipeline.gate import Stage
from airdata_platform.sources.airbnb.kinds import Kind
from airdata_platform.sources.airbnb.snapshot import Snapshot
from airdata_platform.sources.airbnb.tables import CALENDAR, LISTINGS, REVIEWS, SNAPSHOTS
from airdata_platform.warehouse.duckdb_engine import connect, only

NIGHTLY_SHARE = 0.05
"""Prices are nightly if they vary for this share of priced listings. Real calendars have over half, or none."""

_COUNTS = "select snapshot_date, count(*) from read_parquet($table) group by all"
_CALENDARS = """
    with per_listing as (
        select snapshot_date, listing_id, count(*) as nights,
            min(nullif(published_price, 0)) < max(published_price) as varies
        from read_parquet($calendar)
        group by all
    )
    select snapshot_date, sum(nights), coalesce(sum(nights) filter (listings.listing_id is null), 0), avg(varies::int)
    from per_listing
    left join read_parquet($listings) as listings using (snapshot_date, listing_id)
    group by all
"""


def _judge(stage: Stage) -> dict[date, dict[str, Any]]:
    for table in (LISTINGS, CALENDAR, REVIEWS):
        stage[table].close()
    found: dict[date, dict[str, Any]] = {}
    with connect(spill=stage.folder / "spill") as engine:
        for table, name in ((LISTINGS, "listings"), (REVIEWS, "reviews")):
            if stage[table].rows:
                for day, count in engine.execute(_COUNTS, {"table": only(stage[table].path)}).fetchall():
                    found.setdefault(day, {})[name] = count
        if stage[CALENDAR].rows:
            files = {"calendar": only(stage[CALENDAR].path), "listings": only(stage[LISTINGS].path)}
            for day, nights, orphans, varying in engine.execute(_CALENDARS, files).fetchall():
                prices = "absent" if varying is None else "nightly" if varying >= NIGHTLY_SHARE else "constant"
                found[day] |= {"calendar_nights": nights, "calendar_orphans": orphans, "calendar_prices": prices}
    return found


def stage_month(raw: RawPartition, deliveries: Sequence[Delivery], stage: Stage) -> None:
    snapshots = [
        Snapshot(raw, [delivery for delivery in deliveries if delivery.subject == subject], stage)
        for subject in sorted({delivery.subject for delivery in deliveries})
    ]
    records = [snapshot.write() for snapshot in snapshots]
    judged = _judge(stage)
    for snapshot, record in zip(snapshots, records, strict=True):
        record |= judged[snapshot.date] | {"city_name": snapshot.city.replace("-", " ").title()}
        if orphans := record.get("calendar_orphans"):
            snapshot.note(Kind.CALENDAR, f"{orphans:,} rows have no listing in this snapshot, and are kept")
    stage[SNAPSHOTS].add_records(records)
