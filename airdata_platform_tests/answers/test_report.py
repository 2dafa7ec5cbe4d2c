import dagster as dg
import pytest

from airdata_platform.defs.report import report_definitions
from airdata_platform_tests.answers.conftest import HOSTILE
from airdata_platform_tests.browser import browser_page


def opened(page, path):
    """Returns whatever the page complained of or asked for."""
    noise = []
    page.on("console", lambda message: noise.append(message.text))
    page.on("pageerror", noise.append)
    page.on("dialog", noise.append)
    page.on("request", lambda request: request.url == path.as_uri() or noise.append(request.url))
    page.goto(path.as_uri())
    page.wait_for_selector("body[data-drawn]")
    return noise


@pytest.mark.parametrize("width", [1280, 390])
def test_the_demos_charts_are_drawn_offline(demo, width):
    with browser_page(width) as page:
        assert opened(page, demo.path / "report.html") == []
        marks = [chart.locator("svg .role-mark path").count() for chart in page.locator(".chart").all()]
        assert len(marks) == 11 and min(marks) >= 4
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert "generated for the demo" in page.inner_text("body")
        page.locator(".chart").nth(1).locator(".mark-symbol.role-mark path").first.hover()
        assert "14 Sep 2022" in page.inner_text("#vg-tooltip-element")


def test_names_stay_text_and_empty_sections_are_left_out(town):
    assert dg.materialize(report_definitions(town.home).assets).success
    path = town.path / "report.html"
    with browser_page() as page:
        assert opened(page, path) == []
        assert page.locator("h2").all_inner_texts() == [
            "Town",
            "Air in Town",
            "Coverage and quality",
            "Sources and rules",
        ]
        assert HOSTILE in page.locator("td").all_inner_texts() and page.locator("img").count() == 0
    assert "Private" not in path.read_text().split("<script>")[0] and "ODbL" in path.read_text()


def test_a_report_on_a_city_leaves_the_operators_figures_out(demo, tmp_path):
    demo("report", "--city", "sample city", "--out", tmp_path / "city.html")
    text = (tmp_path / "city.html").read_text().split("<script>")[0]
    assert "Air in Sample City" in text and "booking" not in text.lower().replace("sensor or booking is real", "")
    assert "Nearest" in demo.fails("report", "--city", "simple city")
