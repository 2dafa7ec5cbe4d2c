"""A source's schedules and polls as Dagster's schedules and sensors.

Each tick opens the home again, so a city that is added to the settings needs no restart.
"""

from pathlib import Path

import dagster as dg

from airdata_platform.defs.keys import job_name
from airdata_platform.defs.partitions import add_partitions
from airdata_platform.home import Home
from airdata_platform.sources.automation import Poll, Schedule
from airdata_platform.sources.interface import Source


def schedule_definition(home_path: Path, source: Source, schedule: Schedule) -> dg.ScheduleDefinition:
    @dg.schedule(
        name=schedule.name,
        description=schedule.description,
        cron_schedule=schedule.cron,
        execution_timezone="UTC",
        job_name=job_name(source),
    )
    def tick(context: dg.ScheduleEvaluationContext) -> list[dg.RunRequest]:
        keys = schedule.partitions(Home(home_path), context.scheduled_execution_time.date())
        add_partitions(context.instance, source.partitioning, keys)
        return [dg.RunRequest(run_key=key, partition_key=key) for key in keys]

    return tick


def poll_definition(home_path: Path, source: Source, poll: Poll) -> dg.SensorDefinition:
    @dg.sensor(
        name=poll.name,
        description=poll.description,
        minimum_interval_seconds=poll.every_seconds,
        job_name=job_name(source) if poll.loads else None,
        default_status=dg.DefaultSensorStatus.STOPPED if poll.loads else dg.DefaultSensorStatus.RUNNING,
    )
    def tick(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        keys = poll.partitions(Home(home_path))
        add_partitions(context.instance, source.partitioning, keys)
        return dg.SensorResult([dg.RunRequest(partition_key=key) for key in keys if poll.loads])

    return tick
