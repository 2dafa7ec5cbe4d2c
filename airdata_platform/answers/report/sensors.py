"""A section of the report for each city with enough sensors."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import timedelta
from typing import Any

import altair as alt

from airdata_platform.answers.report.parts import (
    BLUE,
    CITIES_SHOWN,
    ORANGE,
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
from airdata_platform.sources.sensors.source import SOURCE
from airdata_platform.warehouse.base import Session

WHO_DAILY = {"pm2_5": 15, "pm10": 45}
_NAMES = {"pm2_5": "PM2.5", "pm10": "PM10"}
_HERE = "city = :city and coalesce(state, '') = :state and coalesce(country_code, '') = :country_code"
_GAP_DAYS = 180
_STATIONS_LABELLED = 30
_BANDS = alt.Scale(
    type="threshold", domain=[5, 10, 15, 25], range=["#ffffb2", "#fecc5c", "#fd8d3c", "#e31a1c", "#800026"]
)


def _best_stretch(days: Rows) -> Rows:
    """A few days held years apart would flatten into specks, so the chart shows the run with the most readings."""
    runs: list[list[Mapping[str, Any]]] = []
    for day in days:
        if not runs or (day["local_date"] - runs[-1][-1]["local_date"]).days > _GAP_DAYS:
            runs.append([])
        runs[-1].append(day)
    return max(reversed(runs), key=lambda run: sum(day["pm2_5_locations"] for day in run))


def _series(days: Rows, size: str) -> Chart:
    first, last = days[0]["local_date"], days[-1]["local_date"]
    held = {day["local_date"]: day for day in days}
    # Missing days stay in as nulls, which break the line.
    rows = [
        {"day": day, "pm": held.get(day, {}).get(size), "stations": held.get(day, {}).get(f"{size}_locations")}
        for day in (first + timedelta(n) for n in range((last - first).days + 1))
    ]
    tips = [
        day_tip("day", "Day"),
        alt.Tooltip("pm:Q", title="µg/m³", format=".1f"),
        alt.Tooltip("stations:Q", title="Stations"),
    ]
    dots = alt.OverlayMarkDef(size=50 if len(rows) < 60 else 10, color=BLUE)
    line = alt.Chart(data(rows)).mark_line(color=BLUE, point=dots, strokeWidth=1.5)
    line = line.encode(day_axis("day", [first, last]), alt.Y("pm:Q", title="µg/m³, daily mean"), tooltip=tips)
    limit = alt.Chart(data([{"pm": WHO_DAILY[size]}])).encode(y="pm:Q")
    label = limit.mark_text(
        text=f"WHO daily guideline, {WHO_DAILY[size]}", x=4, dy=-7, align="left", color=ORANGE, fontSize=12
    )
    return Chart(f"{_NAMES[size]} per day", alt.layer(line, limit.mark_rule(color=ORANGE, strokeDash=[5, 4]), label))


def _in_the_way(station: Mapping[str, Any], other: Mapping[str, Any], reach: float) -> bool:
    """Whether `other` lies where the station's value would be written."""
    return bool(
        -reach / 20 < other["east"] - station["east"] < reach / 4
        and abs(other["north"] - station["north"]) < reach / 14
    )


