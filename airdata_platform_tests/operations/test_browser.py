from datetime import UTC, datetime, timedelta

import dagster as dg
import pytest

from airdata_platform.defs.instance import open_instance
from airdata_platform_tests.browser import browser_page
from airdata_platform_tests.operations.ui import running_ui, wait_for
from airdata_platform_tests.sensors.files import file, serve_day, wobbling

pytestmark = pytest.mark.operations


def test_a_user_browses_materialises_backfills_and_schedules(airdata, server, tmp_path):
    days = [str(datetime.now(UTC).date() - timedelta(back)) for back in (4, 3, 2)]
    for day in days:
        serve_day(server, file(1, wobbling(9, 5), day=day), day, closed=False)
    airdata.environment["AIRDATA_SENSORS_ARCHIVE"] = server.url

    with running_ui(airdata) as url, browser_page() as page, open_instance(airdata.home) as instance:

        def materialise(selection, button, finished):
            page.goto(f"{url}/locations/airdata/asset-groups/sensors")
            page.get_by_role("button", name="Materialize all").click()
            # Dagster warns that the Inside Airbnb tables which some models read are empty.
            page.get_by_role("button", name="Confirm").click()
            box = page.get_by_role("dialog").get_by_role("textbox").first
            box.fill(selection)
            box.press("Enter")
            page.get_by_role("button", name=button).click()
            ended = dg.RunsFilter(statuses=[dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE])
            wait_for(lambda: instance.get_runs_count(ended) == finished, selection, 400)

        page.goto(f"{url}/assets/air/fact_concentration?view=lineage&lineageScope=upstream")
        page.get_by_text("sensors_concentration").first.wait_for(state="attached")
        page.screenshot(path=tmp_path / "lineage.png")

        materialise(days[0], "Launch 1 run", 1)
        assert airdata.value("select count(*) from fact_concentration") == 24
        materialise(f"[{days[1]}...{days[2]}]", "Launch backfill", 3)
        assert airdata.value("select count(*) from fact_concentration") == 72

        page.goto(f"{url}/assets/staged/sensors/sensors_concentration?view=checks")
        page.get_by_text("Passed", exact=True).first.wait_for()
        page.screenshot(path=tmp_path / "checks.png")

        page.goto(f"{url}/locations/airdata/schedules/sensors_daily")
        page.locator("label:has(input[type=checkbox])").first.click()
        wait_for(
            lambda: [s for s in instance.all_instigator_state() if s.name == "sensors_daily" and s.is_running],
            "the switch",
        )
        page.screenshot(path=tmp_path / "schedule.png")
