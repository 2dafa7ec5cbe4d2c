"""The ways in which a source can be partitioned in Dagster."""

from dataclasses import dataclass
from datetime import date, timedelta

Extent = dict[str, str | tuple[date, date]]
"""What a partition covers in each dimension: a value, or the days from a first one to just before another."""


@dataclass(frozen=True)
class Days:
    """One partition per UTC day, such as `2024-06-22`."""

    first: date

    def extent(self, partition: str) -> Extent:
        day = date.fromisoformat(partition)
        return {"day": (day, day + timedelta(days=1))}


@dataclass(frozen=True)
class CityMonths:
    """One partition per city and month, such as `boston|2024-06`. Cities are added as they come."""

    first: str

    def extent(self, partition: str) -> Extent:
        city, month = partition.split("|")
        first_day = date.fromisoformat(f"{month}-01")
        next_month = (first_day + timedelta(days=31)).replace(day=1)
        return {"city": city, "month": (first_day, next_month)}


Partitioning = Days | CityMonths
