"""Bars that lie, for a ranking, and columns that stand, for a few periods or classes."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from airdata_platform.answers.plots.kinds.cell import Cell, number_ticks, step_number
from airdata_platform.answers.plots.panels import Panel, Point
from airdata_platform.answers.plots.style import GREY, INK, SMALL, letters_in, wrapped
from airdata_platform.answers.plots.wording import as_short_number, filled

MOST_BARS = 30
_MOST_COLUMNS = 200
_FILLED = 0.76
"""The share of its place that a group of bars takes."""

Group = tuple[Any, list[tuple[str, Point]]]
"""An x, and the label and the point of each series there."""


def groups_of(panel: Panel) -> list[Group]:
    """In the order of the rows. Two rows of one series that have the same name stay two."""
    order = {id(row): place for place, row in enumerate(panel.rows)}
    groups: dict[tuple[Any, int], list[tuple[str, Point]]] = {}
    for series in panel.series:
        seen: Counter[Any] = Counter()
        for point in series.points:
            seen[point.x] += 1
            groups.setdefault((point.x, seen[point.x]), []).append((series.label, point))
    in_order = sorted(groups.items(), key=lambda group: min(order[id(point.row)] for _, point in group[1]))
    return [(x, bars) for (x, _), bars in in_order]


def height(panel: Panel) -> float:
    """The inches that lying bars need."""
    groups = groups_of(panel)[:MOST_BARS]
    return 0.7 + len(groups) * (0.08 + 0.1 * max((len(bars) for _, bars in groups), default=1))


def _draw_bar(axes: Axes, cell: Cell, label: str, point: Point, place: float, thickness: float, lies: bool) -> None:
    look = cell.legend.look(label)
    cell.legend.add(look.label, Patch(facecolor=look.colour, linewidth=0))
    if point.y is None:
        return
    (axes.barh if lies else axes.bar)(place, point.y, 0.94 * thickness, **cell.fill(point, look.colour))
    if point.low is not None and point.high is not None:
        (axes.hlines if lies else axes.vlines)(place, point.low, point.high, color=INK, linewidth=0.9)


def _write_value(axes: Axes, point: Point, place: float, lies: bool, is_narrow: bool) -> None:
    """A bar's value stands past its end and its interval. Words in its place tell a null from zero."""
    value = point.y or 0
    text = as_short_number(value)
    if lies and point.low is not None and point.high is not None:
        text += f" ({as_short_number(point.low)} to {as_short_number(point.high)})"
    if point.y is None:
        text = "withheld" if point.is_withheld else "no value"
    end = min(value, point.low or 0) if value < 0 else max(value, point.high or 0)
    side = -1 if value < 0 else 1
    at: dict[str, Any] = (
        {"xy": (end, place), "xytext": (3 * side, 0), "ha": "right" if value < 0 else "left", "va": "center"}
        if lies
        else {"xy": (place, end), "xytext": (0, 2 * side), "ha": "center", "va": "top" if value < 0 else "bottom"}
    )
    at["rotation"] = 90 if is_narrow else 0
    at["bbox"] = {"facecolor": "white", "linewidth": 0, "pad": 0}  # A level's line passes behind it.
    axes.annotate(text, textcoords="offset points", size=SMALL, color=GREY if point.y is None else INK, **at)


def draw_groups(axes: Axes, cell: Cell, panel: Panel, groups: Sequence[Group], lies: bool) -> None:
    step = cell.chart.drawing.one("x").word
    places = [step_number(x, step) for x, _ in groups] if step else list(range(len(groups)))
    first, last = min(places, default=0), max(places, default=0)
    slots = max((len(bars) for _, bars in groups), default=1)
    thickness, room = _FILLED / slots, (cell.width - 0.7) / (last - first + 1)
    for place, (_, bars) in zip(places, groups, strict=True):
        for slot, (label, point) in enumerate(bars):
            middle = place + (slot - (len(bars) - 1) / 2) * thickness
            _draw_bar(axes, cell, label, point, middle, thickness, lies)
            is_narrow = not lies and room / slots < 0.45
            if not is_narrow or (point.y is None and room / slots > 0.1):
                _write_value(axes, point, middle, lies, is_narrow)

    names = [wrapped(cell.x_in_words(x), 0.36 * cell.width, lines=1) for x, _ in groups]
    along, across = (axes.xaxis, axes.yaxis) if lies else (axes.yaxis, axes.xaxis)
    every = 1 if lies else math.ceil((max(map(len, names), default=0) + 1) / (letters_in(100 * room) / 100))
    if step or every == 1:
        ticks = [(place, name) for place, name in zip(places, names, strict=True) if (place - first) % every == 0]
        across.set_ticks([place for place, _ in ticks], [name for _, name in ticks])
    else:
        across.set_ticks(places, names, rotation=45, ha="right", rotation_mode="anchor")
    across.set_tick_params(length=0)
    number_ticks(along, panel.values)
    along.grid(True)

    if panel.level is not None:
        cell.draw_level(axes.axvline if lies else axes.axhline, panel)
    reach = [0, panel.level or 0, *cell.reach(panel)]
    if min(reach) < 0:
        (axes.axvline if lies else axes.axhline)(0, color=GREY, linewidth=0.6)
    margin = 0.14 * (max(reach) - min(reach)) or 1
    values = (min(reach) - margin if min(reach) < 0 else 0, max(reach) + margin)
    # A few columns are not stretched over the whole width.
    padding = 0.6 if lies else max(0.6, (4 - last + first) / 2)
    ends = (first - padding, last + padding)
    axes.set(xlim=values, ylim=ends[::-1]) if lies else axes.set(xlim=ends, ylim=values)


def draw(cell: Cell, panel: Panel) -> Axes:
    axes, groups, lies = cell.axes(), groups_of(panel), cell.chart.drawing.kind == "bars"
    most = MOST_BARS if lies else _MOST_COLUMNS
    draw_groups(axes, cell, panel, groups[:most], lies)
    x = cell.chart.drawing.one("x")
    of_x = filled(x.text, panel.rows) if x.columns and (lies or panel is cell.part[-1]) else ""
    if len(groups) > most:
        panel.texts.append(f"The first {most} of {len(groups):,}")
    along, across = (panel.label, of_x) if lies else (of_x, panel.label)
    axes.set_xlabel(wrapped(along, 0.7 * cell.width, lines=3))
    axes.set_ylabel(wrapped(across, cell.height - 0.3, lines=3))
    return axes
