"""Generated inputs of full size, in the sources' own formats. Each is made once and kept."""

import shutil
import zipfile
from collections.abc import Callable
from datetime import date, timedelta
from functools import wraps
from pathlib import Path

import duckdb
import numpy as np
from isal import igzip

from airdata_platform.sources.airbnb.files.kinds import DETAILED_COLUMNS
from airdata_platform.warehouse.duckdb_engine import literal

FIRST_DAY = date(2023, 1, 1)
NEW_YORK = (37_000, 360, 1_070_000)
"""Its listings, the nights of each, and its reviews."""
# Words from a vocabulary of 3,000, common ones more often, which gzip packs about as well as real reviews.
TEXT_MACROS = """
    set enable_progress_bar = false;
    create macro pick(seed, n) as (hash(seed) % n)::bigint;
    create macro word(seed) as left(md5((pow(pick(seed, 1000) / 1000, 4) * 3000)::int::text), 5);
    create macro words(seed, n) as array_to_string(list_transform(range(n), lambda w: word(seed * 1000 + w)), ' ');
    create macro listing(i) as if(i % 3 = 0, 600000000000000001 + i * 7919001, 1000 + i * 1301);
"""
LISTING_COLUMNS = {
    "id": "listing(i)",
    "listing_url": "'https://example.org/rooms/' || listing(i)",
    "name": "'Generated ' || words(i, 5)",
    "description": "words(i + 1e6::int, 80) || ', \"quoted\"'",
    "neighborhood_overview": "words(i + 2e6::int, 40)",
    "host_about": "words(i + 3e6::int, 30) || chr(10) || 'more'",
    "amenities": "to_json(string_split(words(i + 4e6::int, 70), ' '))",
    "host_id": "pick(i, 22000)",
    "host_name": "'Generated host ' || pick(i, 22000)",
    "neighbourhood_cleansed": "'Area ' || pick(i, 220)",
    "latitude": "round(40.6 + pick(i, 25000) / 1e5, 5)",
    "longitude": "round(-74 + pick(-i, 25000) / 1e5, 5)",
    "room_type": "if(i % 2, 'Entire home/apt', 'Private room')",
    "price": "format('${:,}.00', 40 + pick(i, 1200))",
    "minimum_nights": "[1, 2, 30][1 + i % 3]",
    "number_of_reviews_ltm": "pick(i, 30)",
    "review_scores_rating": "round(4 + pick(i, 100) / 100, 2)",
    "bathrooms_text": "'1.5 baths'",
    "host_response_rate": "'93%'",
    "last_scraped": "date '2023-01-01'",
    "last_review": "date '2022-01-01' + pick(i, 360)::int",
    "license": "if(i % 4 = 0, 'GEN-' || i, null)",
}


def kept(make: Callable[..., None]) -> Callable[..., Path]:
    @wraps(make)
    def once(root: Path, *arguments: int) -> Path:
        folder = root / "-".join([make.__name__, *map(str, arguments)])
        if not folder.exists():
            shutil.rmtree(draft := root / "draft", ignore_errors=True)
            draft.mkdir(parents=True)
            make(draft, *arguments)
            draft.rename(folder)
        return folder

    return once


def copy_to(engine: duckdb.DuckDBPyConnection, sql: str, path: Path) -> None:
    engine.execute(f"copy ({sql}) to {literal(path)}")


@kept
def snapshot(folder: Path, listings: int, nights: int, reviews: int) -> None:
    """Its calendar has nightly prices, and runs of 6.5 equal nights, as real ones with such prices have."""
    others = sorted(name for name in DETAILED_COLUMNS - LISTING_COLUMNS.keys() if not name.startswith("price_quote"))
    columns = LISTING_COLUMNS | dict.fromkeys(others[:53], "null")
    with duckdb.connect() as engine:
        engine.execute(TEXT_MACROS)
        select = ", ".join(f"{sql} as {name}" for name, sql in columns.items())
        copy_to(engine, f"select {select} from range({listings}) as t(i)", folder / "listings.csv.gz")
        copy_to(
            engine,
            f"""select listing(i) as listing_id, date '2023-01-01' + n::int as date,
                if(pick(i * 5000 + n // 9, 2), 't', 'f') as available,
                format('${{:,}}.00', 40 + pick(i, 1200) + if(n % 7 > 4 and i % 11 < 4, 25, 0)) as price,
                null as adjusted_price, [1, 2, 30][1 + i % 3] as minimum_nights, 1125 as maximum_nights
            from (select r // {nights} as i, r % {nights} as n from range({listings * nights}) as t(r))""",
            folder / "calendar.csv.gz",
        )
        copy_to(
            engine,
            f"""select listing(r * {listings} // {reviews}) as listing_id, 1 + r * 104729 as id,
                date '2015-01-01' + pick(r, 2900)::int as date, pick(r, 500000000) as reviewer_id,
                'Guest ' || pick(r, 5000) as reviewer_name, words(r, 5 + pick(r, 75)) || ', thanks' as comments
            from range({reviews}) as t(r)""",
            folder / "reviews.csv.gz",
        )


