"""Inside Airbnb in Dagster: partitions of city by month, and what starts their runs."""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from pathlib import Path

import dagster as dg

from airdata_platform.defs.graph import add_partitions, job_name, source_definitions
from airdata_platform.defs.inbox import inbox_sensor
from airdata_platform.home import Home
from airdata_platform.lake.raw import RawPartition, raw_partitions
from airdata_platform.sources.airbnb.index_cache import daily_index
from airdata_platform.sources.airbnb.load import requests_for
from airdata_platform.sources.airbnb.names import FIRST_MONTH, city_slug, partition_of
from airdata_platform.sources.airbnb.plan import Plan
from airdata_platform.sources.airbnb.settings import DEFAULT_ROOTS, airbnb_settings
from airdata_platform.sources.airbnb.source import SOURCE
from airdata_platform.sources.registry import Request

CITIES = dg.DynamicPartitionsDefinition(name="cities")
# In the zone where a month begins first, so that any snapshot dated today has its partition.
MONTHS = dg.MonthlyPartitionsDefinition(FIRST_MONTH, fmt="%Y-%m", end_offset=1, timezone="Pacific/Kiritimati")
PARTITIONS = dg.MultiPartitionsDefinition({"city": CITIES, "month": MONTHS})


def _named_cities(home: Home) -> list[str]:
    """Read afresh, so that a city added to the settings needs no restart."""
    return sorted(set(map(city_slug, airbnb_settings(Home(home.path)).cities)))


def _snapshot_folder(path: Path) -> str | None:
    """CITY/DATE, or CITY for files that lie in it directly."""
    folders = path.parts[:-1]
    return "/".join(folders[: 2 if folders[1:] and folders[1] not in ("data", "visualisations") else 1]) or None


def definitions(home: Home) -> dg.Definitions:
    job = job_name(SOURCE)

    @dg.sensor(default_status=dg.DefaultSensorStatus.RUNNING, minimum_interval_seconds=60)
    def airbnb_cities(context: dg.SensorEvaluationContext) -> None:
        """Offers the default cities, those in the settings and those in the lake as partitions. Contacts nobody."""
        named = (f"{city}|{FIRST_MONTH}" for city in (*DEFAULT_ROOTS, *_named_cities(home)))
        add_partitions(context.instance, PARTITIONS, [*named, *raw_partitions(home.lake, SOURCE.name)])

    @dg.schedule(cron_schedule="0 5 10 * *", execution_timezone="UTC", job_name=job)
    def airbnb_monthly(context: dg.ScheduleEvaluationContext) -> Iterator[dg.RunRequest]:
        """Loads last month for each city in the settings, and the month before if that is still empty."""
        last = context.scheduled_execution_time.date().replace(day=1) - timedelta(1)
        keys = [partition_of(city, last) for city in _named_cities(home)]
        earlier = (partition_of(city, last.replace(day=1) - timedelta(1)) for city in _named_cities(home))
        keys += [key for key in earlier if not RawPartition(home.lake, SOURCE.name, key).deliveries()]
        add_partitions(context.instance, PARTITIONS, keys)
        yield from (dg.RunRequest(run_key=key, partition_key=key) for key in keys)

    @dg.sensor(job_name=job, minimum_interval_seconds=24 * 60 * 60)
    def airbnb_new_snapshot(context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
        """Asks the site once a day, and loads the newest snapshot of each city in the settings."""
        cities, keys = _named_cities(home), []
        for city, day in {entry.slug: entry.date for entry in daily_index(home) if entry.slug in cities}.items():
            raw = RawPartition(home.lake, SOURCE.name, partition_of(city, day))
            if str(day) not in {delivery.subject for delivery in raw.deliveries()}:
                keys.append(raw.partition)
        add_partitions(context.instance, PARTITIONS, keys)
        yield from (dg.RunRequest(partition_key=key) for key in keys)

    def dropped(inbox: Path, unit: str) -> Mapping[str, Request]:
        return requests_for(home, Plan(home, str(inbox / unit)).offers([unit.partition("/")[0]]))

    inbox = inbox_sensor(home, SOURCE, PARTITIONS, _snapshot_folder, dropped)
    return dg.Definitions.merge(
        source_definitions(home, SOURCE, PARTITIONS, stale_after=timedelta(35)),
        dg.Definitions(schedules=[airbnb_monthly], sensors=[airbnb_cities, airbnb_new_snapshot, inbox]),
    )
