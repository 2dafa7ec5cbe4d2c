"""Stage one snapshot from its deliveries. Where two hold the same key, the later delivery wins."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any, cast

import pyarrow as pa
import pyarrow.compute as pc

from airdata_platform.errors import BadInput
from airdata_platform.lake.raw import Delivery, RawPartition, blaming
from airdata_platform.pipeline.gate import Stage
from airdata_platform.reading.geography import country_at, currency_of
from airdata_platform.reading.header import CsvFile
from airdata_platform.reading.overlap import overlapped
from airdata_platform.reading.rows import RowReader
from airdata_platform.reading.streams import Opener
from airdata_platform.sources.airbnb import tables
from airdata_platform.sources.airbnb.boundaries import read_boundaries
from airdata_platform.sources.airbnb.kinds import Kind, identify, new_columns
from airdata_platform.sources.airbnb.listings import check_ids, fill_columns, read_listings, with_price
from airdata_platform.sources.airbnb.tables import CALENDAR, EDGES, LISTINGS, NEIGHBOURHOODS, REVIEWS
from airdata_platform.tables.account import Account
from airdata_platform.tables.declaration import Column, Table

_SENT_AS = {"date_time": "date", "published_price": "price", "review_id": "id"}


@dataclass(frozen=True)
class _File:
    delivery: Delivery
    opener: Opener
    parsed: CsvFile | None
    account: Account

    @property
    def csv(self) -> CsvFile:
        return cast(CsvFile, self.parsed)


def _sent_columns(table: Table) -> dict[str, Column]:
    return {
        _SENT_AS.get(column.name, column.name): column for column in table.columns if column.name != "snapshot_date"
    }


class Snapshot:
    def __init__(self, raw: RawPartition, deliveries: Sequence[Delivery], stage: Stage) -> None:
        self._stage, self._newest = stage, deliveries[-1]
        self.city, self.date = raw.partition.partition("|")[0], date.fromisoformat(self._newest.subject)
        self._constants = {"city": self.city, "snapshot_date": self.date}
        self._files: dict[Kind, list[_File]] = defaultdict(list)
        seen = set()
        for delivery in reversed(deliveries):
            for file in delivery.files:
                if file.sha256 not in seen:
                    seen.add(file.sha256)
                    opener = partial(raw.open, file)
                    with blaming(delivery):
                        kind, parsed = identify(file.name, opener)
                    account = stage.account(delivery.subject, file.name, file.sha256)
                    if parsed and (new := new_columns(kind, parsed)):
                        account.notes.append(f"new columns, not loaded: {', '.join(new)}")
                    self._files[kind].append(_File(delivery, opener, parsed, account))

    def _each(self, kind: Kind, table: Table) -> Iterator[_File]:
        for file in self._files[kind]:
            file.account.table = table.name
            yield file

    def note(self, kind: Kind, text: str) -> None:
        for file in self._files[kind]:
            file.account.notes.append(text)

    def has(self, kind: Kind) -> bool:
        return bool(self._files[kind])

    def write(self) -> dict[str, Any]:
        """Returns the snapshot's own row, without what only the finished tables can tell."""
        kind = Kind.DETAILED if self.has(Kind.DETAILED) else Kind.SUMMARY
        if not self.has(kind):
            found = "; ".join(
                f"{file.account.file} holds {kind}" for kind, held in self._files.items() for file in held
            )
            raise BadInput(f"The snapshot of {self.date} has no listings file: {found}.", self._newest.number)
        if kind is Kind.DETAILED:
            self.note(Kind.SUMMARY, "not read: the detailed listings are there")
        listings = []
        for file in self._each(kind, LISTINGS):
            with blaming(file.delivery):
                listings.append(read_listings(file.csv, file.account, detailed=kind is Kind.DETAILED))
        self._write_neighbourhoods()
        self._stream(Kind.CALENDAR, CALENDAR)
        self._stream(Kind.REVIEWS, REVIEWS)
        self.note(Kind.REVIEW_DATES, "not loaded: summary reviews have no id, and serve only to count reviews")
        basis = self._write_listings(kind, listings)
        form = "detailed" if kind is Kind.DETAILED else "summary"
        return (
            self._constants | self._place(listings) | self._city_facts() | {"listings_form": form, "price_basis": basis}
        )

    def _stream(self, kind: Kind, table: Table) -> None:
        def write(file: _File, rows: pa.Table) -> None:
            for name in {"listing_id", "review_id"}.intersection(rows.column_names):
                check_ids(file.csv.name, _SENT_AS.get(name, name), rows[name])
            self._stage[table].add(rows, file.account, snapshot_date=self.date)

        for file in self._each(kind, table):
            with blaming(file.delivery):
                list(overlapped(partial(write, file), RowReader(file.csv, _sent_columns(table), file.account)))

    def _write_listings(self, kind: Kind, listings: Sequence[pa.Table]) -> str:
        bases = []
        for file, sent in zip(self._files[kind], listings, strict=True):
            rows, basis = with_price(fill_columns(sent, [other for other in listings if other is not sent]), self.date)
            bases.append(basis)
            if "number_of_reviews_ltm" not in rows.column_names and (recent := self._recent_reviews()) is not None:
                counts = [recent[listing] for listing in rows["listing_id"].to_pylist()]
                rows = rows.append_column("number_of_reviews_ltm", pa.array(counts))
            with blaming(file.delivery):
                self._stage[LISTINGS].add(rows, file.account, **self._constants)
        return next((basis for basis in bases if basis != "absent"), "absent")

    def _recent_reviews(self) -> Counter[int] | None:
        """Reviews per listing in the 365 days to the snapshot, for files that do not say."""
        kind = Kind.REVIEWS if self.has(Kind.REVIEWS) else Kind.REVIEW_DATES
        if not self.has(kind):
            return None
        columns = {name: column for name, column in _sent_columns(REVIEWS).items() if name in ("listing_id", "date")}
        if kind is Kind.REVIEWS:
            columns["id"] = REVIEWS["review_id"]
        listings: dict[object, int] = {}
        for file in self._files[kind][: None if kind is Kind.REVIEWS else 1]:
            with blaming(file.delivery):
                for rows in RowReader(file.csv, columns, Account("", "", "")):
                    if "date_time" not in rows.column_names:
                        return None
                    recent = rows.filter(pc.less(pc.days_between(rows["date_time"], self.date), 365))
                    listings |= {row.get("review_id", object()): row["listing_id"] for row in recent.to_pylist()}
        return Counter(listings.values())

    def _write_neighbourhoods(self) -> None:
        drawn = set()
        for file in self._each(Kind.BOUNDARIES, NEIGHBOURHOODS):
            with blaming(file.delivery):
                boundaries = read_boundaries(file.account.file, file.opener, file.account)
                records = (self._constants | boundary.record() for boundary in boundaries)
                self._stage[NEIGHBOURHOODS].add_records(records, file.account)
                edges = [
                    (rows := boundary.edges()).append_column("neighbourhood", pa.repeat(boundary.name, len(rows)))
                    for boundary in boundaries
                    if boundary.name not in drawn
                ]
                if edges:
                    self._stage[EDGES].add(pa.concat_tables(edges), snapshot_date=self.date)
                drawn |= {boundary.name for boundary in boundaries}
        columns = {"neighbourhood": NEIGHBOURHOODS["neighbourhood"], "neighbourhood_group": tables.GROUP}
        for file in self._each(Kind.NEIGHBOURHOODS, NEIGHBOURHOODS):
            with blaming(file.delivery):
                for rows in RowReader(file.csv, columns, file.account, tolerated=1):
                    rows = pa.table({name: pc.utf8_trim_whitespace(rows[name]) for name in rows.column_names})
                    self._stage[NEIGHBOURHOODS].add(rows, file.account, has_boundary=False, **self._constants)

    def _place(self, listings: Sequence[pa.Table]) -> dict[str, Any]:
        placed = [rows for rows in listings if {"latitude", "longitude"} <= set(rows.column_names)]
        points = max(placed, key=len).select(["latitude", "longitude"]).drop_null() if placed else None
        if not points:
            return {}
        # A vote, since the median of a coastal city may lie in the sea.
        sample = points.take(list(range(0, len(points), len(points) // 50 + 1))).to_pylist()
        votes = Counter(filter(None, (country_at(**point) for point in sample)))
        country = votes.most_common(1)[0][0] if votes else None
        medians = {name: pc.quantile(points[name])[0].as_py() for name in points.column_names}
        return medians | {"country_code": country, "currency": currency_of(country, self.date) if country else None}

    def _city_facts(self) -> dict[str, Any]:
        for file in self._files[Kind.CITY_FACTS]:
            try:
                with file.opener() as stream:
                    context = json.load(stream)["result"]["pageContext"]
                stay, threshold = (float(context.get(name) or 0) for name in ("averageNightsStay", "strThreshold"))
                needed = context.get("requiresLicense")
            except (ValueError, KeyError, TypeError, AttributeError):
                file.account.notes.append("not read: the site's page has changed shape; set the city's rules instead")
                continue
            return {
                "stay_nights": stay if 0 < stay <= 365 else None,
                "short_term_nights": int(threshold) if 0 < threshold < 10_000 else None,
                "requires_license": needed if isinstance(needed, bool) else None,
            }
        return {}
