"""Sensor.Community in Dagster: a partition per UTC day."""

import dagster as dg

from airdata_platform.home import Home
from airdata_platform.orchestration.graph import source_definitions
from airdata_platform.sensors.names import FIRST_DAY
from airdata_platform.sensors.source import SOURCE

DAYS = dg.DailyPartitionsDefinition(str(FIRST_DAY), end_offset=1)


def definitions(home: Home) -> dg.Definitions:
    return source_definitions(home, SOURCE, DAYS)
