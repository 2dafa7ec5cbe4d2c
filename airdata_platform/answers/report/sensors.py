"""A section of the report for each city with enough sensors.

A `place` is a city's name, state and country code, since two cities may share a name. A `period` is a place with the
`first` and `last` of the days that its section shows.
"""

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

Row = Mapping[str, Any]

WHO_DAILY = {"pm2_5": 15, "pm10": 45}
_SIZE_NAMES = {"pm2_5": "PM2.5", "pm10": "PM10"}
_REASONS = {
    "stuck": "It repeats one value",
    "dead": "It reads next to nothing",
    "too_low": "Far below the others",
    "too_high": "Far above the others",
    "local_peak": "A short peak of its own",
    "disputed": "It and the only other disagree",
}
_IN_PLACE = "city = :city and coalesce(state, '') = :state and coalesce(country_code, '') = :country_code"
_IN_PERIOD = f"{_IN_PLACE} and local_date between :first and :last"
_LONGEST_GAP_DAYS = 180
_STATIONS_FOR_A_SECTION = 3
_STATIONS_LABELLED = 30
_ROWS_SHOWN = 20
_KM_PER_DEGREE = 111.2
_COLOURS = alt.Scale(
    type="threshold", domain=[5, 10, 15, 25], range=["#ffffb2", "#fecc5c", "#fd8d3c", "#e31a1c", "#800026"]
)
_MAP_TITLE = "PM2.5 by station"
_MAP_NOTE = "Each station's mean is over its own days, so they compare only roughly."


def _best_stretch(days: Rows) -> Rows:
    """The run of days with the most readings. Days held years apart would flatten a chart into specks."""
    runs: list[list[Row]] = []
    for day in days:
        if not runs or (day["local_date"] - runs[-1][-1]["local_date"]).days > _LONGEST_GAP_DAYS:
            runs.append([])
        runs[-1].append(day)
    return max(reversed(runs), key=lambda run: sum(day["pm2_5_locations"] for day in run))


def _daily_chart(days: Rows, size: str) -> Chart:
    first, last = days[0]["local_date"], days[-1]["local_date"]
    by_date = {day["local_date"]: day for day in days}
    rows = []
    for offset in range((last - first).days + 1):
        # A missing day stays in as a null, which breaks the line.
        local_date = first + timedelta(offset)
        day = by_date.get(local_date, {})
        rows.append({"day": local_date, "pm": day.get(size), "stations": day.get(f"{size}_locations")})
    tips = [
        day_tip("day", "Day"),
        alt.Tooltip("pm:Q", title="µg/m³", format=".1f"),
        alt.Tooltip("stations:Q", title="Stations"),
    ]
    dots = alt.OverlayMarkDef(size=50 if len(rows) < 60 else 10, color=BLUE)
    line = alt.Chart(data(rows)).mark_line(color=BLUE, point=dots, strokeWidth=1.5)
    line = line.encode(day_axis("day", [first, last]), alt.Y("pm:Q", title="µg/m³, daily mean"), tooltip=tips)
    guideline = alt.Chart(data([{"pm": WHO_DAILY[size]}])).encode(y="pm:Q")
    rule = guideline.mark_rule(color=ORANGE, strokeDash=[5, 4])
    label = guideline.mark_text(
        text=f"WHO daily guideline, {WHO_DAILY[size]}", x=4, dy=-7, align="left", color=ORANGE, fontSize=12
    )
    return Chart(f"{_SIZE_NAMES[size]} per day", alt.layer(line, rule, label))


def _dots(stations: Rows) -> Any:
    """A coloured dot for each station, not yet placed."""
    tips = [
        alt.Tooltip("location_id:N", title="Location"),
        alt.Tooltip("pm:Q", title="PM2.5, µg/m³", format=".1f"),
        alt.Tooltip("days:Q", title="Days"),
        alt.Tooltip("latitude:Q", title="Latitude"),
        alt.Tooltip("longitude:Q", title="Longitude"),
    ]
    dots = alt.Chart(data(stations), height=380).mark_circle(
        size=170 if len(stations) < 80 else 50, stroke="#444", strokeWidth=0.8, opacity=1
    )
    return dots.encode(alt.Color("pm:Q", title="Mean PM2.5, µg/m³", scale=_COLOURS), tooltip=tips)


def _map_on_boundaries(stations: Rows, boundaries: Mapping[str, Any]) -> Chart:
    ground = alt.Chart(features(boundaries, {})).mark_geoshape(fill="#e9edf0", stroke="white")
    ground = ground.encode(tooltip=alt.Tooltip("name:N", title="Neighbourhood"))
    dots = _dots(stations).encode(longitude="longitude:Q", latitude="latitude:Q")
    chart = alt.layer(ground, dots).project("mercator")
    return Chart(_MAP_TITLE, chart, f"{_MAP_NOTE} Boundaries are Inside Airbnb's.")


def _has_room_for_label(station: Row, stations: Rows, reach_km: float) -> bool:
    """Whether no other station lies where this one's value would be written."""
    return not any(
        -reach_km / 20 < other["east"] - station["east"] < reach_km / 4
        and abs(other["north"] - station["north"]) < reach_km / 14
        for other in stations
        if other is not station
    )


