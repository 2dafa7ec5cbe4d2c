"""The place in which a kind draws one panel, and what the kinds draw alike."""

import calendar
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator

from airdata_platform.answers.plots.chart import Chart
from airdata_platform.answers.plots.panels import Panel, Point
from airdata_platform.answers.plots.style import GREY, INK, Legend
from airdata_platform.answers.plots.wording import as_number, filled, in_words
from airdata_platform.errors import AirdataError

_MOST_UNLIKE = 4
"""Panels share a scale unless one's values reach over this many times as far as another's."""


@dataclass
class Cell:
    figure: Figure
    spec: SubplotSpec
    chart: Chart
    legend: Legend
    width: float
    """In inches."""
    height: float
    is_first_column: bool
    part: Sequence[Panel]
    """The panels above and below it, and its own."""

    def axes(self, **options: Any) -> Axes:
        axes: Axes = self.figure.add_subplot(self.spec, **options)
        return axes

    def alike(self, panel: Panel) -> list[Panel]:
        """The panels that show the same thing in the same unit, this one among them."""
        return [other for other in self.chart.panels if other.axis is panel.axis and other.label == panel.label]

    def reach(self, panel: Panel) -> list[float]:
        """The lowest and the highest value that a panel's scale must hold."""
        ranges = [(min(values), max(values)) for other in self.alike(panel) if (values := other.values)]
        sizes = [max(-low, high) for low, high in ranges]
        is_shared = sizes and max(sizes) <= _MOST_UNLIKE * min(sizes)
        values = [end for ends in ranges for end in ends] if is_shared else panel.values
        return [min(values, default=0), max(values, default=1)]

    def draw_level(self, draw_line: Callable[..., object], panel: Panel) -> None:
        draw_line(panel.level, color=INK, linewidth=0.8, zorder=1.8)
        self.legend.add_line(filled(panel.axis.one("level").text, panel.rows), color=INK, linewidth=0.8)

    def fill(self, point: Point, colour: str) -> dict[str, Any]:
        """How a point's bar or wedge is painted. One that is in doubt is hatched, and the legend says why."""
        if not point.doubt:
            return {"facecolor": colour, "linewidth": 0}
        hatched: dict[str, Any] = {"facecolor": "white", "hatch": "/////", "linewidth": 0.8}
        self.legend.add(point.doubt, Patch(edgecolor=GREY, **hatched))
        return hatched | {"edgecolor": colour}

    def x_in_words(self, x: Any) -> str:
        line = self.chart.drawing.one("x")
        if isinstance(x, date) and line.word in ("month", "year"):
            return f"{x:%Y-%m}" if line.word == "month" else str(x.year)
        if line.word == "month" and isinstance(x, int) and 1 <= x <= 12:
            return calendar.month_abbr[x]
        return in_words("year" if line.word == "year" else "".join(line.columns), x)


def step_number(x: Any, step: str) -> int:
    """Counts hours, days, months or years, so that neighbours differ by one."""
    if isinstance(x, str):
        raise AirdataError(f"`every {step}` needs dates or numbers for x, not {x[:40]!r}.")
    if not isinstance(x, date):
        return int(x)
    hour = x.hour if isinstance(x, datetime) else 0
    steps = {"hour": 24 * x.toordinal() + hour, "day": x.toordinal(), "month": 12 * x.year + x.month, "year": x.year}
    return steps[step]


def number_ticks(axis: Axis, values: Sequence[float], most: int = 6) -> None:
    """Counts get no ticks between whole numbers."""
    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 2.5, 5, 10], integer=all(value % 1 == 0 for value in values)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: as_number(round(value, 12))))
