"""The report's data on each Inside Airbnb city: its figures by snapshot, area and segment."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa

from airdata_platform.answers.disclosure import FEWEST_LISTINGS
from airdata_platform.answers.disclosure.arrays import Layer
from airdata_platform.answers.disclosure.layers import showable
from airdata_platform.answers.report import airbnb_sql
from airdata_platform.answers.report.about_words import city_name
from airdata_platform.answers.report.hosts import pack_hosts
from airdata_platform.answers.report.listings import FromListings, read_listings
from airdata_platform.answers.report.maps import Frame, points_of, read_outlines
from airdata_platform.answers.report.markets import Figures, Level, given, pack_figures, read_figures, read_segments
from airdata_platform.answers.report.packing import Rows, listed, pack, pack_columns, plain
from airdata_platform.answers.report.reader import Reader
from airdata_platform.answers.report.withholding import withhold
from airdata_platform.reading.typed import among

CITIES_SHOWN = 8


def _reviews(level: Level, fewest: int) -> dict[str, Any] | None:
    """The reviews of the city and of each neighbourhood, for every month from the first to the last."""
    if not (rows := level.records(airbnb_sql.REVIEWS)):
        return None
    areas, row_areas = np.unique([row["area"] for row in rows], return_inverse=True)
    row_months = np.array([row["month"] for row in rows], "datetime64[M]")
    months = np.arange(row_months.min(), row_months.max() + 1)
    reviews, listings = np.zeros((2, len(areas), len(months)))
    cells = (row_areas, np.searchsorted(months, row_months))
    reviews[cells] = [row["reviews"] for row in rows]
    listings[cells] = [row["comparable_listings"] for row in rows]

    in_city = reviews.sum(axis=0)
    if fewest > 1:
        cell_months = np.tile(np.arange(len(months)), len(areas))
        layers = [Layer(cell_months, len(months)), Layer(np.arange(listings.size), listings.size)]
        of_city, of_areas = showable(listings.ravel(), 0 * cell_months, layers, np.array([[True]]), fewest)
        # Zeros would tell in which of the other months an area's only listing had guests.
        in_city[~of_city.ravel() | (listings.sum(axis=0) == 0)] = np.nan
        reviews[~of_areas.reshape(listings.shape) | (listings == 0)] = np.nan
    return {
        "months": [f"{month}-01" for month in months],
        "city": listed(in_city),
        "areas": pack_columns({"area": areas.tolist(), "reviews": listed(reviews)}),
    }


def _reasons(level: Level) -> dict[str, Sequence[Any]]:
    """Why each of a layer's areas has no rates, by snapshot."""
    if not level.layer:
        return {}
    rows = level.records(airbnb_sql.columns_of(level.division.markets, ("area", "snapshot_date", "why_null")))
    reasons = {(row["area"], row["snapshot_date"]): row["why_null"] for row in rows}
    return {"why_null": [[reasons.get((area, day)) for day in level.days] for area in level.areas]}


def _named_areas(areas: Rows) -> list[dict[str, Any]]:
    """Each area's id, and a name that no other has."""
    uses = Counter(area["name"] for area in areas)
    return [
        {"id": area["area"], "name": area["name"] if uses[area["name"]] == 1 else f"{area['name']} ({area['area']})"}
        for area in areas
    ]


def _map(level: Level, areas: Rows, dots_of: date | None) -> dict[str, Any]:
    """A layer's outlines, and the listings of the snapshot `dots_of` if one is given."""
    outlines = read_outlines(areas)
    dots = level.records(airbnb_sql.dots(level.division), snapshot_date=dots_of) if dots_of else []
    if not outlines and not dots:
        return {}
    frame = Frame(outlines.values() or points_of(dots))
    for dot in dots:
        dot |= frame.position(dot)
        del dot["latitude"], dot["longitude"]
    return {"map": frame.ground(outlines), "dots": pack(dots) if dots else None}


