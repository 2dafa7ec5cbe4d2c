"""Inside Airbnb in Dagster: partitions of city by month."""

import dagster as dg

from airdata_platform.airbnb.names import FIRST_MONTH, city_slug
from airdata_platform.airbnb.settings import DEFAULT_ROOTS, airbnb_settings
from airdata_platform.airbnb.source import SOURCE
from airdata_platform.home import Home
from airdata_platform.orchestration.graph import source_definitions
from airdata_platform.storage.raw import raw_partitions

CITIES = dg.DynamicPartitionsDefinition(name="cities")
# In the zone where a month begins first, so that any snapshot dated today has its partition.
MONTHS = dg.MonthlyPartitionsDefinition(FIRST_MONTH, fmt="%Y-%m", end_offset=1, timezone="Pacific/Kiritimati")
PARTITIONS = dg.MultiPartitionsDefinition({"city": CITIES, "month": MONTHS})


def definitions(home: Home) -> dg.Definitions:
    @dg.sensor(default_status=dg.DefaultSensorStatus.RUNNING, minimum_interval_seconds=60)
    def airbnb_cities(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Offers the default cities, those in the settings and those in the lake as partitions. Contacts nobody."""
        loaded = (partition.partition("|")[0] for partition in raw_partitions(home.lake, SOURCE.name))
        wanted = {*DEFAULT_ROOTS, *map(city_slug, airbnb_settings(Home(home.path)).cities), *loaded}
        new = sorted(wanted.difference(context.instance.get_dynamic_partitions(str(CITIES.name))))
        return dg.SensorResult(dynamic_partitions_requests=[CITIES.build_add_request(new)] if new else [])

    return dg.Definitions.merge(source_definitions(home, SOURCE, PARTITIONS), dg.Definitions(sensors=[airbnb_cities]))
