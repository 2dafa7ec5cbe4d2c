"""A source's partitioning as Dagster's partitions."""

from collections.abc import Iterable
from functools import cache

import dagster as dg

from airdata_platform.sources import registry
from airdata_platform.sources.partitioning import CityMonths, Days, Partitioning

CITIES = "cities"


@cache
def partitions_def(partitioning: Partitioning | None) -> dg.PartitionsDefinition | None:
    match partitioning:
        case Days(first):
            return dg.DailyPartitionsDefinition(str(first), end_offset=1)
        case CityMonths(first):
            # In the zone where a month begins first, so that any snapshot dated today has its partition.
            months = dg.MonthlyPartitionsDefinition(first, fmt="%Y-%m", end_offset=1, timezone="Pacific/Kiritimati")
            return dg.MultiPartitionsDefinition({"city": dg.DynamicPartitionsDefinition(name=CITIES), "month": months})
    return None


def partitions_of(source: str) -> dg.PartitionsDefinition | None:
    """The partitions of a source such as `airbnb` or `sensors`, for a user's own assets."""
    if source not in registry.NAMES:
        raise ValueError(f"There is no source {source!r}. The sources are {', '.join(registry.NAMES)}.")
    return partitions_def(registry.get(source).partitioning)


def add_partitions(instance: dg.DagsterInstance, partitioning: Partitioning | None, keys: Iterable[str]) -> None:
    """Make these keys known to Dagster, as is needed for a city that is loaded for the first time."""
    if isinstance(partitioning, CityMonths):
        instance.add_dynamic_partitions(CITIES, sorted({key.partition("|")[0] for key in keys}))
