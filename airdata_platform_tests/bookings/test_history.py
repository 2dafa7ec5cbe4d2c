"""The history of bookings, listings and hosts, and the revenue that follows from it, through whole loads."""

import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest

from airdata_platform_tests.bookings.files import booking, delivery, host, listing
from airdata_platform_tests.driver import REAL, ROOT, Airdata, expected, needs_real_files
from airdata_platform_tests.models.project import run_by_hand

OPEN = datetime(9999, 12, 31)


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    root = tmp_path_factory.mktemp("bookings")
    airdata = Airdata(root / "home")
    first = delivery(
        root / "1",
        bookings=[
            booking("early", date="2024-06-01"),
            booking("january", date="2025-01-15"),
            booking("february", date="2025-02-15", booking_amount="33.33", nights_booked=3),
            booking("march", date="2025-03-15"),
            booking("cancelled", date="2025-03-16"),
            booking("twice", 2, at="2025-03-02", nights_booked=5),
            booking("twice", 2, at="2025-03-01"),
        ],
        listings=[listing(1, 300, "2025-03-01"), listing(2, "99.60", bathrooms=1.5), listing(3, "")],
        hosts=[host(1), host(2, response_rate="")],
    )
    second = delivery(
        root / "2",
        bookings=[
            booking("cancelled", date="2025-03-16", booking_status="Cancelled"),
            booking("orphan", 9, at="2020-01-01"),
        ],
        listings=[listing(1, 200, "2025-02-01"), listing(1, 100, "2025-01-01")],
    )
    for folder in (first, second):
        airdata("load", "bookings", "--from", folder)
    return airdata


def fact(airdata, id, columns):
    [row] = airdata.rows(f"select {columns} from gold.fact where booking_id = '{id}'")
    return row


def test_a_row_stamped_before_the_newest_is_loaded_and_its_missing_listing_is_warned_about(loaded):
    assert fact(loaded, "orphan", "total_amount, price_per_night") == (200, None)
    assert "warn: fact_has_listing (1 rows)" in loaded("status").out


def test_a_cancellation_with_the_same_stamp_wins(loaded):
    assert fact(loaded, "cancelled", "booking_status") == ("cancelled",)
    assert loaded.value("select count(*) from bronze.bronze_bookings where booking_id = 'cancelled'") == 2


def test_a_key_twice_in_a_delivery(loaded):
    assert loaded.rows("select nights_booked from silver.silver_bookings where booking_id = 'twice'") == [(5,)]
    assert loaded.value("select count(*) from dim_bookings where booking_id = 'twice'") == 2


def test_older_versions_that_arrive_last_take_their_places(loaded):
    assert loaded.rows(
        "select price_per_night, dbt_valid_to from dim_listings where listing_id = 1 order by dbt_valid_from"
    ) == [
        (100, datetime(2025, 2, 1)),
        (200, datetime(2025, 3, 1)),
        (300, OPEN),
    ]


def test_each_booking_has_the_price_of_its_date_and_says_if_that_is_assumed(loaded):
    prices = [
        fact(loaded, id, "price_per_night, listing_is_assumed") for id in ("early", "january", "february", "march")
    ]
    assert prices == [(100, True), (100, False), (200, False), (300, False)]
    assert loaded.rows("select distinct price_per_night from obt where listing_id = 1") == [(300,)]


def test_missing_values_stay_null_and_a_host_with_no_booking_is_kept(loaded):
    assert loaded.rows("select price_per_night_tag from silver.silver_listings order by listing_id") == [
        ("high",),
        ("low",),
        (None,),
    ]
    assert loaded.rows("select response_rate_quality from dim_hosts order by host_id") == [("GOOD",), (None,)]


def test_cents_and_half_baths_are_exact(loaded):
    assert fact(loaded, "february", "total_amount") == (Decimal("99.99"),)
    assert loaded.rows("select bathrooms, price_per_night from obt where listing_id = 2") == [(1.5, Decimal("99.60"))]


def test_revenue_leaves_cancelled_bookings_out(loaded):
    march = {
        "month": "2025-03-01",
        "bookings": 4,
        "cancelled": 1,
        "nights": 9,
        "revenue": 900,
        "average_daily_rate": 100,
        "currency": None,
    }
    assert loaded.ask("revenue-by-month")[-1] == march
    assert loaded.ask("cancellation-rate")[-1]["cancellation_rate"] == 0.25
    assert [row["revenue"] for row in loaded.ask("revenue-by-listing")] == [699.99, 500, 200]
    assert [(row["host_id"], row["revenue"]) for row in loaded.ask("revenue-by-host")] == [("1", 1199.99), (None, 200)]
    assert loaded.ask("price-then-and-now")[0]["price_change"] == 300 - 175