def _map(session: Session, tables: Collection[str], place: Mapping[str, Any]) -> Chart:
    rows = session.records(
        "select location_id, latitude, longitude, avg(pm2_5) as pm, count(pm2_5) as days from location_daily "
        f"inner join dim_location using (location_key) where {_HERE} and local_date between :first and :last "
        "and pm2_5 is not null group by location_id, latitude, longitude order by pm",
        place,
    )
    tips = [
        alt.Tooltip("location_id:N", title="Location"),
        alt.Tooltip("pm:Q", title="PM2.5, µg/m³", format=".1f"),
        alt.Tooltip("days:Q", title="Days"),
        alt.Tooltip("latitude:Q", title="Latitude"),
        alt.Tooltip("longitude:Q", title="Longitude"),
    ]
    latitude, longitude = (sum(row[name] for row in rows) / len(rows) for name in ("latitude", "longitude"))
    for row in rows:
        row["north"] = 111.2 * (row["latitude"] - latitude)
        row["east"] = 111.2 * (row["longitude"] - longitude) * math.cos(math.radians(latitude))
    dots = alt.Chart(data(rows), height=380).mark_circle(
        size=170 if len(rows) < 80 else 50, stroke="#444", strokeWidth=0.8, opacity=1
    )
    dots = dots.encode(alt.Color("pm:Q", title="Mean PM2.5, µg/m³", scale=_BANDS), tooltip=tips)
    title, note = "PM2.5 by station", "Each station's mean is over its own days, so they compare only roughly."
    around = session.rows(
        "select city from location_neighbourhood where location_key in "
        f"(select location_key from dim_location where {_HERE}) group by city order by count(*) desc, city limit 1",
        place,
    )
    if around and "dim_neighbourhood" in tables and (areas := shapes(session, around[0][0])):
        ground = alt.Chart(features(areas, {})).mark_geoshape(fill="#e9edf0", stroke="white")
        layers = (
            ground.encode(tooltip=alt.Tooltip("name:N", title="Neighbourhood")),
            dots.encode(longitude="longitude:Q", latitude="latitude:Q"),
        )
        return Chart(title, alt.layer(*layers).project("mercator"), f"{note} Boundaries are Inside Airbnb's.")
    reach = 1.15 * max(1, *(abs(row[name]) for row in rows for name in ("north", "east")))
    scale = alt.Scale(domain=[-reach, reach], nice=False)
    chart: Any = dots.encode(
        alt.X("east:Q", title="km, west to east", scale=scale),
        alt.Y("north:Q", title="km, south to north", scale=scale),
    )
    if len(rows) <= _STATIONS_LABELLED:
        clear = [row for row in rows if not any(_in_the_way(row, other, reach) for other in rows if other is not row)]
        values = alt.Chart(data(clear)).mark_text(dx=9, align="left", fontSize=11)
        chart = alt.layer(chart, values.encode(x="east:Q", y="north:Q", text=alt.Text("pm:Q", format=".1f")))
    return Chart(title, chart, f"{note} The centre is at {latitude:.3f}, {longitude:.3f}.")


def _city(session: Session, tables: Collection[str], place: Mapping[str, Any]) -> Section:
    held = session.records(f"select * from city_daily where {_HERE} and pm2_5 is not null order by local_date", place)
    days = _best_stretch(held)
    first, last = days[0]["local_date"], days[-1]["local_date"]
    lead = f"{', '.join(filter(None, (place['state'], place['country_code'])))}. {words(first)}"
    lead += f" to {words(last)}." if last > first else "."
    if others := len(held) - len(days):
        lead += (
            f" {others} more day{'s' * (others > 1)} held, far from these, {'are' if others > 1 else 'is'} not shown."
        )
    lead += " These low-cost outdoor sensors read high in damp air, and prove no legal breach."
    figures = [
        (f"{max(day['pm2_5_locations'] for day in days):,}", "stations at most on one day"),
        (f"{sum(day['pm2_5'] for day in days) / len(days):.1f} µg/m³", "mean PM2.5"),
        (f"{sum(day['pm2_5_over_who'] for day in days)} of {len(days)}", "days over WHO's guideline for PM2.5"),
    ]
    parts = [_map(session, tables, {**place, "first": first, "last": last}), *(_series(days, size) for size in _NAMES)]
    return Section(f"Air in {place['city']}", lead, SOURCE.credit, figures, parts)


def sections(session: Session, tables: Collection[str], asked: Sequence[str]) -> Iterator[Section]:
    places = session.records(
        "select city, coalesce(state, '') as state, coalesce(country_code, '') as country_code, "
        "max(pm2_5_locations) as stations, count(*) as days, avg(pm2_5) as pm from city_daily where pm2_5 is not null "
        "group by city, state, country_code order by stations desc, days desc, city"
    )
    named = among(asked, [place["city"] for place in places])
    largest = [place for place in places if place["stations"] >= 3][:CITIES_SHOWN] or places[:2]
    shown = [place for place in places if place["city"] in named][:CITIES_SHOWN] if asked else largest
    yield from (_city(session, tables, place) for place in shown)
    if others := [place for place in places if not asked and place not in shown][:20]:
        rows = [
            {
                "Place": f"{row['city']}, {row['country_code']}",
                "Stations": row["stations"],
                "Days": row["days"],
                "Mean PM2.5, µg/m³": row["pm"],
            }
            for row in others
        ]
        lead = "Each mean is over the place's own days, so this is no ranking. --city gives a place its own section."
        yield Section("Air elsewhere", lead, SOURCE.credit, parts=[Grid("Places with the most stations", rows)])
