"""Fill a home with the code that wrote format 1, and say what it must still hold after an upgrade."""

from airdata_platform_tests.airbnb.files import listing, night, review, snapshot
from airdata_platform_tests.bookings import files as operator
from airdata_platform_tests.releases import FORMAT_1, Release
from airdata_platform_tests.sensors.files import file, wobbling, write


def fill(airdata, folder):
    """Every source, a withdrawal, a remembered answer and a setting. Returns the release."""
    old = Release.at(FORMAT_1, folder / "release")
    airdata.path.mkdir(exist_ok=True)
    (airdata.path / "airdata.toml").write_text("[airbnb.rules.boston]\nstay_nights = 5\n")
    for n, day in enumerate(("2021-01-10", "2021-04-10", "2021-07-10"), 1):
        tables = {"listings": [listing(1), listing(n + 1)], "calendar": [night(1, day)], "reviews": [review(n, 1)]}
        snapshot(folder / "boston" / day, **tables)
    tables = {"bookings": [operator.booking("a")], "listings": [operator.listing(1)], "hosts": [operator.host(1)]}
    old.in_turn(
        airdata,
        ("load", "airbnb", "boston", "--from", folder / "boston"),
        ("withdraw", "airbnb", "boston", "2021-04-10"),
        ("load", "sensors", "--from", write(folder / "air", file(1, wobbling(9, 5)))),
        ("load", "bookings", "--amount-is", "total", "--from", operator.delivery(folder / "exports", **tables)),
    )
    return old


def assert_whole(airdata):
    assert [str(day) for (day,) in airdata.rows("select snapshot_date from dim_snapshot order by 1")] == [
        "2021-01-10",
        "2021-07-10",
    ]
    assert airdata.rows("select distinct stay_nights from dim_snapshot") == [(5,)]
    assert airdata.value("select count(*) from fact_review") == 2
    assert airdata.value("select count(*) from fact_concentration") == 24
    assert airdata.value("select sum(total_amount) from fact") == 100
