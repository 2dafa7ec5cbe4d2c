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
_NAMES_ON_MAP = 7

_NEIGHBOURHOODS = """
    select neighbourhood as name, listings, entire_homes, median_price
    from neighbourhood_market
    where city = :city and snapshot_date = :snapshot_date and neighbourhood is not null
    order by listings desc, neighbourhood
"""
_REVIEWS = """
    select month, sum(reviews) as reviews, sum(vanished) as vanished
    from review_activity
    where city = :city and is_complete
    group by month
    order by month
"""
_HOSTS = """
    select
        host_id,
        host_name,
        count(*) as listings,
        sum(case when room_type = 'Entire home/apt' then 1 else 0 end) as entire_homes,
        sum(case when not price_is_outlier then estimated_revenue end) as revenue
    from fact_listing_snapshot
    inner join dim_host using (host_id)
    where city = :city and snapshot_date = :snapshot_date
    group by host_id, host_name
    having count(*) > 1
    order by count(*) desc, host_id
    limit 10
"""
_LATEST_AIR = """
    select * from neighbourhood_air
    where city = :city and sensors > 0
        and month = (select max(month) from neighbourhood_air where city = :city and sensors > 0)
    order by pm2_5 desc, neighbourhood
"""


def _name_layers(areas: Mapping[str, Any], largest_first: Sequence[str]) -> list[Any]:
    """Map layers with text on a white halo, for the largest neighbourhoods whose names do not collide."""
    outlines = {name: shape(area) for name, area in areas.items()}
    west, south, east, north = shapely.total_bounds(list(outlines.values()))
    label_width, label_height = (east - west) / 3, (north - south) / 14
    labels: list[dict[str, Any]] = []
    for name in [name for name in largest_first if name in outlines][:_BARS]:
        point = outlines[name].representative_point()
        if all(abs(point.x - label["x"]) > label_width or abs(point.y - label["y"]) > label_height for label in labels):
            labels.append({"name": name, "x": point.x, "y": point.y})
    text = alt.Chart(data(labels[:_NAMES_ON_MAP])).encode(longitude="x:Q", latitude="y:Q", text="name:N")
    return [text.mark_text(limit=130, stroke="white", strokeWidth=3, strokeJoin="round"), text.mark_text(limit=130)]


def _neighbourhoods(session: Session, now: Mapping[str, Any]) -> Chart | None:
    """A map of the listings by neighbourhood, or bars if the city has no boundaries."""
    rows = session.records(_NEIGHBOURHOODS, now)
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
        layers = chart.encode(colour, tooltip=tips), *_name_layers(areas, [row["name"] for row in rows])
        return Chart("Listings by neighbourhood", alt.layer(*layers).project("mercator"), "The largest are named.")
    if not rows:
        return None
    bars = alt.Chart(data(rows[:_BARS]), height=22 * len(rows[:_BARS]) + 20).mark_bar(color=BLUE)
    chart = bars.encode(alt.X("listings:Q", title="Listings"), alt.Y("name:N", title=None, sort="-x"), tooltip=tips)
    return Chart("Neighbourhoods with the most listings", chart, "There is no map, since no boundaries were loaded.")


def _supply(history: Rows) -> Chart | None:
    """Listings by room type in each complete snapshot."""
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
    """The median price in each complete snapshot, in the newest currency alone and with a line for each basis."""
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
    """Reviews per month, for the months that are complete."""
    rows = session.records(_REVIEWS, {"city": city})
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
    """The ten hosts with the most listings."""
    table = [
        {
            "Host": row["host_name"] or f"Host {row['host_id']}",
            "Listings": row["listings"],
            "Entire homes": row["entire_homes"],
            f"Estimated revenue, {now['currency'] or 'local currency'} a year": row["revenue"],
        }
        for row in session.records(_HOSTS, now)
    ]
    note = "Revenue is Inside Airbnb's model, for the listings that show a price. Absurd prices are left out."
    return Grid("Hosts with the most listings", table, note)


def _air(session: Session, city: str) -> Grid | None:
    """The neighbourhoods' air in the latest month that has sensors."""
    rows = session.records(_LATEST_AIR, {"city": city})
    if not rows:
        return None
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
    note = f"The highest first. Listings are of {words(rows[0]['snapshot_date'])}; air is from Sensor.Community."
    return Grid(f"Air beside the listings, {rows[0]['month']:%B %Y}", table, note)


def _figures(now: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The section's headline numbers, each with its caption."""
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
    if now["short_let_homes_over_90_nights"] is not None:
        yield (
            f"{now['short_let_homes_over_90_nights']:,}",
            f"entire homes with a minimum stay under {now['short_let_under_nights']} nights are let over 90 nights "
            f"a year (estimate; {now['entire_homes_over_90_nights']:,} with any minimum)",
        )
    if now["unlicensed_short_term"] is not None:
        yield f"{now['unlicensed_short_term']:,}", "short-term listings show no licence"
    elif now["license_given"]:
        yield f"{now['license_blank'] / listings:.0%}", "leave the licence field empty, which may be lawful"


def _lead(now: Mapping[str, Any], newest: Mapping[str, Any]) -> str:
    """The sentences that say which snapshot a section describes."""
    lead = f"Airbnb listings as of {words(now['snapshot_date'])}."
    if now["looks_partial"]:
        lead += " This snapshot looks partial, so its counts may be too low."
    if now["price_basis"] == "absent":
        lead += " It has no prices."
    if now is not newest:
        lead += f" The snapshot of {words(newest['snapshot_date'])} is newer, but looks partial."
    return lead


def sections(session: Session, tables: Collection[str], asked: Sequence[str]) -> Iterator[Section]:
    """A section for each city asked for, or else for the largest. It describes the latest complete snapshot."""
    cities = session.column("select city from dim_snapshot where is_newest order by listings desc, city")
    for city in sorted(among(asked, cities) if asked else cities[:CITIES_SHOWN]):
        history = session.records("select * from city_market where city = :city order by snapshot_date", {"city": city})
        complete = [row for row in history if not row["looks_partial"]]
        now = (complete or history)[-1]
        lead = _lead(now, newest=history[-1])
        if not asked and len(cities) > CITIES_SHOWN:
            lead += f" The {CITIES_SHOWN} largest of {len(cities)} cities are shown; --city chooses others."
        parts = [
            _neighbourhoods(session, now),
            _hosts(session, now),
            _supply(history),
            _prices(history),
            _reviews(session, city),
            _air(session, city) if "neighbourhood_air" in tables else None,
        ]
        yield Section(city.replace("-", " ").title(), lead, SOURCE.credit, list(_figures(now)), parts)
