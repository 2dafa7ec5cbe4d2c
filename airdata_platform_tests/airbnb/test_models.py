"""What spans snapshots, through the whole pipeline."""

from datetime import date, timedelta

import pytest

from airdata_platform_tests.airbnb.files import listing, night, review, snapshot
from airdata_platform_tests.driver import Airdata

A, B, PARTIAL, C, D = (date(2021, month, day) for month, day in ((1, 10), (4, 10), (7, 2), (7, 30), (10, 10)))
OPEN = date(9999, 12, 31)


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    root = tmp_path_factory.mktemp("models")
    crowd = [listing(n, host_id=n) for n in range(10, 20)]
    snapshot(
        root / "boston" / str(A),
        listings=[*crowd, listing(1), listing(2), listing(3, number_of_reviews_ltm=5), listing(4)],
        reviews=[review(1, 1, comments="old"), review(2, 4)],
        calendar=[night(1, "2021-01-16", "$150.00"), night(1, "2021-01-17"), night(1, "2021-01-23", available="f")],
    )
    snapshot(root / "boston" / str(B), listings=[*crowd, listing(1, name="Renamed"), listing(3, host_id=8)])
    snapshot(root / "boston" / str(PARTIAL), listings=crowd[:3])
    snapshot(
        root / "boston" / str(C),
        listings=[*crowd, listing(1), listing(2), listing(3, host_id=8, last_scraped="2021-08-02")],
        reviews=[review(1, 1, comments="new")],
        calendar=[night(1, "2021-07-31"), night(1, "2021-08-01")],
    )
    snapshot(root / "boston" / str(D), listings=[*crowd, listing(1), listing(2), listing(3, host_id=8)])
    snapshot(root / "cambridge" / str(D), listings=[listing(1)], calendar=[night(1, "2021-10-16")])
    airdata = Airdata(root / "home")
    airdata("load", "airbnb", "boston", "cambridge", "--from", root)
    return airdata


def history(airdata, listing_id):
    where = f"city = 'boston' and listing_id = {listing_id}"
    return airdata.rows(f"select valid_from, valid_to, host_id from dim_listing_history where {where} order by 1")


def test_neither_a_name_nor_a_partial_scrape_opens_a_version(loaded):
    assert loaded.rows("select snapshot_date from dim_snapshot where looks_partial") == [(PARTIAL,)]
    assert history(loaded, 1) == [(A, OPEN, 7)]


def test_history_shows_gaps_and_new_hosts(loaded):
    assert history(loaded, 2) == [(A, B, 7), (C, OPEN, 7)]
    assert history(loaded, 3) == [(A, B, 7), (B, OPEN, 8)]
    assert history(loaded, 4) == [(A, B, 7)]


def test_reviews_outlive_their_listing_and_take_the_newest_text(loaded):
    assert loaded.rows("select review_id, comments, neighbourhood from fact_review order by 1") == [
        (1, "new", "Centre"),
        (2, "Generated.", "Centre"),
    ]
    assert loaded.value("select count(*) from dim_reviewer") == 2


def test_a_listing_may_be_in_two_cities_but_a_host_is_one_row(loaded):
    assert loaded.value("select count(*) from dim_listing join dim_host using (host_id) where listing_id = 1") == 2


def test_the_plain_calendar_is_of_the_newest_snapshot_or_nothing(loaded):
    assert loaded.rows("select city, price, constant_price from fact_calendar") == [("cambridge", None, 100)]


def test_saturday_price_names_a_snapshot_that_can_answer(loaded):
    [newest] = loaded.ask("saturday-price", city="Boston", neighbourhood="centre")
    assert newest["mean_saturday_price"] is None and f"snapshot={A}" in newest["note"]
    assert loaded.ask("saturday-price", city="boston", snapshot=A)[0]["mean_saturday_price"] == 150


def test_hosts_with_several_listings(loaded):
    [row] = loaded.ask("multi-listing-hosts", city="boston", neighbourhood="Centre")
    assert (row["host_id"], row["listings_in_city"]) == ("7", 2)


def test_estimates_are_null_where_reviews_are_unknown(loaded):
    sql = "select estimated_nights, estimated_revenue from fact_listing_snapshot where listing_id = 3"
    assert loaded.rows(f"{sql} order by snapshot_date")[:2] == [(30, 3000), (None, None)]


def test_dim_date_agrees_with_the_calendar(loaded):
    days = [date(2008, 1, 1) + timedelta(n) for n in range((date(2050, 1, 1) - date(2008, 1, 1)).days)]
    assert loaded.rows("select * from dim_date order by 1") == [
        (day, day.year, day.month, day.isocalendar().week, day.day, day.isoweekday(), f"{day:%A}") for day in days
    ]


@pytest.mark.parametrize(
    ("params", "hint"),
    [
        (["city=bostn"], "Nearest: boston"),
        (["city=boston", "neighbourhood=Center'; drop table x"], "Nearest: Centre"),
        (["city=boston", "snapshot=2020-01-01"], "Held: 2021-01-10"),
        (["city=boston", "snapshot=2020/1"], "no snapshot of 2020-01. Held: 2021-01-10"),
        (["town=boston"], "It takes city"),
        ([], "Cities held: boston, cambridge"),
    ],
)
def test_an_unknown_name_gets_the_nearest(loaded, params, hint):
    assert hint in loaded.fails("query", "listings", *(word for pair in params for word in ("--param", pair)))
