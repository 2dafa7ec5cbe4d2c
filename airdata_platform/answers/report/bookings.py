"""The report's section on bookings."""

from collections.abc import Collection, Iterator, Sequence

import altair as alt

from airdata_platform.answers.report.parts import BLUE, Chart, Rows, Section, data, day_axis, day_tip
from airdata_platform.sources.bookings.source import SOURCE
from airdata_platform.warehouse.base import Session

_LEAD = "Nights and revenue count stays only, and leave out cancelled bookings, inquiries and requests."
_UNNAMED_CURRENCY = "Operator's currency"


def sections(session: Session, tables: Collection[str], asked: Sequence[str]) -> Iterator[Section]:
    """One section, if there are bookings. A report on named cities is one to pass on, so it has none."""
    if asked:
        return
    by_booking = session.records("select * from revenue_by_month order by month, currency")
    if not by_booking:
        return
    by_stay = session.records("select * from revenue_by_stay_month order by month, currency")
    occupancy = session.records("select * from occupancy_by_month order by month")

    charts = []
    for currency, months in _by_currency(by_booking).items():
        unit = currency or _UNNAMED_CURRENCY
        charts.append(_monthly_chart(months, "revenue", "Revenue", "booking", unit))
        charts.append(_monthly_chart(months, "average_daily_rate", "Average daily rate", "booking", f"{unit} a night"))
    for currency, months in _by_currency(by_stay).items():
        charts.append(_monthly_chart(months, "revenue", "Revenue", "stay", currency or _UNNAMED_CURRENCY))
    charts.append(_monthly_chart(occupancy, "occupancy", "Occupancy", "stay", "Share of nights", ".0%"))
    yield Section("Bookings", _LEAD, SOURCE.credit, _figures(by_booking), charts)


def _by_currency(months: Rows) -> dict[str | None, Rows]:
    currencies = dict.fromkeys(month["currency"] for month in months)
    return {currency: [month for month in months if month["currency"] == currency] for currency in currencies}


def _total(months: Rows, column: str) -> float:
    return float(sum(month[column] or 0 for month in months))


def _figures(months: Rows) -> list[tuple[str, str]]:
    """The headline figures. Revenue has one for each currency."""
    bookings = _total(months, "bookings")
    figures = [(f"{bookings:,.0f}", "bookings")]
    if bookings:
        figures.append((f"{_total(months, 'cancelled') / bookings:.0%}", "were cancelled"))
    figures.append((f"{_total(months, 'nights'):,.0f}", "nights"))
    for currency, in_currency in _by_currency(months).items():
        figures.append((f"{_total(in_currency, 'revenue'):,.0f}", f"revenue in {currency}" if currency else "revenue"))
    if unknown := _total(months, "unknown_status"):
        figures.append((f"{unknown:,.0f}", "left out for an unknown status"))
    return figures


def _monthly_chart(
    months: Rows, column: str, title: str, month_of: str, unit: str, number_format: str = ",.2~f"
) -> Chart | None:
    """A line of one column by month, or None if no row has a month."""
    dated = [month for month in months if month["month"]]
    if not dated:
        return None
    tooltips = [
        day_tip("month", "Month", "%B %Y"),
        alt.Tooltip(f"{column}:Q", title=title, format=number_format),
        alt.Tooltip("nights:Q", title="Nights", format=","),
    ]
    line = alt.Chart(data(dated)).mark_line(color=BLUE, point=alt.OverlayMarkDef(size=50, color=BLUE))
    x = day_axis("month", [month["month"] for month in dated])
    y = alt.Y(f"{column}:Q", title=unit, axis=alt.Axis(format=number_format))
    chart = line.encode(x, y, tooltip=tooltips)
    return Chart(f"{title}, by month of {month_of}", chart, "The first and last months may be incomplete.")