def _layer(
    reader: Reader,
    level: Level,
    areas: Rows,
    segments: pa.Table,
    city: Figures,
    listings: FromListings,
    dots_of: date | None,
) -> dict[str, Any]:
    """A layer's areas, figures and map. `city` has the whole city's figures, with none withheld."""
    figures = read_figures(level, segments, listings.long_quotes, city)
    if listings.hidden:
        withhold(figures, city, listings.hidden)
    named = _named_areas(areas)
    if (figures["listings"][-1, 0] > 0).any():
        named.append({"id": "", "name": "Outside every area" if level.layer else "No neighbourhood given"})
    has_air = reader.has("area_air" if level.layer else "neighbourhood_air")
    air = level.records(airbnb_sql.air(level.division)) if has_air else []
    return {
        "id": level.layer,
        "areas": named,
        "markets": pack_figures(figures, city, level.areas, _reasons(level)),
        "hosts": pack_hosts(listings.hosts),
        "air": pack(air) if air else None,
    } | _map(level, areas, dots_of)


def _layers(reader: Reader, whole: Level) -> tuple[list[Level], list[Rows]]:
    """The city's neighbourhoods and the user's layers, and the areas of each in the order of their names."""
    levels = [replace(whole, division=airbnb_sql.NEIGHBOURHOODS)]
    if reader.has("area_market"):
        layers = whole.records("select distinct layer from area_market where city = :city order by layer")
        levels += [replace(whole, division=airbnb_sql.LAYER, layer=row["layer"]) for row in layers]
    areas: list[Rows] = [
        sorted(level.records(level.division.areas), key=itemgetter("name", "area")) for level in levels
    ]
    ids = ([*(area["area"] for area in rows), ""] for rows in areas)
    return [replace(level, areas=its) for level, its in zip(levels, ids, strict=True)], areas


def _city(reader: Reader, name: str, with_listings: bool) -> dict[str, Any]:
    snapshots = reader.session.records(airbnb_sql.SNAPSHOTS, {"city": name})
    complete = [snapshot for snapshot in snapshots if not snapshot["looks_partial"]]
    current = (complete or snapshots)[-1]["snapshot_date"]
    whole = Level(reader.session, name, [snapshot["snapshot_date"] for snapshot in snapshots], airbnb_sql.CITY)
    layers, areas = _layers(reader, whole)

    fewest = 1 if with_listings else FEWEST_LISTINGS
    # The segments take the most memory, so they are read before anything else is held.
    city_segments, *layer_segments = read_segments([whole, *layers])
    in_city, *in_layers = read_listings([whole, *layers], is_shared=not with_listings)
    city = read_figures(whole, city_segments, in_city.long_quotes)
    shown = {figure: values.copy() for figure, values in city.items()}
    if in_city.hidden:
        withhold(shown, city, in_city.hidden)
    return {
        "id": name,
        "name": city_name(name),
        "snapshots": [plain(snapshot) | {"gives": given(city, number)} for number, snapshot in enumerate(snapshots)],
        "current": current.isoformat(),
        "fewest_listings": fewest,
        "markets": pack_figures(shown, city, whole.areas, {}),
        "hosts": pack_hosts(in_city.hosts),
        "reviews": _reviews(whole, fewest),
        "layers": [
            _layer(reader, level, its_areas, segments, city, listings, current if with_listings else None)
            for level, its_areas, segments, listings in zip(layers, areas, layer_segments, in_layers, strict=True)
        ],
    }


def read_cities(reader: Reader, asked: Sequence[str], with_listings: bool) -> dict[str, Any] | None:
    """The cities that were asked for, or else the largest. None if there is none."""
    if not reader.has("city_market"):
        return None
    held = reader.session.column("select city from dim_snapshot where is_newest order by listings desc, city")
    chosen = among(asked, held) if asked else held[:CITIES_SHOWN]
    if not chosen:
        return None
    cities = [_city(reader, city, with_listings) for city in chosen]
    return {"cities": cities, "not_shown": 0 if asked else len(held) - len(chosen)}
