"""Runs as the daemon starts them: no options, and nobody waiting."""

import json
import os
import shutil
import time
from unittest.mock import patch

import dagster as dg
import pandas as pd
import pytest

from airdata_platform.defs.inbox import WORK_TAG
from airdata_platform.defs.instance import open_instance
from airdata_platform.defs.watch import LOCKED_TAG, run_lock
from airdata_platform_tests.airbnb.files import listing, serve_site, snapshot
from airdata_platform_tests.bookings.files import delivery, host
from airdata_platform_tests.defs.deployment import Deployment, checks, failure, materialised
from airdata_platform_tests.sensors.files import DAY, STUTTGART, file, serve_day, write

BOSTON = "united-states/ma/boston"
LISTINGS = f"/{BOSTON}/2024-06-22/data/listings.csv.gz"


@pytest.fixture
def deployed(airdata, server, monkeypatch):
    serve_site(server, {(BOSTON, day): {"listings": [listing(1)]} for day in ("2024-03-24", "2024-06-22")})
    monkeypatch.delitem(os.environ, "AIRDATA_AIRBNB_SITE")
    monkeypatch.delitem(os.environ, "AIRDATA_SENSORS_ARCHIVE")
    airdata.path.mkdir()
    (airdata.path / "airdata.toml").write_text(f"""
        retry_wait_seconds = 0
        inbox_settle_seconds = 0
        webhook = "{server.url}/hook/s3cret"
        [airbnb]
        site = "{server.url}"
        cities = ["Boston", "Tokyo"]
        [sensors]
        archive = "{server.url}"
        near = "57.15,-2.1,10"
    """)
    with open_instance(airdata.home) as instance:
        yield Deployment(airdata, instance)


def retries(result):
    return sum(event.is_step_up_for_retry for event in result.all_events)


def test_the_graph_runs_unbroken_from_each_source_to_its_facts(deployed):
    graph = deployed.defs.resolve_asset_graph()

    def roots(*path):
        parents = graph.get(dg.AssetKey(path)).parent_keys
        return {root for key in parents for root in roots(*key.path)} or {"/".join(path)}

    assert roots("airbnb", "fact_review") == roots("airbnb", "fact_calendar") == {"raw/airbnb"}
    assert roots("air", "fact_concentration") == {"raw/sensors"}
    assert roots("air", "city_daily") == {"raw/airbnb", "raw/monitors", "raw/sensors"}
    assert roots("gold", "fact") == {"raw/bookings"}
    assert all(graph.get(key).is_materializable and graph.get(key).description for key in graph.get_all_asset_keys())
    assert graph.get(dg.AssetKey(["air", "fact_concentration"])).freshness_policy


def test_nothing_that_contacts_a_source_starts_by_itself(deployed, server):
    automation = [*deployed.defs.sensors, *deployed.defs.schedules]
    stopped = {each.name for each in automation if each.default_status.value == "STOPPED"}
    assert stopped == {"airbnb_monthly", "airbnb_new_snapshot", "sensors_daily"}
    for name in {each.name for each in automation} - stopped:
        deployed.tick(name)
    assert server.requests == []
    assert set(deployed.instance.get_dynamic_partitions("cities")) == {"boston", "new-york-city", "seattle", "tokyo"}


def test_schedules_look_back_a_fixed_way(deployed):
    days = deployed.scheduled("sensors_daily", 2024, 3, 2, 6, 15)
    assert days == [*(f"2024-02-{n}" for n in range(24, 30)), "2024-03-01"]
    months = deployed.scheduled("airbnb_monthly", 2024, 1, 10, 5)
    assert months == ["boston|2023-11", "boston|2023-12", "tokyo|2023-11", "tokyo|2023-12"]


def test_a_new_snapshot_is_loaded_once_and_a_withdrawn_one_stays_out(deployed, airdata, server):
    [request] = deployed.tick("airbnb_new_snapshot").run_requests
    server.faults[LISTINGS] = [500] * 5
    result = deployed.run("airbnb", request.partition_key)
    assert result.success and retries(result) == 1
    assert airdata.value("select snapshot_date::varchar from dim_snapshot") == "2024-06-22"
    airdata("withdraw", "airbnb", "boston", "2024-06-22")
    assert deployed.tick("airbnb_new_snapshot").run_requests == []
    assert deployed.run("airbnb", request.partition_key).success
    assert airdata.value("select count(*) from dim_snapshot") == 0
    assert len(server.asked("get-the-data/page-data.json")) == 1


