"""What makes a delivery, and what is left when an earlier one is withdrawn."""

import shutil

import duckdb
import pytest

from airdata_platform.errors import AirdataError, BadInput
from airdata_platform.lake.raw import raw_partitions
from airdata_platform.sources.bookings.deliveries import next_partition
from airdata_platform.sources.bookings.fetch import requests_for
from airdata_platform.sources.bookings.loader import LOADER
from airdata_platform.sources.bookings.withdrawal import keep_shared_files
from airdata_platform_tests.bookings.files import (
    booking,
    deliver_as_first_release,
    delivery,
    host,
    listing,
    stage,
    staged,
)

SHARED = {"hosts": [host(1)], "listings": [listing(1)]}


@pytest.mark.parametrize("second_folder", ["first", "second"])
def test_a_full_export_repeats_the_files_that_it_shares_but_undoes_no_correction(airdata, tmp_path, second_folder):
    stage(airdata, delivery(tmp_path / "first", bookings=[booking("a")], **SHARED))
    [corrected] = stage(airdata, delivery(tmp_path / "correction", hosts=[host(1, response_rate=50)]))["hosts"]
    folder = delivery(tmp_path / second_folder, bookings=[booking("b")], **SHARED)
    second = stage(airdata, folder)
    assert [len(second[name]) for name in ("bookings", "hosts", "listings")] == [1, 1, 1]
    assert second["hosts"][0]["precedence"] < corrected["precedence"]
    assert requests_for(airdata.home, str(folder)) == requests_for(airdata.home, str(tmp_path / "first")) == []


def test_a_folder_that_collects_files_delivers_each_once_and_says_so(airdata, tmp_path, capsys):
    stage(airdata, delivery(tmp_path / "in", monday=[booking("a")], **SHARED))
    folder = delivery(tmp_path / "in", tuesday=[booking("b")], rota=[{"listing_id": 1, "city": "Sample"}])
    requests_for(airdata.home, str(folder))
    said = capsys.readouterr().err
    assert "Using tuesday.csv." in said and "monday.csv is in delivery 1" in said and "Left out: rota.csv" in said
    second = stage(airdata, folder)
    assert [row["booking_id"] for row in second["bookings"]] == ["b"] and second["hosts"]


def test_new_upstream_bookings_bring_their_unchanged_listings_and_hosts(airdata, tmp_path):
    path = tmp_path / "theirs.duckdb"
    listings = [listing(1), listing(2, host_id=2)]
    folder = delivery(tmp_path, bookings=[booking("a", currency="eur")], listings=listings, hosts=[host(1), host(2)])
    with duckdb.connect(path) as theirs:
        theirs.execute("create schema staging")
        for name in ("bookings", "listings", "hosts"):
            theirs.execute(f"create table staging.{name} as from '{folder / name}.csv'")
    first = stage(airdata, path)
    with duckdb.connect(path) as theirs:
        theirs.execute(
            "insert into staging.bookings select * replace ('b' as booking_id, 2 as listing_id) from staging.bookings"
        )
    second = stage(airdata, path)
    assert [(row["booking_id"], row["currency"]) for row in second["bookings"]] == [("b", "EUR")]
    assert [(row["listing_id"], row["host_id"]) for row in second["listings"]] == [(2, 2)]
    assert [row["host_id"] for row in second["hosts"]] == [2]
    assert second["hosts"][0]["precedence"] <= first["hosts"][1]["precedence"]
    assert requests_for(airdata.home, str(path)) == []


@pytest.mark.parametrize(("second_export", "kept"), [("shares", True), ("is gone", True), ("has only bookings", False)])
def test_files_that_the_first_release_left_out_of_a_later_delivery_are_kept(airdata, tmp_path, second_export, kept):
    first = delivery(tmp_path / "first", bookings=[booking("a")], **SHARED)
    second = delivery(tmp_path / "second", bookings=[booking("b")], **(SHARED if kept else {}))
    withdrawn = deliver_as_first_release(airdata, *sorted(first.iterdir()))
    deliver_as_first_release(airdata, second / "bookings.csv")
    if second_export == "is gone":
        shutil.rmtree(second)
    assert keep_shared_files(airdata.home, [withdrawn]) == ["000003"] * kept
    assert [len(staged(airdata, "000003")[name]) for name in ("bookings", "hosts", "listings")] == [0, kept, kept]
    assert keep_shared_files(airdata.home, [withdrawn]) == ["000003"] * kept


def test_what_the_first_release_admitted_still_stages_with_a_note(airdata, tmp_path):
    rows = [booking("a", booking_amount=914716018649867, check_in="after 3 pm"), booking("b", check_in="")]
    folder = delivery(tmp_path / "in", bookings=rows, copy=[booking("b", nights_booked=9)])
    tables = staged(airdata, deliver_as_first_release(airdata, *sorted(folder.iterdir())))
    assert [row["booking_amount"] for row in tables["bookings"]] == [None, 100, 100]
    notes = " ".join(row["note"] for row in tables["loads"])
    assert "past the limit" in notes and "check_in and check_out are not loaded" in notes and "disagree" in notes


def test_a_fault_is_blamed_on_the_table_that_the_file_is_meant_for(airdata, tmp_path):
    with pytest.raises(BadInput) as refusal:
        stage(airdata, delivery(tmp_path / "in", bookings=[booking("a")], hosts=[host(1, response_rate=101)]))
    assert refusal.value.table == "bookings_hosts"


@pytest.mark.parametrize(
    "content", [b"Call the cleaner", b"listing_id,date,available,city\n1,2025-01-01,t,Sample", b""]
)
def test_another_kind_of_file_in_the_inbox_uses_no_number(airdata, tmp_path, content):
    (tmp_path / "bookings.csv").write_bytes(content)
    with pytest.raises(AirdataError, match=r"bookings\.csv"):
        LOADER.inbox.requests_for(airdata.home, tmp_path, "bookings.csv")
    assert next_partition(airdata.home.lake) == "000001"


def test_an_inbox_file_that_was_kept_but_never_published_is_asked_for_again(airdata, tmp_path):
    stage(airdata, delivery(tmp_path / "inbox", hosts=[host(1)]) / "hosts.csv")
    requests = LOADER.inbox.requests_for(airdata.home, tmp_path / "inbox", "hosts.csv")
    assert [request.partition for request in requests] == raw_partitions(airdata.home.lake, "bookings") == ["000001"]
