"""Bookings in Dagster: no partitions."""

import dagster as dg

from airdata_platform.bookings.source import SOURCE
from airdata_platform.home import Home
from airdata_platform.orchestration.graph import source_definitions


def definitions(home: Home) -> dg.Definitions:
    return source_definitions(home, SOURCE, None)
