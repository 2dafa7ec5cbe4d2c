"""What a host's exports and calendars add up to."""

import json
import random
from datetime import date
from decimal import Decimal

import pytest

from airdata_platform.lake.raw import RawPartition, raw_partitions
from airdata_platform_tests.bookings.books import Books
from airdata_platform_tests.bookings.files import (
    GUEST,
    PHONE,
    as_csv,
    calendar,
    deliver,
    host_books,
    line,
    loose_line,
    payout,
    reservation,
    without,
    write_settings,
)
from airdata_platform_tests.driver import REAL, Airdata, needs_real_files

COMPARED = ("obt", "money_lines", "listing_performance", "revenue_by_listing", "revenue_by_stay_month")
BLOCKED = "Airbnb (Not available)"
BY_LISTING = ("revenue_by_listing", "listing_name, currency, bookings, nights, revenue")
MARCH, APRIL, MAY = (date(2025, month, 1) for month in (3, 4, 5))


def books_of(airdata, *paths, listing="Loft"):
    for path in paths:
        deliver(airdata, path, listing=listing if path.suffix == ".ics" else None)
    return Books(airdata)


@pytest.fixture
def in_both_orders(tmp_path):
    """Call it with files' contents, and then with what to ask of `Books.rows`, which must not depend on the order."""

    def load(*contents, settings=""):
        paths = [tmp_path / f"{n}.{'ics' if isinstance(rows, bytes) else 'csv'}" for n, rows in enumerate(contents)]
        for path, rows in zip(paths, contents, strict=True):
            path.write_bytes(rows if isinstance(rows, bytes) else as_csv(rows))
        homes = [Airdata(tmp_path / name) for name in ("forwards", "backwards")]
        for home in homes:
            write_settings(home, settings)
        forwards, backwards = books_of(homes[0], *paths), books_of(homes[1], *paths[::-1])

        def rows(*question):
            assert forwards.rows(*question) == backwards.rows(*question)
            return forwards.rows(*question)

        return rows

    return load


def test_every_line_counts_once_and_equal_lines_of_one_export_all_count(in_both_orders):
    twice = [loose_line("Misc Credit", "10.00")] * 2
    resolution = line("Resolution Payout", amount="25.00", Listing="")
    first = [line("Reservation"), line("Pass Through Tot", amount="12.00"), resolution, *twice, payout("537.00")]
    second = [*first, line("Adjustment", amount="-100.00", on="03/25/2025")]
    rows = in_both_orders(first, second, without(first, "Confirmation code"))
    assert rows(*BY_LISTING) == [("Loft", "USD", 1, 2, 417), (None, "USD", 0, 0, 20)]
    assert rows("money_lines", "count(*), sum(amount), sum(paid_out)") == [(7, 437, 537)]


def test_codes_that_were_written_over_do_not_make_one_stay_of_all(in_both_orders):
    later = line("Reservation", "XXXX", start="03/20/2025", end="03/22/2025")
    assert in_both_orders([line("Reservation", "XXXX"), later])(*BY_LISTING) == [("Loft", "USD", 2, 4, 960)]


def test_a_stay_without_a_code_is_the_one_with_its_dates_that_was_not_cancelled(in_both_orders):
    reservations = [reservation("HM0", "Canceled by guest", earnings="$0.00"), reservation("HM1")]
    rows = in_both_orders(reservations, [line("Reservation", "")])
    assert rows("obt", "booking_id, total_amount, currency") == [("HM0", 0, "USD"), ("HM1", 480, "USD")]


def test_a_cancelled_stay_keeps_what_it_was_paid_and_currencies_stay_apart(in_both_orders):
    lines = [line("Reservation", amount="240.00"), line("Resolution Payout", amount="30.00", Currency="EUR")]
    rows = in_both_orders([reservation("HM1", "Canceled by guest", earnings="$240.00")], lines)
    assert rows(*BY_LISTING) == [("Loft", "EUR", 0, 0, 30), ("Loft", "USD", 1, 0, 240)]
    assert rows("revenue_by_stay_month", "month, stays, nights, revenue") == [(MARCH, 0, 0, 30), (MARCH, 0, 0, 240)]


def test_newer_earnings_say_when_a_stay_was(in_both_orders):
    rows = in_both_orders([reservation("HM1")], [line("Reservation", amount="700.00", end="03/17/2025", nights=3)])
    assert rows(*BY_LISTING) == [("Loft", "USD", 1, 3, 700)]


