"""A wedge for each direction, as long as its value. North is up."""

import math
from decimal import Decimal
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from airdata_platform.answers.plots.kinds.cell import Cell, number_ticks
from airdata_platform.answers.plots.panels import Panel
from airdata_platform.answers.plots.style import GREY, SMALL
from airdata_platform.answers.plots.wording import as_short_number
from airdata_platform.errors import AirdataError

_COMPASS = ("N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW")
_NAMED = range(0, 360, 45)


def _degrees(x: Any) -> float | None:
    """None for what is no direction, such as a calm."""
    if isinstance(x, int | float | Decimal):
        return float(x) % 360
    return 22.5 * _COMPASS.index(str(x).upper()) if str(x).upper() in _COMPASS else None


def draw(cell: Cell, panel: Panel) -> Axes:
    axes: Any = cell.axes(projection="polar", theta_offset=math.pi / 2, theta_direction=-1)
    everywhere = [point for other in cell.alike(panel) for point in other.points]
    directions = {degrees for point in everywhere if (degrees := _degrees(point.x)) is not None}
    if everywhere and not directions:
        raise AirdataError("its rose needs degrees, or points of the compass such as NW, for x.")
    width = min((one - other) % 360 or 45 for one in directions or [0] for other in directions or [0])

    colour = cell.legend.look("").colour
    cell.legend.add(panel.label, Patch(facecolor=colour))
    values: dict[float, str] = {}
    for point in (point for point in panel.points if point.y is not None):
        value, degrees = point.y or 0.0, _degrees(point.x)
        if degrees is None:
            panel.texts.append(f"{cell.x_in_words(point.x)}: {as_short_number(value)}")
            continue
        if degrees in values:
            raise AirdataError(f"its rose has several values at {point.x}. Tell them apart, as in `split: {{city}}`.")
        values[degrees] = f"\n{as_short_number(value)}"
        axes.bar(math.radians(degrees), max(value, 0), math.radians(0.84 * width), **cell.fill(point, colour))
        if point.low is not None:
            axes.vlines(math.radians(degrees), point.low, point.high, color="black", linewidth=0.9)

    names = [f"{_COMPASS[int(degrees / 22.5)]}{values.get(degrees, '') if width == 45 else ''}" for degrees in _NAMED]
    axes.set_thetagrids(_NAMED, names, size=SMALL)
    axes.set_ylim(
        0, 1.04 * max((value for other in cell.alike(panel) for value in other.values if value > 0), default=1)
    )
    number_ticks(axes.yaxis, panel.values, 3)
    axes.set_rlabel_position(22.5)
    axes.tick_params("x", pad=3)
    axes.tick_params("y", labelsize=6, labelcolor=GREY, labelleft=width != 45)  # Eight wedges have their values.
    axes.spines["polar"].set_color("#cccccc")
    drawn: Axes = axes
    return drawn
