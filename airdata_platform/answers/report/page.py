"""The report: one HTML file with its charts, data and scripts inside."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import altair as alt
import jinja2
import vl_convert

from airdata_platform.answers.citation import Citation, held_sources, is_generated, read_citation
from airdata_platform.answers.citation_text import record_rows
from airdata_platform.answers.report import airbnb, bookings, sensors
from airdata_platform.answers.report.parts import PALETTE, Chart, Grid, Section, words
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.pipeline.state import check_results
from airdata_platform.reading.typed import choose_city
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Source
from airdata_platform.tables.ledger import LOADS
from airdata_platform.warehouse.base import Session

_SECTIONS = {"airbnb": airbnb.sections, "sensors": sensors.sections, "bookings": bookings.sections}
_LINES_SHOWN = 2000
_STYLE = {
    "font": "system-ui, sans-serif",
    "padding": {"left": 2, "top": 8, "right": 20, "bottom": 4},
    "view": {"stroke": None},
    "range": {"category": PALETTE},
    "axis": {"labelFontSize": 12, "titleFontSize": 12, "titleFontWeight": "normal", "gridColor": "#e8e8e8"},
    "legend": {
        "orient": "bottom",
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titleLimit": 320,
    },
}


def _cell(value: Any) -> str:
    if value is None:
        return "–"
    if isinstance(value, int | float | Decimal):
        return f"{value:,.1f}" if isinstance(value, float) else f"{value:,.0f}"
    return words(value) if isinstance(value, date) else str(value)


def _spec(part: Chart) -> dict[str, Any]:
    spec: dict[str, Any] = part.chart.to_dict(validate=False)
    heights = [layer.pop("height", 260) for layer in spec.get("layer", [{}])]
    return {"height": max(heights)} | spec | {"width": "container", "config": _STYLE}


def _quality(home: Home, session: Session, loaded: Sequence[Source]) -> Section:
    files = session.rows(
        "select source, count(*), sum(rows_read), sum(rows_kept), sum(rows_duplicate), sum(rows_rejected), "
        f"sum(values_nulled) from {session.name(LOADS)} group by source order by source"
    )
    headings = ("Source", "Files", "Rows read", "Kept", "Duplicate", "Rejected", "Unreadable values")
    accounts = [
        dict(zip(headings, (registry.get(name).title, *counts), strict=True))
        for name, *counts in files
        if any(source.name == name for source in loaded)
    ]
    lines = [{"Source": source.title, "Held": line} for source in loaded for line in source.coverage(home, session)]
    results, everything = check_results(session), len(accounts) == len(files)
    warnings = [
        {"Check": result.description or result.name.replace("_", " "), "Rows": result.rows}
        for result in results
        if result.status in ("warn", "fail") and everything
    ]
    passed = sum(result.status == "pass" for result in results)
    cut = "The first lines; `airdata status --all` has them all." if len(lines) > _LINES_SHOWN else ""
    parts = [
        Grid("Every row, accounted for", accounts),
        Grid("What the warehouse holds, and its gaps", lines[:_LINES_SHOWN], cut, folded=True),
    ]
    lead = f"{passed} checks on the tables passed."
    return Section("Coverage and quality", lead, "", parts=[*parts, Grid("Warnings", warnings)])


def _record(citation: Citation) -> Section:
    lines = [{"What": what, "Record": line} for what, line in record_rows(citation)]
    lead = f"Made with airdata {citation.airdata_version}. The fingerprint of this record is {citation.fingerprint}."
    note = "`airdata cite` gives the same for all that a home holds."
    return Section("Sources and rules", lead, "", parts=[Grid("What the figures rest on", lines, note)])


def _sections(home: Home, session: Session, cities: Sequence[str]) -> Iterator[Section]:
    loaded = held_sources(session)
    if not loaded:
        raise AirdataError("The warehouse is empty, so there is nothing to report.")
    tables = {table for _, table in session.columns()}
    known = [
        name
        for table in tables & {"dim_snapshot", "dim_location"}
        for name in session.column(f"select distinct city from {table}")
    ]
    cities = [choose_city(city, known) for city in cities]
    shown = [source for source in map(registry.get, _SECTIONS) if source in loaded]
    shown = [source for source in shown if not (cities and source.is_private)]
    for source in shown:
        yield from _SECTIONS[source.name](session, tables, cities)
    others = [source for source in loaded if source not in shown and not source.is_private]
    yield _quality(home, session, [*shown, *others])
    yield _record(read_citation(home, session, sources=shown, cities=cities))


def write_report(home: Home, out: Path | None = None, cities: Sequence[str] = ()) -> Path:
    out = out.expanduser().resolve() if out else home.path / "report.html"
    if out.suffix.lower() not in (".html", ".htm"):
        raise AirdataError(f"--out names the report's file, such as report.html, not {out.name}.")
    pages = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True, trim_blocks=True)
    pages.filters |= {"cell": _cell, "spec": _spec}
    pages.tests |= {
        "chart": lambda part: isinstance(part, Chart),
        "numeric": lambda v: isinstance(v, int | float | Decimal | None),
    }
    with home.warehouse.reader() as session:
        sections = list(_sections(home, session, cities))
    version = "_".join(alt.SCHEMA_VERSION.split(".")[:2])
    page = pages.get_template("report.html.jinja").render(
        sections=sections,
        generated=is_generated(home),
        today=words(datetime.now(UTC).date()),
        library=vl_convert.javascript_bundle(vl_version=version).replace("</script", "<\\/script"),  # type: ignore[call-arg]
    )
    out.parent.mkdir(parents=True, exist_ok=True)
    draft = out.with_name(f".{out.name}.draft")
    draft.write_text(page, "utf-8")
    return draft.replace(out)
