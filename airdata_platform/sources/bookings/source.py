"""An operator's bookings as a source. Dagster sees no partitions; the lake and the warehouse have one a delivery."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.raw import Delivery, RawPartition
from airdata_platform.sources.bookings.amount import chosen
from airdata_platform.sources.bookings.settings import booking_settings
from airdata_platform.sources.bookings.tables import BY_NAME
from airdata_platform.sources.interface import Source
from airdata_platform.tables.ledger import LOADS
from airdata_platform.warehouse.base import Session

_DELIVERIES_SHOWN = 15


def configured_origin(home: Home) -> str | None:
    path = booking_settings(home).path
    return str(home.path / Path(path).expanduser()) if path else None


class Bookings(Source):
    name = "bookings"
    dbt_source = "staging"
    title = "Bookings"
    credit = "The operator's own records."
    schema = "gold"
    version = 1
    tables = tuple(BY_NAME.values())

    def model_settings(self, home: Home) -> Iterable[tuple[str, str, str]]:
        return [("", "amount_is", chosen(home.lake) or "nightly")]

    def named(self, home: Home, what: Sequence[str]) -> Mapping[str, Sequence[Delivery]]:
        if not all(word.isdecimal() and len(word) < 10 for word in what):
            raise AirdataError("Name a delivery by its number, as `airdata status` lists it.")
        raws = (RawPartition(home.lake, self.name, f"{int(word):06}") for word in what)
        return {raw.partition: held for raw in raws if (held := raw.active())}

    def coverage(self, home: Home, session: Session | None) -> Iterable[str]:
        if not session:
            return
        files: dict[str, list[str]] = {}
        sql = f"select subject, file, rows_kept from {session.name(LOADS)} where source = 'bookings'"
        for number, file, rows in session.rows(f"{sql} order by partition_key, file"):
            files.setdefault(number, []).append(f"{file} ({rows:,} rows)")
        for number in list(files)[-_DELIVERIES_SHOWN:]:
            yield f"delivery {number}: {', '.join(files[number])}"
        yield from (f"booking_amount is {value}" for _, _, value in self.model_settings(home))


SOURCE = Bookings()