def test_a_month_with_no_snapshot_succeeds_with_that_reason(deployed):
    result = deployed.run("airbnb", "boston|2024-05")
    [raw] = result.asset_materializations_for_node("airbnb_raw")
    assert result.success and "lists no snapshot" in raw.metadata["reason"].value
    check = checks(result)["staged/airbnb/airbnb_listings:data_availability"]
    assert (check.passed, check.severity.value) == (False, "WARN") and "no rows" in check.description


def test_a_passing_fault_is_retried_three_times_but_not_from_the_cli(deployed, airdata, server):
    server.faults[LISTINGS] = [503] * 25
    result = deployed.run("airbnb", "boston|2024-06")
    assert not result.success and retries(result) == 3
    airdata.environment["AIRDATA_RETRY_WAIT_SECONDS"] = "300"
    assert "answered 503" in airdata.fails("load", "airbnb", "boston")
    assert len(server.asked(LISTINGS)) == 25
    assert "failed at" in airdata("status").out


def test_bad_data_is_not_retried_and_calls_the_webhook(deployed, server):
    cursor = deployed.tick("failure_webhook").cursor
    server.files[LISTINGS] = server.files[LISTINGS][:-20]
    result = deployed.run("airbnb", "boston|2024-06")
    assert not result.success and retries(result) == 0
    deployed.tick("failure_webhook", cursor)
    [report] = map(json.loads, server.posts)
    assert report["partition"] == "boston|2024-06" and "listings.csv.gz is cut short" in report["text"]


def test_a_day_follows_the_filter_in_the_settings_and_its_tables_are_frames(deployed, airdata, server):
    serve_day(server, file(1, ["2;1"]) | file(2, ["2;1"], at=STUTTGART))
    assert deployed.run("sensors", DAY).success
    with deployed.defs.get_asset_value_loader(deployed.instance) as loader:
        fact = loader.load_asset_value(["air", "fact_concentration"], python_type=pd.DataFrame, partition_key=DAY)
        staged = loader.load_asset_value(["staged", "sensors", "sensors_concentration"], partition_key=DAY)
    assert list(fact["sensor_id"]) == list(staged["sensor_id"]) == [1]


def test_dropped_files_are_loaded_once_they_have_settled(deployed, airdata, monkeypatch):
    inbox = airdata.path / "inbox"
    snapshot(inbox / "airbnb" / "Quincy" / "2021-07-12", listings=[listing(1)])
    write(snapshot(inbox / "airbnb" / "Salem" / "2021-07-12", listings=[listing(2)]), {"calendar.csv.gz.part": b""})
    write(inbox / "sensors", file(1, ["2;1"]))
    delivery(inbox / "bookings", hosts=[host(1)])
    with patch.dict(os.environ, AIRDATA_INBOX_SETTLE_SECONDS="3600"):
        assert deployed.tick("bookings_inbox").run_requests == []
    monkeypatch.setenv("AIRDATA_INBOX_SETTLE_SECONDS", "1")
    time.sleep(1.1)
    for source in ("airbnb", "sensors", "bookings"):
        [request] = deployed.tick(f"{source}_inbox").run_requests
        assert deployed.run(source, request.partition_key, request.run_config).success
        assert deployed.tick(f"{source}_inbox").run_requests == []
    counts = "(select max(city) from dim_listing), (select count(*) from dim_sensor), (select count(*) from dim_hosts)"
    assert airdata.rows(f"select {counts}") == [("quincy", 1, 1)]
    assert deployed.run("bookings").success


