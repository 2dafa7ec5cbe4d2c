import subprocess

import dagster as dg
import pytest

from airdata_platform.defs.graph import definitions
from airdata_platform.defs.instance import open_instance
from airdata_platform_tests.airbnb.files import listing, night, review, serve_site
from airdata_platform_tests.driver import Airdata
from airdata_platform_tests.operations.ui import graphql, running_ui, wait_for
from airdata_platform_tests.sensors.files import file, wobbling, write

pytestmark = pytest.mark.operations
LAUNCH = """mutation($params: LaunchBackfillParams!) {
    launchPartitionBackfill(backfillParams: $params) {
        ... on LaunchBackfillSuccess { backfillId }
        ... on PythonError { message }
    }
}"""


def test_a_backfill_beside_a_cli_load_equals_a_serial_load(airdata, server, tmp_path):
    """32 partitions: 27 snapshots, one that is cut short, and four months with none."""
    cities, months = ("boston", "seattle"), [f"{2021 + n // 12}-{n % 12 + 1:02}" for n in range(16)]
    site = {
        (f"us/{city}", f"{month}-10"): {
            "listings": [listing(id, price=100 + n // 4) for id in range(n % 3, 9)],
            "calendar": [night(5, f"{month}-11")],
            "reviews": [review(n, 5), review(99, 5, comments=month)],
        }
        for city in cities
        for n, month in enumerate(months)
        if n % 8 != 3
    }
    serve_site(server, site)
    server.files["/us/seattle/2021-02-10/data/calendar.csv.gz"] = b"\x1f\x8b\x08"
    airdata.environment |= {"AIRDATA_AIRBNB_SITE": server.url, "AIRDATA_MAX_RUNS": "4"}
    sensors = ("load", "sensors", "--from", write(tmp_path / "air", file(1, wobbling(9, 5))))

    with running_ui(airdata) as url, open_instance(airdata.home) as instance:
        wait_for(lambda: instance.get_dynamic_partitions("cities"), "the default cities")
        job = definitions(airdata.home).resolve_job_def("load_airbnb")
        assets = [{"path": list(key.path)} for key in job.asset_layer.executable_asset_keys]
        keys = [f"{city}|{month}" for city in cities for month in months]
        launched = graphql(url, LAUNCH, params={"assetSelection": assets, "partitionNames": keys})
        backfill = launched["launchPartitionBackfill"]["backfillId"]

        def runs(*statuses):
            return instance.get_run_records(
                dg.RunsFilter(statuses=statuses or None, tags={"dagster/backfill": backfill})
            )

        wait_for(lambda: runs(dg.DagsterRunStatus.SUCCESS), "the first run", 300)
        assert airdata.start(*sensors, stderr=subprocess.DEVNULL).wait() == 0
        wait_for(lambda: instance.get_backfill(backfill).status.value.startswith("COMPLETED"), "the backfill", 1500)
        records = runs()

    assert len(records) == 32
    assert [run.dagster_run.tags["dagster/partition"] for run in records if not run.dagster_run.is_success] == [
        "seattle|2021-02"
    ]
    assert max(sum(other.start_time <= run.start_time < other.end_time for other in records) for run in records) == 4
    serial = Airdata(tmp_path / "serial", **airdata.environment)
    serial(*sensors)
    assert "cut short" in serial.fails("load", "airbnb", *cities, "--month", f"{months[0]}:{months[-1]}")
    assert airdata.tables() == serial.tables()
    assert airdata.value("select count(*) from dim_snapshot") == 27
