"""Inside Airbnb as a source. A partition is `city|month`, and a delivery's subject is a snapshot's date."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from itertools import groupby
from types import MappingProxyType
from typing import Any

from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.raw import Delivery, RawPartition, raw_partitions
from airdata_platform.reading.cities import city_among, city_slug
from airdata_platform.reading.typed import as_date
from airdata_platform.sources.airbnb.names import FIRST_MONTH, SOURCE_NAME, city_of, partition_of
from airdata_platform.sources.airbnb.parameters import PARAMETERS
from airdata_platform.sources.airbnb.redrawn import has_new_boundaries
from airdata_platform.sources.airbnb.settings import airbnb_settings
from airdata_platform.sources.airbnb.tables import SNAPSHOTS, TABLES
from airdata_platform.sources.interface import CityKey, Concern, Rules, Source
from airdata_platform.sources.partitioning import CityMonths
from airdata_platform.warehouse.base import Session

_QUARTER_AND_A_HALF_DAYS = 140
_PRICES = {"list": "listed prices", "quote": "quoted prices", "absent": "no prices"}
_CALENDAR_PRICES = {"nightly": "a price for each", "constant": "one price a listing", "absent": "no prices"}


def _describe(snapshot: Mapping[str, Any]) -> str:
    """A row of `dim_snapshot` as a line of `airdata status`."""
    partial = " (looks partial)" if snapshot["looks_partial"] else ""
    nights, reviews = snapshot["calendar_nights"], snapshot["reviews"]
    parts = [
        f"{snapshot['listings']:,} listings{partial}",
        _PRICES[snapshot["price_basis"]],
        f"{nights:,} nights with {_CALENDAR_PRICES[snapshot['calendar_prices']]}" if nights else "no calendar",
        f"{reviews:,} reviews" if reviews else "no reviews",
    ]
    return f"{snapshot['city']} {snapshot['snapshot_date']}: {', '.join(parts)}"


def _snapshots(session: Session) -> list[dict[str, Any]]:
    """The rows of `dim_snapshot`, each with `gap_months` if a quarterly snapshot is missing before it."""
    rows = session.records("select * from dim_snapshot order by city, snapshot_date")
    for previous, row in zip([None, *rows], rows, strict=False):
        row["gap_months"] = None
        if previous and previous["city"] == row["city"]:
            days = (row["snapshot_date"] - previous["snapshot_date"]).days
            row["gap_months"] = days // 30 if days > _QUARTER_AND_A_HALF_DAYS else None
    return rows


def _span(snapshots: Sequence[Mapping[str, Any]]) -> str:
    """How many snapshots these are, when they were taken, and what is amiss with them."""
    days = sorted(snapshot["snapshot_date"] for snapshot in snapshots)
    parts = [f"{len(days):,} snapshots, {days[0]} to {days[-1]}" if days[1:] else f"1 snapshot, {days[0]}"]
    if partial := sum(bool(snapshot["looks_partial"]) for snapshot in snapshots):
        parts.append(f"{partial:,} {'looks' if partial == 1 else 'look'} partial")
    if gaps := sum(bool(snapshot["gap_months"]) for snapshot in snapshots):
        parts.append(f"{gaps:,} {'gap' if gaps == 1 else 'gaps'}")
    return ", ".join(parts)


class Airbnb(Source):
    name = dbt_source = SOURCE_NAME
    title = "Inside Airbnb"
    credit = "Data from Inside Airbnb (insideairbnb.com), CC BY 4.0."
    schema = "airbnb"
    licenses = MappingProxyType({"CC-BY-4.0": "https://creativecommons.org/licenses/by/4.0/"})
    public_file_names = r"(listings|calendar|reviews|neighbourhoods)\.(csv|geojson)(\.gz)?"
    version = 7
    city_keys = (CityKey("dim_listing_ever", ("listing_id",)), CityKey("fact_review", ("review_id",)))
    tables = TABLES
    parameters = PARAMETERS
    partitioning = CityMonths(FIRST_MONTH)
    stale_after = timedelta(days=35)

    def first_question(self, partition: str) -> str:
        return f"airdata query listings --param city={city_of(partition)}"

    def city_in_raw(self, home: Home, name: str) -> str:
        """The slug of the loaded city that a typed name means, or else the name's own slug."""
        cities = set(map(city_of, raw_partitions(home.lake, self.name)))
        return city_among(name, cities) or city_slug(name)

    def model_settings(self, home: Home) -> Iterable[tuple[str, str, str]]:
        return [
            (self.city_in_raw(home, city), name, value)
            for city, rules in airbnb_settings(home).rules.items()
            for name, value in rules.for_models().items()
        ]

    def unchanged_parts(self, session: Session) -> Collection[str]:
        return () if has_new_boundaries(session) else ("boundaries",)

    def rules(self, home: Home, session: Session, built_with: Sequence[tuple[str, str, str]]) -> Rules:
        """Each city's rules as the models used them, whether they came from a setting, the site or a default."""
        cities: dict[str, dict[str, Any]] = {}
        for row in session.records(
            "select city, stay_nights, short_term_nights, requires_license from dim_snapshot where is_newest"
        ):
            city = row.pop("city")
            row["stay_nights"] = float(row["stay_nights"])
            cities[city] = {name: value for name, value in row.items() if value is not None}
        for city, name, value in built_with:
            rule, _, day = name.partition(" ")
            if rule == "looks_partial" and city in cities:
                cities[city].setdefault(rule, {})[day] = value == "true"
        return Rules({"rules": cities})

    def named(self, home: Home, what: Sequence[str]) -> Mapping[str, Sequence[Delivery]]:
        *city, last = " ".join(what).replace("/", " ").replace("|", " ").split() or [""]
        if not city:
            raise AirdataError("Name a city and a snapshot: `airdata withdraw airbnb boston 2024-06-22`.")
        day = as_date("The snapshot", last)
        raw = RawPartition(home.lake, self.name, partition_of(self.city_in_raw(home, " ".join(city)), day))
        deliveries = [delivery for delivery in raw.active() if delivery.subject == str(day)]
        return {raw.partition: deliveries} if deliveries else {}

    def coverage(self, home: Home, session: Session | None) -> Iterable[str]:
        if not session:
            return
        for row in _snapshots(session):
            if row["gap_months"]:
                yield f"{row['city']} gap of {row['gap_months']} months"
            yield _describe(row)
        for row in session.records(f"select * from {session.name(SNAPSHOTS)} order by city, snapshot_date"):
            if row.get("doubt"):
                name = f"{row['city']} {row['snapshot_date']}"
                yield Concern(
                    f"{name} merges files that do not belong together: {row['doubt']} "
                    f"Run `airdata withdraw airbnb {name}`, and load the files again."
                )

    def summary(self, home: Home, session: Session) -> Iterator[str]:
        snapshots = _snapshots(session)
        cities = {city: list(rows) for city, rows in groupby(snapshots, lambda row: row["city"])}
        if len(cities) > 1:
            yield f"{len(cities):,} cities: {_span(snapshots)}"
        for city, rows in cities.items():
            partial = " (partial)" if rows[-1]["looks_partial"] else ""
            yield f"{city}: {_span(rows)}; {rows[-1]['listings']:,} listings now{partial}"

    def holdings(self, home: Home, session: Session) -> Iterable[Mapping[str, Any]]:
        return _snapshots(session)


SOURCE = Airbnb()