def test_upcoming_earnings_give_way_to_what_was_paid_and_to_a_cancellation(in_both_orders):
    april = ("04/02/2025", "04/01/2025", "04/03/2025")
    upcoming = [
        line("Reservation"),
        line("Reservation", "HM2", "70.00", *april),
        line("Reservation", "HM3", "9", *april),
    ]
    paid = [line("Reservation", amount="450.00", on="03/16/2025"), payout("1.00", "03/01/2025")]
    cancelled = [reservation("HM3", "Canceled by guest", earnings="", Booked="2025-02-02")]
    rows = in_both_orders(without(upcoming, "Paid out"), paid, cancelled)
    assert rows("money_lines", "booking_id, amount, is_expected", "amount > 0") == [
        ("HM1", 450, False),
        ("HM2", 70, True),
    ]


def test_a_cancellation_alone_shows_which_export_is_the_newer(in_both_orders):
    older = [reservation("HM1"), reservation("HM2"), reservation("HM3", Booked="2025-03-01")]
    newer = [reservation("HM1", "Canceled by guest"), reservation("HM2", earnings="$500.00")]
    rows = in_both_orders(older, newer)
    assert rows("obt", "is_cancelled, total_amount", "booking_id < 'HM3'") == [(False, 500), (True, 480)]


def test_a_listing_is_followed_through_many_names_but_a_moved_booking_joins_none(in_both_orders):
    def export(n):
        rows = [reservation(f"HM{each}", Listing=f"Name {n}", Booked=f"2025-02-0{each}") for each in (n, n + 1)]
        return [*rows, reservation("HM-barn", Listing="Barn"), reservation("HM-moved", Listing="Barn") if n > 1 else {}]

    exports = [[row or reservation("HM-moved", Listing="Name 1") for row in export(n)] for n in (1, 2, 3, 4)]
    assert in_both_orders(*exports)("revenue_by_listing", "listing_name, bookings") == [("Barn", 2), ("Name 4", 5)]


def test_a_setting_joins_names_that_share_no_booking(in_both_orders):
    exports = [[reservation(f"HM{name}", Listing=name)] for name in ("A", "B", "D")]
    rows = in_both_orders(*exports, settings='[bookings.listings]\nA = "B"\nB = "C"')
    assert rows("revenue_by_listing", "listing_name, bookings") == [("C", 2), ("D", 1)]


def test_a_newer_feed_takes_over_from_its_day_and_another_companys_adds_to_it(in_both_orders):
    older = calendar(("20250303", "20250306", BLOCKED), ("20250410", "20250420", BLOCKED))
    newer = calendar(("20250415", "20250417", BLOCKED), ("20250501", "20250504", "Reserved"), stamp="20250401T000000Z")
    other = calendar(("20250315", "20250318", "Blocked"), stamp=None, company="Other")
    rows = in_both_orders([reservation("HM1")], older, newer, other)
    assert rows("listing_performance", "month, nights, nights_blocked, nights_unpriced, revenue, revpar") == [
        (MARCH, 2, 5, 0, 480, Decimal("18.46")),
        (APRIL, 0, 2, 0, 0, 0),
        (MAY, 3, 0, 3, None, None),
    ]


def test_a_calendars_codes_show_whose_it_is(in_both_orders):
    feed = calendar(("20250314", "20250316", "Reserved", "HM1"), ("20250320", "20250331", BLOCKED))
    rows = in_both_orders([reservation("HM1", Listing="Bright loft")], feed)
    assert rows("listing_performance", "listing_name, nights, nights_available") == [("Bright loft", 2, 20)]


def test_any_order_gives_the_same_tables(tmp_path):
    paths, results = list(host_books(tmp_path / "in").values()), []
    for turn in range(4):
        books = books_of(Airdata(tmp_path / str(turn)), *paths)
        results.append([books.rows(model) for model in COMPARED])
        paths = random.Random(turn).sample(paths, len(paths)) if turn else paths[::-1]
    assert results[1:] == results[:1] * 3


