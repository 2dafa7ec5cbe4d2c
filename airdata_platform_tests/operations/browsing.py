"""Dagster's UI, used by clicks as a person uses it."""

from urllib.parse import quote

import dagster as dg

from airdata_platform_tests.operations.ui import wait_for


class Browsing:
    def __init__(self, page, url, instance):
        self.page, self.url, self.instance = page, url, instance

    def open(self, path):
        self.page.goto(f"{self.url}/{path}")

    def open_run(self, run):
        self.open(f"runs/{run.run_id}")

    def click(self, name, **options):
        self.page.get_by_role("button", name=name, **options).first.click()

    def sees(self, text):
        self.page.get_by_text(text).first.wait_for()

    def next_run(self, start):
        """Call `start`, and wait for the run that it leads to to end."""
        before = {run.run_id for run in self.instance.get_runs()}
        start()
        return wait_for(
            lambda: next(
                (run for run in self.instance.get_runs() if run.run_id not in before and run.is_finished), None
            ),
            "a run to end",
            400,
        )

    def _launch_dialog(self, selection):
        """Select assets in the lineage view, and open the dialog that asks for partitions."""
        self.open(f"asset-groups~{quote(selection, safe='')}/")
        self.click("Materialize")
        dialog = self.page.get_by_role("dialog")
        # Dagster first warns if an asset upstream of the selection is empty.
        confirm = self.page.get_by_role("button", name="Confirm")
        confirm.or_(dialog.get_by_text("Partition selection")).first.wait_for()
        if confirm.count():
            confirm.click()
        return dialog

    def add_city(self, name):
        self._launch_dialog("group:airbnb").get_by_text("Add a partition").click()
        self.page.get_by_placeholder("name").fill(name)
        self.click("Save")
        wait_for(lambda: self.instance.has_dynamic_partition("cities", name), "the city")

    def _choose(self, dialog, time, city):
        """Returns whether the choice holds. The dialog forgets one that is made before it has all its data."""
        if city and (no_city := dialog.get_by_text("Select a partition or create one")).count():
            no_city.first.click()
            self.page.get_by_role("menuitem").get_by_text(city, exact=True).first.click()
            dialog.get_by_text("Launch runs to materialize").click()
        box = dialog.get_by_role("textbox").first
        box.fill(time)
        box.press("Enter")
        self.page.wait_for_timeout(1000)
        return dialog.get_by_role("button", name="Launch 1 run").count()

    def materialise(self, selection, time, *, city=None, only_failed=False):
        """Launch one run of the selected assets, and return it once it has ended."""
        dialog = self._launch_dialog(selection)
        wait_for(lambda: self._choose(dialog, time, city), "the partition to be chosen", 90)
        if only_failed:
            dialog.get_by_text("Backfill only failed and missing").click()
        return self.next_run(dialog.get_by_role("button", name="Launch ").last.click)

    def failure_of(self, run):
        entries = self.instance.all_logs(run.run_id, of_type=dg.DagsterEventType.STEP_FAILURE)
        return " ".join(entry.dagster_event.step_failure_data.error.to_string() for entry in entries)
