"""The source's table, and how it is withdrawn and shown in `airdata status`."""

from collections.abc import Iterable, Mapping, Sequence

from airdata_platform.home import Home
from airdata_platform.lake.raw import Delivery, RawPartition
from airdata_platform.sources.interface import Source
from airdata_platform.tables.declaration import Column, Table, Type
from airdata_platform.warehouse.base import Session

PARTITION = "all"
"""The files are small, so one partition holds them all."""

RENTS = Table(
    "landing",
    "rents_years",
    "One row per city and year.",
    (
        Column("city", Type.TEXT, "The city, as Inside Airbnb's tables name it.", required=True),
        Column("year", Type.INTEGER, "The calendar year.", required=True, minimum=1990, maximum=2100),
        Column("median_rent", Type.MONEY, "The median rent of a home for a month.", required=True, minimum=1),
    ),
    key=("city", "year"),
)


class Rents(Source):
    name = schema = dbt_source = "rents"
    title = "Rents"
    credit = "Rents as the user has supplied them."
    is_private = True
    version = 1
    tables = (RENTS,)

    def named(self, home: Home, what: Sequence[str]) -> Mapping[str, Sequence[Delivery]]:
        """`airdata withdraw rents 2` names a delivery by its subject, which is its number."""
        active = RawPartition(home.lake, self.name, PARTITION).active()
        named = [delivery for delivery in active if delivery.subject in what]
        return {PARTITION: named} if named else {}

    def coverage(self, home: Home, session: Session | None) -> Iterable[str]:
        for delivery in RawPartition(home.lake, self.name, PARTITION).active():
            yield f"delivery {delivery.subject}: {delivery.files[0].name}"
        if session:
            [(cities, first, last)] = session.rows("select count(distinct city), min(year), max(year) from city_rent")
            yield f"cities: {cities}, from {first} to {last}"


SOURCE = Rents()
