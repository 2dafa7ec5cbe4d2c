"""Damaged downloads, gaps, and which days `status` calls whole."""

import gzip
import hashlib
import json
import shutil

import duckdb
import pyarrow as pa
import pytest

from airdata_platform.errors import AirdataError, Gap
from airdata_platform.lake.raw import RawPartition, load_hash
from airdata_platform.sources.sensors.completeness import coverage_lines, record_move
from airdata_platform.sources.sensors.find import delivered_files
from airdata_platform.sources.sensors.keeping.bundles import BUNDLE, INDEX
from airdata_platform.sources.sensors.selection import Selection
from airdata_platform.tables.arrow import arrow_schema
from airdata_platform.tables.ledger import LOADS
from airdata_platform_tests.intake import deliver
from airdata_platform_tests.sensors.files import (
    DAY,
    STUTTGART,
    file,
    pick,
    serve_day,
    staged_day,
    wobbling,
    write,
    zipped,
)
from airdata_platform_tests.sensors.loads import in_ui

[(NAME, GOOD)] = file(1, wobbling(9, 5, 2)).items()
OTHER = file(2, ["2;1"])
DAMAGED = {
    "page": (NAME, b"<html>Bad gateway</html>\n"),
    "empty": (NAME, b""),
    "half": (NAME, GOOD[: len(GOOD) // 2]),
    "half gzipped": (f"{NAME}.gz", gzip.compress(GOOD)[:150]),
}


class Accounts:
    """Stands in for a warehouse that holds the staged day's `ops.loads`."""

    def __init__(self, loads):
        self._loads = loads

    def name(self, table):
        return "loads"

    def rows(self, sql):
        with duckdb.connect() as engine:
            engine.register("loads", pa.Table.from_pylist(self._loads, arrow_schema(LOADS)))
            return engine.execute(sql).fetchall()


@pytest.fixture
def raw(airdata):
    return RawPartition(airdata.home.lake, "sensors", DAY)


@pytest.fixture
def fetch(airdata, server, raw):
    def run(origin=server.url, **filters):
        server.requests.clear()
        deliver(airdata.home, "sensors", path=str(origin), start=DAY, **filters)

    return run


@pytest.fixture
def status(airdata):
    """The kinds of day that `status` shows."""

    def kinds():
        lines = coverage_lines(airdata.home.lake, Accounts(staged_day(airdata)["loads"]))
        return [line.partition(":")[0] for line in lines]

    return kinds


def deliver_as_the_first_release(raw, folder, files, origin):
    """Its indexes have five values a file."""
    index = [[name, f"{origin}/{name}", hashlib.sha256(data).hexdigest(), 0, None] for name, data in files.items()]
    write(folder, {BUNDLE: zipped(files), INDEX: json.dumps(index).encode()})
    raw.deliver(DAY, [raw.keep(folder / name, name, origin) for name in (BUNDLE, INDEX)])


@pytest.mark.parametrize("damage", DAMAGED)
def test_a_damaged_file_is_fetched_again_until_it_is_good(airdata, server, raw, fetch, status, damage):
    name, data = DAMAGED[damage]
    serve_day(server, {name: data} | OTHER)
    fetch()
    assert status()[0] == "incomplete"

    serve_day(server, {name: data.replace(b"Bad", b"Worse")})
    fetch()
    assert len(server.asked(name)) == 1 and len(raw.deliveries()) == 1

    serve_day(server, {name: gzip.compress(GOOD) if name.endswith(".gz") else GOOD})
    fetch()
    assert status() == ["whole"]
    assert pick(staged_day(airdata)["loads"], "rows_read", "rows_kept", "note") == [(48, 48, None), (1, 1, None)]
    fetch()
    assert [path for path, _ in server.requests] == [f"/2023/{DAY}/"]


def test_a_page_in_answer_to_a_probe_does_not_hide_the_sensor(airdata, server, fetch):
    serve_day(server, {NAME: DAMAGED["page"][1]} | OTHER)
    fetch(country="GB")
    serve_day(server, {NAME: GOOD})
    fetch(country="GB")
    assert pick(staged_day(airdata)["sightings"], "sensor_id") == [1, 2]


def test_a_damaged_file_that_the_first_release_kept_is_fetched_again(server, raw, fetch, status, tmp_path):
    deliver_as_the_first_release(raw, tmp_path, {NAME: DAMAGED["half"][1]} | OTHER, server.url)
    assert status() == ["not known to be whole (load it again to find out)", "with a file cut short"]
    serve_day(server, {NAME: GOOD} | OTHER)
    fetch()
    assert len(server.asked(".csv")) == 1 and status() == ["whole"]


def test_raw_alone_knows_that_a_day_is_filtered(airdata, server, raw, fetch, status):
    serve_day(server, {NAME: GOOD} | OTHER)
    fetch(ids=[1])
    shutil.rmtree(airdata.path / "lake" / "cache", ignore_errors=True)
    assert status() == ["filtered (sensor 1)"]

    before = load_hash(raw.deliveries(), 1)
    fetch(ids=[1], types=["sds011"])
    assert load_hash(raw.deliveries(), 1) == before
    fetch()
    assert status() == ["whole"]


def test_a_day_that_passed_over_a_sensor_that_had_moved_in_is_incomplete(server, raw, fetch, status):
    serve_day(server, {NAME: GOOD} | file(2, ["2;1"], at=STUTTGART))
    fetch(country="GB")
    assert record_move(raw.lake, [DAY], "country DE") == [] and status() == ["filtered (country GB)"]
    assert record_move(raw.lake, [DAY], "country GB") == [DAY] and status() == ["incomplete (a sensor has moved"]
    fetch(country="GB")
    assert status() == ["filtered (country GB)"]


def test_days_of_the_first_release_are_unknown_until_one_listing_settles_them(server, raw, fetch, status, tmp_path):
    deliver_as_the_first_release(raw, tmp_path, OTHER, server.url)
    assert status() == ["not known to be whole (load it again to find out)"]
    serve_day(server, OTHER)
    fetch()
    assert status() == ["whole"] and len(server.requests) == 1


def test_files_on_disk_make_no_whole_day(server, raw, fetch, status, tmp_path):
    folder = write(tmp_path / "in", OTHER)
    fetch(folder)
    assert status() == ["from files on disk, not compared with the archive"]
    serve_day(server, {NAME: GOOD})
    fetch()
    assert status() == ["whole"]

    for delivery in raw.active():
        raw.set_aside(delivery, "withdrawn")
    fetch(folder)
    assert status() == ["incomplete"]


def test_a_day_that_the_archive_lacks_is_a_gap_unless_it_is_held(airdata, server, raw, fetch, tmp_path, monkeypatch):
    monkeypatch.setenv("AIRDATA_SENSORS_ARCHIVE", server.url)
    with pytest.raises(Gap) as caught:
        in_ui(airdata.home, DAY)
    assert "Materialise the day again" in caught.value.in_ui
    assert coverage_lines(raw.lake, None) == [f"gap in the source: 1 day: {DAY}"]
    fetch(write(tmp_path / "in", OTHER))
    assert "loaded earlier stay" in in_ui(airdata.home, DAY)[DAY]


def test_the_catalog_gets_the_days_real_files(server, raw, fetch, tmp_path):
    deliver_as_the_first_release(raw, tmp_path, OTHER, f"{server.url}/2023/{DAY}")
    folder = serve_day(server, files := {NAME: GOOD} | OTHER)
    fetch()
    assert {(each.name, each.address, each.sha256, each.size) for each in delivered_files(raw)} == {
        (name, server.url + folder + name, hashlib.sha256(data).hexdigest(), len(data)) for name, data in files.items()
    }


@pytest.mark.parametrize("typed", [{"city": None, "near": "57,-2"}, {"city": "Xqzzy", "near": None}])
def test_in_the_ui_a_message_advises_a_setting(typed):
    with pytest.raises(AirdataError, match="--near") as caught:
        Selection.typed([], [], None, **typed)
    assert "sensors.near" in caught.value.in_ui and "--" not in caught.value.in_ui
