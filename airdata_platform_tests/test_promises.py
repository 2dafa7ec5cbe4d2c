"""The promises that span sources, on the demo. All or nothing is in `operations/`, each source's own beside it."""

import json
import shutil
import subprocess
import sys

import pytest

from airdata_platform.sources import registry
from airdata_platform_tests.airbnb.files import listing, snapshot
from airdata_platform_tests.bookings.files import delivery, host
from airdata_platform_tests.driver import Airdata

SPY = """
import os, sys
def spy(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
        with open(os.environ["SPY_LOG"], "a") as log:
            print(event, arguments[-1] if event == "socket.connect" else arguments[0], file=log)
sys.addaudithook(spy)
open(os.environ["SPY_LOG"], "a").write("watching\\n")
"""


def test_loading_again_changes_nothing(demo):
    before = (demo.path / "warehouse.duckdb").stat().st_mtime_ns
    outcome = demo("demo")
    assert outcome.err.count("Nothing new") == len(registry.NAMES)
    assert (demo.path / "warehouse.duckdb").stat().st_mtime_ns == before
    assert "Generated ward 5       2520              112" in outcome.out
    assert max(map(len, outcome.out.replace(str(demo.path), "").splitlines())) <= 80


def test_every_row_is_accounted_for(demo):
    assert (
        demo.value("select count(*) from ops.loads where rows_read != rows_kept + rows_duplicate + rows_rejected") == 0
    )
    kept = dict(demo.rows("select table_name, sum(rows_kept) from ops.loads group by 1"))
    assert kept["airbnb_calendar"] == demo.value("select count(*) from fact_calendar_history") > 0
    assert kept["sensors_concentration"] == demo.value("select sum(readings) from fact_concentration") > 0
    assert kept["bookings_bookings"] == demo.value("select count(*) from gold.fact") > 0


@pytest.mark.operations
def test_a_rebuild_from_raw_alone_gives_the_same_tables_and_opens_no_connection(demo, copy, tmp_path):
    for name in ("build", "dagster", "generated"):
        shutil.rmtree(copy.path / name)
    for folder in set((copy.path / "lake").iterdir()) - {copy.path / "lake" / "raw"}:
        shutil.rmtree(folder)
    (copy.path / "warehouse.duckdb").unlink()
    (copy.path / "warehouse.duckdb").write_text("damaged")
    (tmp_path / "sitecustomize.py").write_text(SPY)
    copy.environment |= {"PYTHONPATH": str(tmp_path), "SPY_LOG": str(tmp_path / "spy.log")}
    assert copy.start("rebuild").wait() == 0
    assert copy.tables() == demo.tables()
    lines = (tmp_path / "spy.log").read_text().splitlines()
    assert set(lines) == {"watching"} and len(lines) > len(registry.NAMES), (
        "the command and each dbt process were watched"
    )


def test_an_open_notebook_blocks_no_load_and_keeps_its_view(copy, tmp_path):
    script = (
        "import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only=True); print(flush=True); input();"
        "print(c.execute('select max(host_id) from gold.dim_hosts').fetchall())"
    )
    command = [sys.executable, "-c", script, copy.path / "warehouse.duckdb"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as notebook:
        notebook.stdout.readline()
        copy("load", "bookings", "--from", delivery(tmp_path / "in", hosts=[host(77)]))
        assert notebook.communicate("\n")[0].strip() == "[(4,)]"
    with copy.home.warehouse.lock(), copy.home.warehouse.writer():
        assert copy("query", "select max(host_id) from dim_hosts").out.split()[-1] == "77"
    assert not (copy.path / "warehouse.duckdb").stat().st_mode & 0o222


def test_damage_in_raw_is_named_and_removes_nothing(airdata, tmp_path):
    for day in ("2021-01-10", "2021-04-10"):
        snapshot(tmp_path / "boston" / day, listings=[listing(1)])
    airdata("load", "airbnb", "boston", "--from", tmp_path / "boston")
    before = airdata.rows("from dim_snapshot order by all")
    damaged = next((airdata.path / "lake" / "raw" / "airbnb").rglob("*listings.csv.gz"))
    damaged.write_bytes(b"id,price\n1,1\n")
    assert "Restore it from a backup" in airdata.fails("rebuild")
    assert airdata.rows("from dim_snapshot order by all") == before and len(before) == 2


def test_the_demo_never_mixes_with_a_users_data(demo, server, tmp_path):
    assert "generated demo" in demo.fails("load", "bookings", "--from", tmp_path)
    elsewhere = {"AIRDATA_LAKE": str(tmp_path / "lake"), "AIRDATA_WAREHOUSE": "postgresql://127.0.0.1:9/db"}
    Airdata(demo.path, **elsewhere, AIRDATA_SENSORS_NOMINATIM=server.url)("demo")
    assert server.requests == []
    assert not (tmp_path / "lake").exists()
    assert "--home" in Airdata(demo.path.parent).fails("query", "select 1")


def test_a_home_of_a_later_format_is_left_alone(airdata):
    airdata.path.mkdir()
    (airdata.path / "format.json").write_text(json.dumps({"format": 99}))
    assert "Upgrade airdata" in airdata.fails("status")
    assert [path.name for path in airdata.path.iterdir()] == ["format.json"]