def test_a_tick_looks_at_once_when_a_file_has_settled_and_else_twice_a_minute(deployed, airdata, monkeypatch):
    cursor = deployed.tick("bookings_inbox", "none").cursor
    delivery(airdata.path / "inbox" / "bookings", hosts=[host(1)])
    monkeypatch.setenv("AIRDATA_INBOX_SETTLE_SECONDS", "3600")
    assert "No file has settled" in deployed.tick("bookings_inbox", cursor).skip_message
    monkeypatch.setenv("AIRDATA_INBOX_SETTLE_SECONDS", "0")
    tick = deployed.tick("bookings_inbox", cursor)
    assert tick.run_requests and not deployed.tick("bookings_inbox", tick.cursor).run_requests
    monkeypatch.setattr("airdata_platform.defs.inbox._SECONDS_BETWEEN_LOOKS", 0)
    assert deployed.tick("bookings_inbox", tick.cursor).run_requests


def test_a_tick_that_runs_out_of_time_asks_for_what_it_has_read(deployed, airdata, monkeypatch):
    monkeypatch.setenv("AIRDATA_INBOX_SETTLE_SECONDS", "0")
    write(airdata.path / "inbox" / "airbnb" / "Amherst", {"x.csv": b"colour,size\nred,1\n"})
    for city in ("Quincy", "Salem"):
        snapshot(airdata.path / "inbox" / "airbnb" / city / "2021-07-12", listings=[listing(1)])
    [whole] = deployed.tick("airbnb_inbox").run_requests
    monkeypatch.setattr("airdata_platform.defs.inbox._SECONDS_TO_LIST_PARTITIONS", 0)
    tick = deployed.tick("airbnb_inbox")
    [part] = tick.run_requests
    assert part.run_config["resources"]["batch"]["config"]["partitions"] == ["quincy|2021-07"]
    assert whole.partition_key == "salem|2021-07" and whole.tags[WORK_TAG] == part.tags[WORK_TAG]
    assert tick.asset_events == []


def test_a_killed_run_is_marked_as_failed_and_a_live_one_is_not(deployed, airdata):
    job = deployed.defs.resolve_job_def("load_bookings")
    started = {"status": dg.DagsterRunStatus.STARTED, "tags": {LOCKED_TAG: "true"}}
    dead, live = (deployed.instance.create_run_for_job(job, **started).run_id for _ in range(2))
    with airdata.home.lake.lock(run_lock(live)):
        deployed.tick("dead_runs", deployed.tick("dead_runs").cursor)
    assert [deployed.instance.get_run_by_id(id).status.value for id in (dead, live)] == ["FAILURE", "STARTED"]


def test_a_city_is_found_as_on_the_command_line(deployed, airdata):
    deployed.instance.add_dynamic_partitions("cities", ["Boston", "Bostn"])
    assert "Nearest: boston" in failure(deployed.run("airbnb", "Bostn|2024-06"))
    assert (
        materialised(deployed.run("airbnb", "Boston|2024-06"))["airbnb/dim_listing"]["dagster/partition_row_count"] == 1
    )
    assert airdata.value("select city from dim_snapshot") == "boston"

    deployed.tick("airbnb_cities")
    cities = deployed.instance.get_dynamic_partitions("cities")
    assert "boston" in cities and "Boston" not in cities and "Bostn" in cities
    assert deployed.states("airbnb/dim_listing", "boston|2024-06") == ["MATERIALIZED"]


def test_a_day_that_the_archive_lacks_fails_and_a_corrupt_file_is_named(deployed, server):
    server.missing = 404  # The archive's 403 would be a refusal.
    result = deployed.run("sensors", DAY)
    assert not result.success and retries(result) == 0 and "no files" in failure(result)

    [bad] = file(2, [])
    serve_day(server, file(1, ["2;1"]) | file(3, ["2;1"]) | {bad: file(2, ["2;1"])[bad][:-5] + b"\xff\xfe"})
    result = deployed.run("sensors", DAY)
    check = checks(result)["staged/sensors/sensors_concentration:data_availability"]
    assert result.success and (check.passed, check.severity.value) == (False, "WARN") and bad in check.description
    raw = materialised(result)["raw/sensors"]
    assert raw["files"] == 3
    assert {record.data["address"].rpartition("/")[2] for record in raw["delivered"].records} >= {bad}
    assert all(len(record.data["sha256"]) == 64 for record in raw["delivered"].records)


