"""A section of the report for each Inside Airbnb city."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import altair as alt
import shapely
from shapely.geometry import shape

from airdata_platform.answers.report.parts import (
    BLUE,
    CITIES_SHOWN,
    Chart,
    Grid,
    Rows,
    Section,
    data,
    day_axis,
    day_tip,
    features,
    shapes,
    words,
)
from airdata_platform.reading.typed import among
from airdata_platform.sources.airbnb.source import SOURCE
from airdata_platform.warehouse.base import Session

_ROOMS = {
    "entire_homes": "Entire home",
    "private_rooms": "Private room",
    "shared_rooms": "Shared room",
    "hotel_rooms": "Hotel room",
}
_BASES = {"list": "Listed price", "quote": "Quote for a stay"}
_BARS = 15


def _names(areas: Mapping[str, Any], largest_first: Sequence[str]) -> list[Any]:
    """Text on a white halo, for the largest neighbourhoods whose names do not collide."""
    outlines = {name: shape(area) for name, area in areas.items()}
    west, south, east, north = shapely.total_bounds(list(outlines.values()))
    placed: list[dict[str, Any]] = []
    for name in [name for name in largest_first if name in outlines][:_BARS]:
        at = outlines[name].representative_point()
        if all(abs(at.x - p["x"]) > (east - west) / 3 or abs(at.y - p["y"]) > (north - south) / 14 for p in placed):
            placed.append({"name": name, "x": at.x, "y": at.y})
    text = alt.Chart(data(placed[:7])).encode(longitude="x:Q", latitude="y:Q", text="name:N")
    return [text.mark_text(limit=130, stroke="white", strokeWidth=3, strokeJoin="round"), text.mark_text(limit=130)]


def _neighbourhoods(session: Session, now: Mapping[str, Any]) -> Chart | None:
    rows = session.records(
        "select neighbourhood as name, listings, entire_homes, median_price from neighbourhood_market "
        "where city = :city "
        "and snapshot_date = :snapshot_date and neighbourhood is not null order by listings desc, neighbourhood",
        now,
    )
    tips = [
        alt.Tooltip("name:N", title="Neighbourhood"),
        alt.Tooltip("listings:Q", title="Listings", format=","),
        alt.Tooltip("entire_homes:Q", title="Entire homes", format=","),
    ]
    if now["median_price"] is not None:
        tips.append(alt.Tooltip("median_price:Q", title=f"Median price ({now['currency']})", format=",.0f"))
    if areas := shapes(session, now["city"]):
        counts = {name: {"listings": 0, "entire_homes": 0} for name in areas} | {row["name"]: row for row in rows}
        colour = alt.Color("listings:Q", title="Listings", scale=alt.Scale(scheme="blues"))
        chart = alt.Chart(features(areas, counts), height=400).mark_geoshape(stroke="white", strokeWidth=0.7)
        layers = chart.encode(colour, tooltip=tips), *_names(areas, [row["name"] for row in rows])
        return Chart("Listings by neighbourhood", alt.layer(*layers).project("mercator"), "The largest are named.")
    if not rows:
        return None
    bars = alt.Chart(data(rows[:_BARS]), height=22 * len(rows[:_BARS]) + 20).mark_bar(color=BLUE)
    chart = bars.encode(alt.X("listings:Q", title="Listings"), alt.Y("name:N", title=None, sort="-x"), tooltip=tips)
    return Chart("Neighbourhoods with the most listings", chart, "There is no map, since no boundaries were loaded.")


def _supply(history: Rows) -> Chart | None:
    complete = [row for row in history if not row["looks_partial"]]
    if len(complete) < 2:
        return None
    rooms = {name: label for name, label in _ROOMS.items() if any(row[name] for row in complete)}
    rows = [
        {"day": row["snapshot_date"], "room": label, "count": row[name]}
        for row in complete
        for name, label in rooms.items()
    ]
    chart = (
        alt.Chart(data(rows))
        .mark_line(point=alt.OverlayMarkDef(size=60))
        .encode(
            day_axis("day", [row["snapshot_date"] for row in complete]),
            alt.Y("count:Q", title="Listings"),
            alt.Color("room:N", title=None, sort=list(rooms.values()), legend=alt.Legend(columns=2)),
            tooltip=[
                day_tip("day", "Snapshot"),
                alt.Tooltip("room:N", title="Type"),
                alt.Tooltip("count:Q", title="Listings", format=","),
            ],
        )
    )
    left_out = " Snapshots that look partial are left out." if len(complete) < len(history) else ""
    return Chart("Listings over time", chart, f"Each dot is a snapshot; nothing is known between them.{left_out}")


def _prices(history: Rows) -> Chart | None:
    """In the newest currency alone, and with a line for each basis."""
    priced = [row for row in history if row["median_price"] is not None and not row["looks_partial"]]
    priced = [row for row in priced if row["currency"] == priced[-1]["currency"]]
    if len(priced) < 2:
        return None
    rows = [
        {
            "day": row["snapshot_date"],
            "price": row["median_price"],
            "basis": _BASES[row["price_basis"]],
            "index": row["price_index"],
        }
        for row in priced
    ]
    last, unit = priced[-1], f"{priced[-1]['currency'] or 'Local currency'} per night"
    chart = (
        alt.Chart(data(rows))
        .mark_line(point=alt.OverlayMarkDef(size=60))
        .encode(
            day_axis("day", [row["snapshot_date"] for row in priced]),
            alt.Y("price:Q", title=unit),
            alt.Color("basis:N", title=None),
            tooltip=[
                day_tip("day", "Snapshot"),
                alt.Tooltip("price:Q", title=unit, format=",.0f"),
                alt.Tooltip("index:Q", title="Same-listing index"),
            ],
        )
    )
    note = "Not adjusted for inflation."
    if last["price_index_since"] != last["snapshot_date"]:
        note += (
            " The median moves with the mix of listings too; the same listings changed by "
            f"{last['price_index'] - 100:+.0f}%"
            f" since {words(last['price_index_since'])}."
        )
    if len({row["price_basis"] for row in priced}) > 1:
        note += " Listed prices and quotes cannot be compared."
    return Chart("Median price", chart, note)


def _reviews(session: Session, city: str) -> Chart | None:
    rows = session.records(
        "select month, sum(reviews) as reviews, sum(vanished) as vanished from review_activity where city "
        "= :city and month < "
        "(select date_trunc('month', max(snapshot_date)) from dim_snapshot where city = :city and reviews is not null) "
        "group by month order by month",
        {"city": city},
    )
    if not rows:
        return None
    tips = [
        day_tip("month", "Month", "%B %Y"),
        alt.Tooltip("reviews:Q", title="Reviews", format=","),
        alt.Tooltip("vanished:Q", title="Since vanished", format=","),
    ]
    chart = alt.Chart(data(rows)).mark_line(color=BLUE, point=alt.OverlayMarkDef(size=12, color=BLUE))
    chart = chart.encode(
        day_axis("month", [row["month"] for row in rows]), alt.Y("reviews:Q", title="Reviews"), tooltip=tips
    )
    return Chart(
        "Reviews per month", chart, "Before the first snapshot, only listings that survived to it are counted."
    )


def _hosts(session: Session, now: Mapping[str, Any]) -> Grid:
    rows = session.rows(
        "select host_id, host_name, count(*), sum(case when room_type = 'Entire home/apt' then 1 else 0 end), "
        "sum(estimated_revenue) from fact_listing_snapshot inner join dim_host using (host_id) "
        "where city = :city and snapshot_date = :snapshot_date group by host_id, host_name having count(*) > 1 "
        "order by 3 desc, 1 limit 10",
        now,
    )
    headings = ("Host", "Listings", "Entire homes", f"Estimated revenue, {now['currency'] or 'local currency'} a year")
    table = [dict(zip(headings, (name or f"Host {host}", *counts), strict=True)) for host, name, *counts in rows]
    note = "Revenue is Inside Airbnb's model, for the listings that show a price. One absurd price can inflate it."
    return Grid("Hosts with the most listings", table, note)


def _air(session: Session, city: str) -> Grid:
    rows = session.records(
        "select * from neighbourhood_air where city = :city and sensors > 0 and month = "
        "(select max(month) from neighbourhood_air where city = :city and sensors > 0) order by pm2_5 "
        "desc, neighbourhood",
        {"city": city},
    )
    table = [
        {
            "Neighbourhood": row["neighbourhood"],
            "PM2.5, µg/m³": row["pm2_5"],
            "Stations": row["sensors"],
            "Standing": "inside" if row["sensors_are_inside"] else f"{row['mean_km']:.1f} km from its centre",
            "Days covered, %": 100 * row["coverage"],
            "Listings": row["listings"],
        }
        for row in rows[:_BARS]
    ]
    note = (
        f"The highest first. Listings are of {words(rows[0]['snapshot_date'])}; air is from Sensor.Community."
        if rows
        else ""
    )
    return Grid(f"Air beside the listings, {rows[0]['month']:%B %Y}" if rows else "", table, note)


def _figures(now: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    listings = now["listings"]
    yield f"{listings:,}", "listings"
    yield f"{now['entire_homes'] / listings:.0%}", "are entire homes"
    if now["median_price"] is not None:
        basis = "quote" if now["price_basis"] == "quote" else "price"
        yield (
            f"{now['median_price']:,.0f} {now['currency'] or ''}",
            f"median {basis} per night, of {now['priced_listings']:,} priced",
        )
    yield f"{now['multi_host_listings'] / listings:.0%}", "belong to hosts with several"
    if now["entire_homes_over_90_nights"] is not None:
        yield f"{now['entire_homes_over_90_nights']:,}", "entire homes let over 90 nights a year (estimate)"
    if now["unlicensed_short_term"] is not None:
        yield f"{now['unlicensed_short_term']:,}", "short-term listings show no licence"
    elif now["license_given"]:
        yield f"{now['license_blank'] / listings:.0%}", "leave the licence field empty, which may be lawful"


def sections(session: Session, tables: Collection[str], asked: Sequence[str]) -> Iterator[Section]:
    cities = session.column("select city from dim_snapshot where is_newest order by listings desc, city")
    for city in sorted(among(asked, cities) if asked else cities[:CITIES_SHOWN]):
        history = session.records("select * from city_market where city = :city order by snapshot_date", {"city": city})
        now = history[-1]
        lead = f"Airbnb listings as of {words(now['snapshot_date'])}."
        lead += " This snapshot looks partial, so its counts may be too low." if now["looks_partial"] else ""
        lead += " It has no prices." if now["price_basis"] == "absent" else ""
        if not asked and len(cities) > CITIES_SHOWN:
            lead += f" The {CITIES_SHOWN} largest of {len(cities)} cities are shown; --city chooses others."
        parts = [
            _neighbourhoods(session, now),
            _hosts(session, now),
            _supply(history),
            _prices(history),
            _reviews(session, city),
        ]
        air = _air(session, city) if "neighbourhood_air" in tables else None
        yield Section(city.replace("-", " ").title(), lead, SOURCE.credit, list(_figures(now)), [*parts, air])
