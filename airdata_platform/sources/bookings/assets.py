"""Bookings in Dagster: no partitions, and an inbox in which each file is a delivery."""

import dagster as dg

from airdata_platform.defs.graph import source_definitions
from airdata_platform.defs.inbox import inbox_sensor
from airdata_platform.home import Home
from airdata_platform.sources.bookings.fetch import requests_for
from airdata_platform.sources.bookings.source import SOURCE


def definitions(home: Home) -> dg.Definitions:
    inbox = inbox_sensor(home, SOURCE, None, str, lambda folder, name: requests_for(home, str(folder / name)))
    return dg.Definitions.merge(source_definitions(home, SOURCE, None), dg.Definitions(sensors=[inbox]))
