"""What a source's `report.py` builds its sections from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any

import altair as alt
import shapely

from airdata_platform.warehouse.base import Session

Rows = Sequence[Mapping[str, Any]]
CITIES_SHOWN = 8
BLUE, ORANGE = "#2a6f97", "#d9730d"
PALETTE = [BLUE, ORANGE, "#5a9367", "#8e6bb0", "#8a8a8a"]
_MAP_PIXELS = 1200


@dataclass
class Chart:
    title: str
    chart: Any
    note: str = ""


@dataclass
class Grid:
    title: str
    rows: Rows
    """Their keys are the headings."""
    note: str = ""
    folded: bool = False


@dataclass
class Section:
    title: str
    lead: str
    credit: str
    figures: Sequence[tuple[str, str]] = ()
    parts: Sequence[Chart | Grid | None] = field(default_factory=list)


def data(rows: Rows) -> alt.InlineData:
    def plain(value: Any) -> Any:
        if isinstance(value, Decimal | float):
            return round(float(value), 4)
        return value.isoformat() if isinstance(value, date) else value

    return alt.InlineData([{name: plain(value) for name, value in row.items()} for row in rows])


def day_axis(name: str, days: Sequence[date]) -> alt.X:
    """In UTC, or a reader west of Greenwich would see each date a day early."""
    span = (max(days) - min(days)).days
    labels = "%-d %b %Y" if span < 200 else "%b %Y" if span < 1500 else "%Y"
    axis = alt.Axis(format=labels, tickCount=max(1, min(span, 4)), labelOverlap=True, grid=False)
    return alt.X(f"{name}:T", title=None, scale=alt.Scale(type="utc", padding=12), axis=axis)


def day_tip(name: str, title: str, labels: str = "%-d %b %Y") -> alt.Tooltip:
    return alt.Tooltip(f"{name}:T", title=title, format=labels, timeUnit="utcyearmonthdate")


def words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def shapes(session: Session, city: str) -> dict[str, Any]:
    """A city's boundaries by neighbourhood, no finer than a screen shows, and wound as Vega wants them."""
    sql = "select neighbourhood, boundary from dim_neighbourhood where city = :city and boundary_date is not null"
    areas = {name: shapely.from_geojson(text) for name, text in session.rows(sql, {"city": city})}
    if not areas:
        return {}
    west, south, east, north = shapely.total_bounds(list(areas.values()))
    step = max(east - west, north - south) / _MAP_PIXELS
    coarse = {
        name: shapely.set_precision(shapely.make_valid(area.simplify(step)), 1e-5) for name, area in areas.items()
    }
    return {
        name: shapely.orient_polygons(area, exterior_cw=True).__geo_interface__
        for name, area in coarse.items()
        if not area.is_empty
    }


def features(geometries: Mapping[str, Any], rows: Mapping[str, Mapping[str, Any]]) -> alt.InlineData:
    return data(
        [{"type": "Feature", "geometry": each, "name": name, **rows.get(name, {})} for name, each in geometries.items()]
    )
