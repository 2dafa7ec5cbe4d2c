"""A source's partitioning as Dagster's partitions."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import cache
from typing import Any

import dagster as dg

from airdata_platform.defs.watch import RANGE_TAGS, UNFINISHED
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Source
from airdata_platform.sources.partitioning import CityMonths, Days, Partitioning, shown

CITIES = "cities"
BACKFILL_POLICY = dg.BackfillPolicy.multi_run(100)
"""A run costs more than a small partition does. A long backfill is still shared among runs, which each publish."""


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


def partitioned(source: Source) -> dict[str, Any]:
    """The arguments that give one of the source's steps its partitions."""
    if source.partitioning is None:
        return {}
    return {"partitions_def": partitions_def(source.partitioning), "backfill_policy": BACKFILL_POLICY}


def partitions_of(source: str) -> dg.PartitionsDefinition | None:
    """The partitions of a source such as `airbnb` or `sensors`, for a user's own assets."""
    if source not in registry.NAMES:
        raise ValueError(f"There is no source {source!r}. The sources are {', '.join(registry.NAMES)}.")
    return partitions_def(registry.get(source).partitioning)


def run_key(partitioning: Partitioning | None, partitions: Iterable[str]) -> str | None:
    """The key of a run for these partitions: the last. Dagster needs one, so today stands in if it shows none."""
    today = str(datetime.now(UTC).date()) if isinstance(partitioning, Days) else None
    return max(shown(partitioning, partitions), default=today)


def keys_of_run(context: dg.AssetExecutionContext) -> list[str]:
    """The partitions that Dagster has given the run of a partitioned step, if any."""
    if not context.has_partition_key_range:
        return [str(context.partition_key)] if context.has_partition_key else []
    # In a backfill from a job's page, `context.partition_keys` is wrong on an instance of the user's own. That keeps
    # the city and month tags which `PromptInstance` drops, and Dagster prefers them to the run's range.
    partitions: Any = context.assets_def.partitions_def
    key_range = dg.PartitionKeyRange(*(context.run.tags[tag] for tag in RANGE_TAGS))
    with dg.partition_loading_context(dynamic_partitions_store=context.instance):
        return list(map(str, partitions.get_partition_keys_in_range(key_range)))


def add_partitions(instance: dg.DagsterInstance, partitioning: Partitioning | None, keys: Iterable[str]) -> None:
    """Make these keys known to Dagster, as is needed for a city that is loaded for the first time."""
    if isinstance(partitioning, CityMonths):
        instance.add_dynamic_partitions(CITIES, sorted({key.partition("|")[0] for key in keys}))


def offer_cities(instance: dg.DagsterInstance, cities: Iterable[str], meant_by: Callable[[str], str | None]) -> None:
    """List each of the cities once. `meant_by` gives the one that another spelling stands for, if any.

    A spelling that a user has added gives way to the city's own, once no run or backfill can be using it.
    """
    listed = instance.get_dynamic_partitions(CITIES)
    respelt = {typed: city for typed in listed if (city := meant_by(typed)) and city != typed}
    is_busy = instance.get_runs(dg.RunsFilter(statuses=UNFINISHED), limit=1) or any(
        backfill.backfill_end_timestamp is None for backfill in instance.get_backfills(limit=20)
    )
    if is_busy:
        instance.add_dynamic_partitions(CITIES, sorted(set(cities).difference(respelt.values())))
        return
    instance.add_dynamic_partitions(CITIES, sorted({*cities, *respelt.values()}))
    for typed in respelt:
        instance.delete_dynamic_partition(CITIES, typed)