@pytest.mark.operations
def test_a_dbt_user_can_run_dbt_by_hand(loaded, tmp_path):
    before = loaded.tables()
    for command in ("build", "snapshot", "test --select tag:bookings", "docs generate"):
        done = run_by_hand(command.split(), ROOT / "dbt_transform", home=loaded.path, target=tmp_path)
        assert done.returncode == 0, done.stdout[-3000:]
        assert command != "build" or "PASS fact::a_price_applies" in done.stdout
    with loaded.home.warehouse.lock(), loaded.home.warehouse.writer() as session:
        assert {name: sorted(session.rows(f"select * from {name}"), key=repr) for name in before} == before
        for analysis in (analyses := list(tmp_path.glob("compiled/airdata/analyses/*.sql"))):
            assert session.rows(analysis.read_text())
        assert len(analyses) == 3


def plain_history(rows, key):
    """By key: (from, to, row). `rows` are in the order of delivery."""
    stamped = {}
    for row in rows:
        stamped.setdefault(row[key], {})[row["created_at"]] = row
    return {
        id: [(at, end, versions[at]) for at, end in zip(sorted(versions), [*sorted(versions)[1:], OPEN], strict=True)]
        for id, versions in stamped.items()
    }


def as_of(versions, day):
    started = [row for start, _, row in versions if start <= datetime(day.year, day.month, day.day)]
    return started[-1] if started else versions[0][2] if versions else {}


def assert_plain(airdata, batches):
    histories = {}
    for name, value in (("bookings", "nights_booked"), ("listings", "price_per_night"), ("hosts", "is_superhost")):
        key = f"{name[:-1]}_id"
        history = histories[name] = plain_history([row for batch in batches for row in batch[name]], key)
        wanted = sorted(
            (id, start, end, row[value]) for id, versions in history.items() for start, end, row in versions
        )
        assert sorted(airdata.rows(f"select {key}, dbt_valid_from, dbt_valid_to, {value} from dim_{name}")) == wanted
    facts, flat = [], []
    for id, versions in sorted(histories["bookings"].items()):
        row = versions[-1][2]
        for rows, day in ((facts, row["booking_date"]), (flat, date.max)):
            place = as_of(histories["listings"].get(row["listing_id"], []), day)
            owner = as_of(histories["hosts"].get(place.get("host_id"), []), day)
            rows.append(
                (
                    id,
                    row["booking_status"],
                    100 * row["nights_booked"],
                    place.get("price_per_night"),
                    owner.get("is_superhost"),
                )
            )
    columns = "booking_id, booking_status, total_amount, price_per_night, is_superhost"
    assert airdata.rows(f"select {columns} from gold.fact order by 1") == facts
    assert airdata.rows(f"select {columns} from gold.obt order by 1") == flat


@pytest.mark.operations
def test_random_deliveries_always_equal_a_plain_calculation(airdata, tmp_path):
    chance, batches = random.Random(11), []

    def stamp():
        return datetime(2025, 1, 1) + timedelta(hours=12 * chance.randrange(8))

    def random_booking():
        changes = {"nights_booked": chance.randint(1, 9), "booking_status": chance.choice(["confirmed", "cancelled"])}
        return booking(f"b{chance.randrange(150)}", chance.randrange(30), stamp().date(), stamp(), **changes)

    # Batches that lack a table show a change reaching bookings that were not delivered with it.
    for number, (bookings, listings, hosts) in enumerate([(150, 20, 4), (0, 25, 0), (0, 0, 8), (120, 25, 8)]):
        batches.append(
            {
                "bookings": [random_booking() for _ in range(bookings)],
                "listings": [
                    listing(chance.randrange(30), chance.randint(50, 300), stamp(), host_id=chance.randrange(10))
                    for _ in range(listings)
                ],
                "hosts": [
                    host(chance.randrange(10), stamp(), is_superhost=chance.random() < 0.5) for _ in range(hosts)
                ],
            }
        )
        airdata("load", "bookings", "--from", delivery(tmp_path / str(number), **batches[-1]))
        assert_plain(airdata, batches)
    airdata("withdraw", "bookings", "1")
    assert_plain(airdata, batches[1:])


@needs_real_files
def test_the_tutorials_files_stop_to_ask_and_then_match(airdata, monkeypatch):
    monkeypatch.delenv("AIRDATA_BOOKINGS_AMOUNT_IS")
    wanted, command = expected()["bookings"], ("load", "bookings", "--from", REAL / "bookings")
    assert "--amount-is total" in airdata.fails(*command)
    assert not (airdata.path / "warehouse.duckdb").exists()
    airdata(*command, "--amount-is", "total")
    totals = "select count(*), count(price_per_night), count_if(listing_is_assumed), sum(total_amount) from gold.fact"
    assert airdata.rows(totals) == [(5000, 5000, 5000, wanted["total_amount_if_total"])]
    for table, column in (("hosts", "response_rate_quality"), ("listings", "price_per_night_tag")):
        counts = dict(airdata.rows(f"select {column}, count(*) from silver.silver_{table} group by 1"))
        assert counts == {name: count for name, count in wanted[column].items() if count}
    status = airdata("status").out
    assert f"booking_amount_under_200 ({wanted['amounts_under_200']} rows)" in status
    assert "--amount-is" not in status
    assert "Nothing new" in airdata(*command).err
    airdata("load", "bookings", "--amount-is", "nightly")
    assert airdata.value("select sum(total_amount) from gold.fact") == wanted["total_amount_if_nightly"]