def months(root: Path, source: Path, count: int) -> Path:
    """The same files under `count` dates, a month apart."""
    folder = root / f"{source.name}-months-{count}"
    for number in range(count):
        dated = folder / str(date(2017 + number // 12, 1 + number % 12, 5))
        if not dated.exists():
            shutil.copytree(source, dated, copy_function=lambda old, new: Path(new).hardlink_to(old))
    return folder


@kept
def sensor_days(folder: Path, sensors: int, days: int) -> None:
    chance = np.random.default_rng(1)
    for day in range(days):
        (folder / str(FIRST_DAY + timedelta(day))).mkdir()
    for sensor in range(sensors):
        station = np.random.default_rng(sensor // 2)
        place = f"{sensor // 2};{station.uniform(44, 54):.3f};{station.uniform(0, 25):.3f}"
        seconds = np.cumsum(chance.integers(145, 180, 600))
        times = (np.datetime64(FIRST_DAY, "s") + seconds[seconds < 86_400]).astype(str).tolist()
        first, second = (np.abs(chance.normal(mean, mean / 5, len(times))).tolist() for mean in (14, 60))
        pairs = zip(times, first, second, strict=True)
        if sensor % 2:
            kind, header = "bme280", "pressure;altitude;pressure_sealevel;temperature;humidity"
            rows = [f"{at};{99_000 + 9 * b:.2f};;;{a:.2f};{b:.2f}" for at, a, b in pairs]
        else:
            kind, header = "sds011", "P1;durP1;ratioP1;P2;durP2;ratioP2"
            rows = [f"{at};{a:.2f};;;{b / 9:.2f};;" for at, a, b in pairs]
        text = f"\n{sensor};{kind.upper()};{place};".join(
            [f"sensor_id;sensor_type;location;lat;lon;timestamp;{header}", *rows]
        )
        for day in (str(FIRST_DAY + timedelta(n)) for n in range(days)):
            data = igzip.compress(f"{text}\n".replace(str(FIRST_DAY), day).encode())
            (folder / day / f"{day}_{kind}_sensor_{sensor}.csv.gz").write_bytes(data)


@kept
def sensor_month(folder: Path, sensors: int, days: int) -> None:
    """A monthly zip as the archive makes them: one member, with the rows of all sensors sorted by time."""
    rows_a_day = sensors * 576
    one_day = folder / "day.csv"
    with duckdb.connect() as engine:
        engine.execute(TEXT_MACROS)
        engine.execute(
            f"""copy (
                select s as sensor_id, 'SDS011' as sensor_type, s as location,
                    format('{{:.3f}}', 44 + pick(s, 10000) / 1000) as lat,
                    format('{{:.3f}}', pick(-s, 25000) / 1000) as lon,
                    strftime(timestamp '{FIRST_DAY}' + to_seconds(r * 86400 // {rows_a_day}), '%Y-%m-%dT%H:%M:%S')
                        as timestamp,
                    format('{{:.2f}}', 8 + pick(r, 1200) / 100) as P1, null as durP1, null as ratioP1,
                    format('{{:.2f}}', 3 + pick(-r, 500) / 100) as P2, null as durP2, null as ratioP2
                from (select r, r * 7919 % {sensors} as s from range({rows_a_day}) as t(r))
            ) to {literal(one_day)} (delimiter ';')"""
        )
    header, _, rows = one_day.read_bytes().partition(b"\n")
    one_day.unlink()
    name = f"{FIRST_DAY:%Y-%m}_sds011"
    with (
        zipfile.ZipFile(folder / f"{name}.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(f"{name}.csv", "w", force_zip64=True) as member,
    ):
        member.write(header + b"\n")
        for day in (str(FIRST_DAY + timedelta(n)) for n in range(days)):
            member.write(rows.replace(str(FIRST_DAY).encode(), day.encode()))


@kept
def bookings(folder: Path, first: int, count: int) -> None:
    """The delivery that starts at 0 has the hosts and listings too."""
    stamp = "timestamp '2024-01-01' as created_at"
    with duckdb.connect() as engine:
        engine.execute(TEXT_MACROS)
        copy_to(
            engine,
            f"""select md5(i::text)::uuid as booking_id, pick(i, 500) as listing_id,
                date '2024-01-01' + pick(-i, 700)::int as booking_date, 1 + i % 13 as nights_booked,
                50 + pick(i + 1, 300) as booking_amount, 40 as cleaning_fee, 12.5 as service_fee,
                if(i % 9, 'confirmed', 'cancelled') as booking_status, {stamp}
            from range({first}, {first + count}) as t(i)""",
            folder / "bookings.csv",
        )
        if first == 0:
            host = "i as host_id, 'Generated host' as host_name, date '2020-01-01' as host_since, true as is_superhost"
            copy_to(
                engine, f"select {host}, 90 as response_rate, {stamp} from range(200) as t(i)", folder / "hosts.csv"
            )
            copy_to(
                engine,
                f"""select i as listing_id, i % 200 as host_id, 'House' as property_type, 'Entire home' as room_type,
                    'Sample' as city, 'Malta' as country, 2 as accommodates, 1 as bedrooms, 1 as bathrooms,
                    50 + i as price_per_night, {stamp} from range(500) as t(i)""",
                folder / "listings.csv",
            )