@pytest.mark.parametrize("from_failure", [False, True])
def test_a_refused_delivery_fails_again_when_its_run_is_reexecuted(deployed, airdata, from_failure):
    delivery(airdata.path / "inbox" / "bookings", hosts=[host(1, response_rate="often")])
    [request] = deployed.tick("bookings_inbox").run_requests
    result = deployed.run("bookings", None, request.run_config)
    assert "response_rate cannot be 'often'" in failure(result)
    assert "response_rate cannot be 'often'" in deployed.reexecute(result, from_failure=from_failure)

    assert "often" in airdata("status").out
    (airdata.path / "inbox" / "bookings" / "hosts.csv").unlink()
    assert "often" not in airdata("status").out


def test_a_file_that_the_inbox_cannot_load_is_named_until_it_is_gone(deployed, airdata):
    inbox = airdata.path / "inbox"
    snapshot(inbox / "airbnb", listings=[listing(1)])
    write(inbox / "bookings", {"README.txt": b"Drop exports here.", "Thumbs.db": b"\0", "pets.csv": b"cat,dog\n1,2\n"})
    for source, name in (("airbnb", "listings.csv.gz"), ("bookings", "pets.csv")):
        tick = deployed.tick(f"{source}_inbox")
        [check] = tick.asset_events
        assert tick.run_requests == [] and name in tick.skip_message
        assert not check.passed and name in check.description and "README" not in check.description
        assert f"inbox/{source}/{name}: " in airdata("status").out

        (inbox / source / name).unlink()
        assert name not in airdata("status").out
        assert [check.passed for check in deployed.tick(f"{source}_inbox", tick.cursor).asset_events] == [True]


def end_unfetched(deployed, request, status):
    """Record a run for the request that ended before it had done anything."""
    job = deployed.defs.resolve_job_def("load_bookings")
    deployed.instance.create_run_for_job(job, status=status, run_config=request.run_config, tags=request.tags)


def test_an_inbox_run_that_was_cut_off_is_started_twice_more(deployed, airdata):
    delivery(airdata.path / "inbox" / "bookings", hosts=[host(1)])
    for _ in range(3):
        [request] = deployed.tick("bookings_inbox").run_requests
        end_unfetched(deployed, request, dg.DagsterRunStatus.FAILURE)
    assert deployed.tick("bookings_inbox").run_requests == []
    assert "inbox/bookings/hosts.csv: not loaded yet" in airdata("status").out


@pytest.mark.parametrize("with_its_config", [True, False])
def test_a_terminated_inbox_run_loads_the_files_when_it_is_launched_again(deployed, airdata, with_its_config):
    delivery(airdata.path / "inbox" / "bookings", hosts=[host(1)])
    [request] = deployed.tick("bookings_inbox").run_requests
    end_unfetched(deployed, request, dg.DagsterRunStatus.CANCELED)
    assert deployed.tick("bookings_inbox").run_requests == []
    assert deployed.run("bookings", None, request.run_config if with_its_config else None).success
    assert airdata.value("select count(*) from dim_hosts") == 1


def test_dropped_files_do_not_come_back_over_a_withdrawal_even_if_the_cache_is_lost(deployed, airdata):
    dropped = snapshot(airdata.path / "inbox" / "airbnb" / "boston" / "2021-07-12", listings=[listing(1)])
    assert deployed.run_inbox("airbnb").success
    sound = (dropped / "listings.csv.gz").read_bytes()

    for content, is_sound in ((sound[:-20], False), (sound, True)):
        (dropped / "listings.csv.gz").write_bytes(content)
        for request in deployed.tick("airbnb_inbox").run_requests:
            assert deployed.run("airbnb", request.partition_key, request.run_config, request.tags).success == is_sound
        assert ("damaged" in airdata("status").out) != is_sound
    assert deployed.states("staged/airbnb/airbnb_listings", "boston|2021-07") == ["MATERIALIZED"]

    airdata("withdraw", "airbnb", "boston", "2021-07-12")
    shutil.rmtree(airdata.path / "lake" / "cache" / "inbox")
    assert deployed.tick("airbnb_inbox").run_requests == []
