"""Sensor.Community in Dagster: a partition per UTC day, and what starts their runs."""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from pathlib import Path

import dagster as dg

from airdata_platform.answers.queries import as_date
from airdata_platform.defs.graph import job_name, source_definitions
from airdata_platform.defs.inbox import inbox_sensor
from airdata_platform.home import Home
from airdata_platform.sources.registry import Request
from airdata_platform.sources.sensors.names import FILE_NAME, FIRST_DAY, check_day
from airdata_platform.sources.sensors.source import SOURCE

DAYS = dg.DailyPartitionsDefinition(str(FIRST_DAY), end_offset=1)
LOOK_BACK_DAYS = 7


@dg.schedule(cron_schedule="15 6 * * *", execution_timezone="UTC", job_name=job_name(SOURCE))
def sensors_daily(context: dg.ScheduleEvaluationContext) -> Iterator[dg.RunRequest]:
    """Loads yesterday with the filters in the settings, and the days of the past week for their late files."""
    for back in range(1, LOOK_BACK_DAYS + 1):
        day = str(context.scheduled_execution_time.date() - timedelta(back))
        yield dg.RunRequest(run_key=day, partition_key=day)


def _day_of(path: Path) -> str | None:
    return found[1] if (found := FILE_NAME.match(path.name)) else None


def _dropped(inbox: Path, day: str) -> Mapping[str, Request]:
    return {str(check_day(as_date("A file's day", day))): {"origin": str(inbox), "selection": {}}}


def definitions(home: Home) -> dg.Definitions:
    return dg.Definitions.merge(
        source_definitions(home, SOURCE, DAYS, stale_after=timedelta(hours=30)),
        dg.Definitions(schedules=[sensors_daily], sensors=[inbox_sensor(home, SOURCE, DAYS, _day_of, _dropped)]),
    )