def _map_on_axes(stations: Rows) -> Chart:
    """The stations by their distance from their centre, for a city without boundaries."""
    latitude = sum(station["latitude"] for station in stations) / len(stations)
    longitude = sum(station["longitude"] for station in stations) / len(stations)
    placed = []
    for station in stations:
        north = _KM_PER_DEGREE * (station["latitude"] - latitude)
        east = _KM_PER_DEGREE * (station["longitude"] - longitude) * math.cos(math.radians(latitude))
        placed.append({**station, "north": north, "east": east})
    reach_km = 1.15 * max(1, *(abs(station[axis]) for station in placed for axis in ("north", "east")))
    scale = alt.Scale(domain=[-reach_km, reach_km], nice=False)
    chart = _dots(placed).encode(
        alt.X("east:Q", title="km, west to east", scale=scale),
        alt.Y("north:Q", title="km, south to north", scale=scale),
    )
    if len(placed) <= _STATIONS_LABELLED:
        labelled = [station for station in placed if _has_room_for_label(station, placed, reach_km)]
        labels = alt.Chart(data(labelled)).mark_text(dx=9, align="left", fontSize=11)
        chart = alt.layer(chart, labels.encode(x="east:Q", y="north:Q", text=alt.Text("pm:Q", format=".1f")))
    return Chart(_MAP_TITLE, chart, f"{_MAP_NOTE} The centre is at {latitude:.3f}, {longitude:.3f}.")


def _map(session: Session, tables: Collection[str], period: Row) -> Chart:
    stations = session.records(
        "select location_id, latitude, longitude, avg(pm2_5) as pm, count(pm2_5) as days from location_daily "
        f"inner join dim_location using (location_key) where {_IN_PERIOD} and pm2_5 is not null "
        "group by location_id, latitude, longitude order by pm",
        period,
    )
    airbnb_cities = session.column(
        "select city from location_neighbourhood where location_key in "
        f"(select location_key from dim_location where {_IN_PLACE}) group by city order by count(*) desc, city",
        period,
    )
    boundaries = shapes(session, airbnb_cities[0]) if airbnb_cities and "dim_neighbourhood" in tables else {}
    return _map_on_boundaries(stations, boundaries) if boundaries else _map_on_axes(stations)


def _left_out(session: Session, period: Row) -> Grid:
    """The sensors that the city's figures leave out, those with the most days first."""
    flags = session.rows(
        "select sensor_id, flag, count(distinct local_date) as days from sensor_flag "
        f"inner join dim_location using (location_key) where {_IN_PERIOD} "
        "group by sensor_id, flag order by days desc, sensor_id, flag",
        period,
    )
    rows = [{"Sensor": str(sensor), "Why": _REASONS[flag], "Days": days} for sensor, flag, days in flags[:_ROWS_SHOWN]]
    note = "The city's figures go without them on those days."
    if len(flags) > len(rows):
        note += f" These are the first of {len(flags):,}; `airdata query sensors-left-out` has all."
    return Grid("Sensors left out", rows, note)


def _lead(period: Row, days_not_shown: int) -> str:
    region = ", ".join(filter(None, (period["state"], period["country_code"])))
    first, last = period["first"], period["last"]
    sentences = [f"{region}.", f"{words(first)} to {words(last)}." if last > first else f"{words(first)}."]
    if days_not_shown == 1:
        sentences.append("1 more day held, far from these, is not shown.")
    elif days_not_shown:
        sentences.append(f"{days_not_shown} more days held, far from these, are not shown.")
    sentences.append("These low-cost outdoor sensors can be far from official monitors, and prove no legal breach.")
    return " ".join(sentences)


def _city_section(session: Session, tables: Collection[str], place: Row) -> Section:
    all_days = session.records(
        f"select * from city_daily where {_IN_PLACE} and pm2_5 is not null order by local_date", place
    )
    days = _best_stretch(all_days)
    period = {**place, "first": days[0]["local_date"], "last": days[-1]["local_date"]}
    figures = [
        (f"{max(day['pm2_5_locations'] for day in days):,}", "stations at most on one day"),
        (f"{sum(day['pm2_5'] for day in days) / len(days):.1f} µg/m³", "mean PM2.5"),
        (f"{sum(day['pm2_5_over_who'] for day in days)} of {len(days)}", "days over WHO's guideline for PM2.5"),
    ]
    charts = [_map(session, tables, period), *(_daily_chart(days, size) for size in _SIZE_NAMES)]
    lead = _lead(period, len(all_days) - len(days))
    return Section(f"Air in {place['city']}", lead, SOURCE.credit, figures, [*charts, _left_out(session, period)])


def _elsewhere_section(places: Rows) -> Section:
    rows = [
        {
            "Place": f"{place['city']}, {place['country_code']}",
            "Stations": place["stations"],
            "Days": place["days"],
            "Mean PM2.5, µg/m³": place["pm"],
        }
        for place in places[:_ROWS_SHOWN]
    ]
    lead = "Each mean is over the place's own days, so this is no ranking. --city gives a place its own section."
    return Section("Air elsewhere", lead, SOURCE.credit, parts=[Grid("Places with the most stations", rows)])


def sections(session: Session, tables: Collection[str], asked: Sequence[str]) -> Iterator[Section]:
    """A section for each city in `asked` or, with none, for those with the most stations and one for the rest."""
    places = session.records(
        "select city, coalesce(state, '') as state, coalesce(country_code, '') as country_code, "
        "max(pm2_5_locations) as stations, count(*) as days, avg(pm2_5) as pm from city_daily where pm2_5 is not null "
        "group by city, state, country_code order by stations desc, days desc, city"
    )
    if asked:
        names = among(asked, [place["city"] for place in places])
        chosen = [place for place in places if place["city"] in names]
    else:
        chosen = [place for place in places if place["stations"] >= _STATIONS_FOR_A_SECTION] or places[:2]
    shown = chosen[:CITIES_SHOWN]
    for place in shown:
        yield _city_section(session, tables, place)
    others = [place for place in places if place not in shown]
    if others and not asked:
        yield _elsewhere_section(others)