def test_withdrawing_any_one_delivery_gives_the_tables_of_the_others(tmp_path):
    paths = list(host_books(tmp_path / "in").values())
    for number, withdrawn in enumerate(paths):
        airdata = Airdata(tmp_path / f"all-{number}")
        books_of(airdata, *paths)
        raw = RawPartition(airdata.home.lake, "bookings", raw_partitions(airdata.home.lake, "bookings")[number])
        [delivery] = raw.active()
        assert [file.name for file in delivery.files] == [withdrawn.name]
        raw.set_aside(delivery, "withdrawn")
        left = Books(airdata)
        new = books_of(Airdata(tmp_path / f"others-{number}"), *(path for path in paths if path != withdrawn))
        assert [left.rows(model) for model in COMPARED] == [new.rows(model) for model in COMPARED]


def test_a_hosts_loads_and_a_withdrawal_equal_a_new_home(airdata, tmp_path, monkeypatch):
    monkeypatch.delenv("AIRDATA_BOOKINGS_AMOUNT_IS")

    def assert_as_new():
        new = Books(airdata)
        for model in COMPARED:
            assert airdata.rows(f"select * from gold.{model} order by all") == new.rows(model)

    files = host_books(tmp_path / "in")
    first = tmp_path / "first"
    first.mkdir()
    for name in ("older.csv", "winter.csv"):
        files[name].rename(first / name)
    airdata("load", "bookings", "--from", first)
    said = airdata("load", "bookings", "--from", tmp_path / "in", "--listing", "Loft").err
    assert_as_new()
    assert "1,400.00 USD, which agrees with what was paid out" in said
    assert "the stays HM2 and HM3 overlap, and share the night of 2025-04-06" in said
    assert "warn: stays_overlap" in airdata("status").out

    figures = "listing_name month nights nights_available occupancy revenue average_daily_rate revpar length_of_stay"
    performance = airdata.ask("listing-performance")
    assert [[row[name] for name in figures.split()] for row in performance] == [
        ["Loft", "2025-01-01", 17, 31, 0.5484, 1700, 100, 54.84, 40],
        ["Loft", "2025-02-01", 23, 28, 0.8214, 2300, 100, 82.14, None],
        ["Loft", "2025-03-01", 4, 31, 0.129, 680, 170, 21.94, 2],
        ["Loft", "2025-04-01", 7, 20, 0.35, 750, 114.29, 37.5, 4],
        [None, "2025-03-01", 0, None, None, -30, None, None, None],
    ]
    assert (performance[0]["lead_time_days"], performance[0]["fees"]) == (26, "with cleaning fee, less service fee")
    for query in ("revenue-by-month", "revenue-by-stay-month", "revenue-by-listing", "revenue-by-host"):
        assert sum(row["revenue"] for row in airdata.ask(query)) == 5400
    assert json.loads(airdata("cite", "--format", "json", "--with-private").out)["sources"][0]["settings"] == {}
    everything = repr(airdata.tables(("landing", "bronze", "silver", "gold", "ops"))) + said
    assert GUEST not in everything and PHONE not in everything

    airdata("withdraw", "bookings", "2")
    assert_as_new()
    assert airdata.rows("select listing_name, bookings from revenue_by_listing order by 1") == [
        ("Loft", 1),
        ("Old loft", 3),
    ]


@needs_real_files
@pytest.mark.parametrize(
    ("case", "names", "wanted"),
    [
        ("airbnb-earnings-export", ["earnings.csv", "reservation-rows.csv"], (2, 72, 3650)),
        ("airbnb-export-in-french", ["reservations.csv"], (2, 3, Decimal("1210.50"))),
        ("exports-out-of-order", ["newer.csv", "older.csv"], (4, 11, 1750)),
        ("exports-out-of-order", ["."], (4, 11, 1750)),
        ("host-export", ["input"], (1, 2, 480)),
    ],
)
def test_the_known_cases_of_exports(airdata, case, names, wanted):
    books = books_of(airdata, *(REAL / "cases" / case / name for name in names))
    assert books.rows("revenue_by_listing", "bookings, nights, revenue") == [wanted]


@needs_real_files
def test_the_known_case_of_a_calendar(airdata):
    folder = REAL / "cases/calendar-with-blocks"
    books = books_of(airdata, folder / "reservations.csv", folder / "calendar.ics", listing="Made-up loft")
    assert books.rows("listing_performance", "nights, nights_available, occupancy, revpar") == [(10, 20, 0.5, 55)]
