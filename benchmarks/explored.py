"""A generated city of London's size for the report, and the timing of the report's page in Chromium."""

import json
import shutil
import statistics
from datetime import date
from pathlib import Path
from typing import NamedTuple

import duckdb

from airdata_platform.warehouse.duckdb_engine import literal
from airdata_platform_tests.browser import browser_page
from benchmarks import layers
from benchmarks.inputs import kept

_BOROUGHS = 33
_REPEATS = 5
# Each quarter a twentieth of the listings are replaced, and prices move. A few hosts have hundreds of listings.
_LISTINGS = """
    select
        1000 + i as id,
        (pow(hash(i) % 10000 / 10000, 3) * 55000)::int as host_id,
        'Generated host ' || host_id as host_name,
        format('{{:06}}', hash(i, 1) % {boroughs}) as neighbourhood,
        round(40.6 + hash(i, 2) % 25000 / 1e5, 5) as latitude,
        round(-74 + hash(i, 3) % 25000 / 1e5, 5) as longitude,
        case when i % 100 < 62 then 'Entire home/apt' when i % 100 < 97 then 'Private room'
            when i % 100 < 99 then 'Shared room' else 'Hotel room' end as room_type,
        40 + hash(i, 4) % 300 + hash(i, {quarter}) % 30 as price,
        [1, 2, 3, 30][1 + i % 4] as minimum_nights,
        hash(i, {quarter}, 5) % 30 as number_of_reviews_ltm,
        if(hash(i, 6) % 4 = 0, 'GEN-' || i, null) as license
    from range({quarter} * {listings} // 20, {quarter} * {listings} // 20 + {listings}) as t(i)
"""
# Resolves with the milliseconds from a change of the address until the page has been drawn and painted.
_TIME_A_CHOICE = """address => new Promise(resolve => {
    const started = performance.now();
    const painted = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
    new MutationObserver(painted).observe(document.body, {attributeFilter: ["data-drawn"]});
    location.hash = address;
})"""
_CHOICES = (
    "area=000007",
    "area=000007&room=Private+room",
    "area=000007&measure=median_price&compare=area:000003",
    "layer=wards",
    "layer=wards&area=000123",
    "layer=wards&area=000123&room=Private+room",
    "view=air",
    "view=air&size=pm10",
)


class PageTimes(NamedTuple):
    shown_seconds: float
    slowest_choice_seconds: float


@kept
def quarters(folder: Path, listings: int, count: int) -> None:
    """Summary listings of `count` quarterly snapshots from 2015. The first has the boroughs' boundaries."""
    with duckdb.connect() as engine:
        for quarter in range(count):
            dated = folder / str(date(2015 + quarter // 4, 3 + 3 * (quarter % 4), 15))
            dated.mkdir()
            rows = _LISTINGS.format(boroughs=_BOROUGHS, quarter=quarter, listings=listings)
            engine.execute(f"copy ({rows}) to {literal(dated / 'listings.csv')}")
    boroughs = json.loads((layers.layer(folder / "drawn", _BOROUGHS, 1500) / "areas.geojson").read_text())
    shutil.rmtree(folder / "drawn")
    for feature in boroughs["features"]:
        feature["properties"] = {"neighbourhood": feature["properties"]["code"]}
    (min(folder.iterdir()) / "neighbourhoods.geojson").write_text(json.dumps(boroughs))


def page_times(report: Path) -> PageTimes:
    """Medians over fresh loads of the page, so that each choice includes unpacking its data."""
    shown: list[float] = []
    choices: list[list[float]] = []
    with browser_page(1280, 900) as page:
        for _ in range(_REPEATS):
            page.goto("about:blank")
            page.goto(report.as_uri())
            page.wait_for_selector("body[data-drawn]")
            shown.append(page.evaluate("performance.now()"))
            times = [page.evaluate(_TIME_A_CHOICE, address) for address in _CHOICES]
            station = page.evaluate("JSON.parse(document.getElementById('report').text).air.places[0].stations[0].id")
            choices.append([*times, page.evaluate(_TIME_A_CHOICE, f"view=air&station={station}")])
    slowest = max(map(statistics.median, zip(*choices, strict=True)))
    return PageTimes(statistics.median(shown) / 1000, slowest / 1000)
