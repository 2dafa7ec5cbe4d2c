import subprocess

import dagster as dg
import pytest

from airdata_platform.defs.instance import open_instance
from airdata_platform_tests.airbnb.files import listing, night, review, serve_site
from airdata_platform_tests.defs.deployment import Deployment
from airdata_platform_tests.driver import Airdata
from airdata_platform_tests.operations.ui import launch_backfill, running_ui
from airdata_platform_tests.sensors.files import file, wobbling, write
from airdata_platform_tests.waits import wait_for

pytestmark = pytest.mark.operations


@pytest.mark.parametrize("from_job_page", [False, True])
def test_a_backfill_beside_a_cli_load_equals_a_serial_load(airdata, server, tmp_path, from_job_page):
    """Six partitions: four snapshots, one that is cut short, and a month with none."""
    cities, months = ("boston", "seattle"), ("2021-01", "2021-02", "2021-03")
    site = {
        (f"us/{city}", f"{month}-10"): {
            "listings": [listing(id, price=100 + n // 2) for id in range(n % 2, 9)],
            "calendar": [night(5, f"{month}-11")],
            "reviews": [review(n, 5), review(99, 5, comments=month)],
        }
        for city in cities
        for n, month in enumerate(months)
        if (city, month) != ("seattle", "2021-03")
    }
    serve_site(server, site)
    server.files["/us/seattle/2021-02-10/data/calendar.csv.gz"] = b"\x1f\x8b\x08"
    airdata.environment |= {"AIRDATA_AIRBNB_SITE": server.url}
    sensors = ("load", "sensors", "--from", write(tmp_path / "air", file(1, wobbling(9, 5))))

    with running_ui(airdata) as url, open_instance(airdata.home) as instance:
        wait_for(lambda: instance.get_dynamic_partitions("cities"), "the default cities")
        keys = [f"{city}|{month}" for city in cities for month in months]

        def runs(*statuses):
            return instance.get_run_records(
                dg.RunsFilter(statuses=statuses or None, tags={"dagster/backfill": backfill})
            )

        # While the warehouse is locked no load can end, so the command meets the backfill.
        with airdata.home.warehouse.lock():
            backfill = launch_backfill(url, "airbnb", keys, from_job_page=from_job_page)
            wait_for(lambda: len(runs(dg.DagsterRunStatus.STARTED)) == len(cities), "a run for each city")
            command = airdata.start(*sensors, stderr=subprocess.PIPE)
            assert any("Waiting for another airdata run" in line for line in command.stderr)
        with command:
            said = command.stderr.read()
        assert command.returncode == 0, said
        wait_for(lambda: instance.get_backfill(backfill).status.value.startswith("COMPLETED"), "the backfill")
        records = runs()
        deployed = Deployment(airdata, instance)
        states = {asset: deployed.states(asset, *keys) for asset in ("landing/airbnb_listings", "airbnb/dim_listing")}

    assert sorted(run.dagster_run.is_success for run in records) == [False, True]
    assert not any("dagster/partition/city" in run.dagster_run.tags for run in records)
    assert list(states.values()) == [["FAILED" if key == "seattle|2021-02" else "MATERIALIZED" for key in keys]] * 2
    serial = Airdata(tmp_path / "serial", **airdata.environment)
    serial(*sensors)
    assert "cut short" in serial.fails("load", "airbnb", *cities, "--month", f"{months[0]}:{months[-1]}")
    assert airdata.tables() == serial.tables()
    assert airdata.value("select count(*) from dim_snapshot") == 4
