"""Inside Airbnb as a source. A partition is `city|month`, and a delivery's subject is a snapshot's date."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from itertools import groupby
from types import MappingProxyType

from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.raw import Delivery, RawPartition
from airdata_platform.reading.typed import as_date
from airdata_platform.sources.airbnb.names import FIRST_MONTH, city_slug, partition_of
from airdata_platform.sources.airbnb.parameters import PARAMETERS
from airdata_platform.sources.airbnb.settings import airbnb_settings
from airdata_platform.sources.airbnb.tables import TABLES
from airdata_platform.sources.interface import Source
from airdata_platform.sources.partitioning import CityMonths
from airdata_platform.warehouse.base import Session

_QUARTER_AND_A_HALF_DAYS = 140


class Airbnb(Source):
    name = dbt_source = "airbnb"
    title = "Inside Airbnb"
    credit = "Data from Inside Airbnb (insideairbnb.com), CC BY 4.0."
    schema = "airbnb"
    licenses = MappingProxyType({"CC-BY-4.0": "https://creativecommons.org/licenses/by/4.0/"})
    version = 2
    tables = TABLES
    parameters = PARAMETERS
    partitioning = CityMonths(FIRST_MONTH)
    stale_after = timedelta(days=35)

    def model_settings(self, home: Home) -> Iterable[tuple[str, str, str]]:
        return [
            (city_slug(city), name, str(value).lower())
            for city, rules in airbnb_settings(home).rules.items()
            for name, value in rules.model_dump(exclude_none=True).items()
        ]

    def named(self, home: Home, what: Sequence[str]) -> Mapping[str, Sequence[Delivery]]:
        *city, last = " ".join(what).replace("/", " ").replace("|", " ").split() or [""]
        if not city:
            raise AirdataError("Name a city and a snapshot: `airdata withdraw airbnb boston 2024-06-22`.")
        day = as_date("The snapshot", last)
        raw = RawPartition(home.lake, self.name, partition_of(city_slug(" ".join(city)), day))
        found = [delivery for delivery in raw.active() if delivery.subject == str(day)]
        return {raw.partition: found} if found else {}

    def coverage(self, home: Home, session: Session | None) -> Iterable[str]:
        snapshots = session.records("select * from dim_snapshot order by city, snapshot_date") if session else []
        for city, held in groupby(snapshots, lambda row: row["city"]):
            previous = None
            for row in held:
                if previous and (row["snapshot_date"] - previous).days > _QUARTER_AND_A_HALF_DAYS:
                    yield f"{city} gap of {(row['snapshot_date'] - previous).days // 30} months"
                previous = row["snapshot_date"]
                parts = [
                    f"{row['listings']:,} listings{' (looks partial)' if row['looks_partial'] else ''}",
                    f"prices {row['price_basis']}",
                    f"{row['calendar_nights']:,} nights (prices {row['calendar_prices']})"
                    if row["calendar_nights"]
                    else "no calendar",
                    f"{row['reviews']:,} reviews" if row["reviews"] else "no reviews",
                ]
                yield f"{city} {previous}: {', '.join(parts)}"


SOURCE = Airbnb()
