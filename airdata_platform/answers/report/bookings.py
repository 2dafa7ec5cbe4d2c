"""The report's section on bookings."""

from collections.abc import Collection, Iterator, Sequence

import altair as alt

from airdata_platform.answers.report.parts import BLUE, Chart, Section, data, day_axis, day_tip
from airdata_platform.sources.bookings.source import SOURCE
from airdata_platform.warehouse.base import Session


def sections(session: Session, tables: Collection[str], asked: Sequence[str]) -> Iterator[Section]:
    """A report on named cities is one to pass on, so it leaves the operator's own figures out."""
    months = [] if asked else session.records("select * from revenue_by_month order by month")
    if not months:
        return

    def per_month(name: str, title: str, unit: str) -> Chart:
        tips = [
            day_tip("month", "Month", "%B %Y"),
            alt.Tooltip(f"{name}:Q", title=title, format=",.2f"),
            alt.Tooltip("bookings:Q", title="Bookings", format=","),
        ]
        line = alt.Chart(data(months)).mark_line(color=BLUE, point=alt.OverlayMarkDef(size=50, color=BLUE))
        x = day_axis("month", [row["month"] for row in months])
        chart = line.encode(x, alt.Y(f"{name}:Q", title=unit), tooltip=tips)
        return Chart(f"{title}, by month of booking", chart, "The first and last months may be incomplete.")

    total = {name: sum(row[name] or 0 for row in months) for name in ("bookings", "cancelled", "nights", "revenue")}
    figures = [
        (f"{total['bookings']:,}", "bookings"),
        (f"{total['cancelled'] / total['bookings']:.0%}", "were cancelled"),
        (f"{total['nights']:,}", "nights"),
        (f"{total['revenue']:,.0f}", "revenue, without fees"),
    ]
    parts = [
        per_month("revenue", "Revenue", "Operator's currency"),
        per_month("average_daily_rate", "Average daily rate", "Operator's currency per night"),
    ]
    yield Section("Bookings", "Nights and revenue leave cancelled bookings out.", SOURCE.credit, figures, parts)
