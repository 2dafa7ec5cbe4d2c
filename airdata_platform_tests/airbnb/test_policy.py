"""A rule's effect, a cohort, the panel, seasons and a scrape that widens, on one home of generated cities."""

import json
from datetime import date

import pytest

from airdata_platform.answers.queries import named_queries
from airdata_platform_tests.airbnb.files import listing, review, snapshot
from airdata_platform_tests.driver import Airdata

DAYS = [f"2024-{month:02}-15" for month in (1, 3, 5, 7)]
ROOM = {"room_type": "Private room"}
PORT = {"neighbourhood_group_cleansed": "South", "neighbourhood_cleansed": "Port"}


def homes(ids, **changes):
    return [listing(id, **{"host_id": id, "neighbourhood_group_cleansed": "North"} | changes) for id in ids]


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    """A rule takes 30 of the 100 short-let homes of `ruled` between March and May. Two other cities grow by a tenth."""
    root = tmp_path_factory.mktemp("policy") / "in"
    ruled = [
        homes(range(98), host_is_superhost="f", number_of_reviews=3, host_name="Before"),
        homes(range(100), host_is_superhost="t", number_of_reviews=5, host_name="After"),
        homes(range(70)) + homes(range(70, 80), minimum_nights=30),
        homes(range(70)) + homes(range(80, 85)),
    ]
    ruled[3][0] |= PORT
    for number, (day, rows) in enumerate(zip(DAYS, ruled, strict=True)):
        rooms = homes(range(200, 220), host_id=999, host_name=f"Rooms of {number}", **PORT, **ROOM)
        snapshot(root / "ruled" / day, listings=rows + rooms)
    for city, counts in (("free", (50, 50, 60)), ("other", (50, 50, 50))):
        for day, count in zip(DAYS, counts, strict=False):
            snapshot(root / city / day.replace("-15", "-20"), listings=homes(range(count)))

    # Ten listings at the edge are scraped only in March and May. The others are reviewed monthly, and twice in July.
    months = [date(year, month, 5) for year in (2022, 2023) for month in range(1, 13)]
    written = [(id, day) for id in range(40) for day in [*months, date(2022, 7, 6), date(2023, 7, 6)]]
    for day, count in zip(DAYS, (30, 40, 40, 30), strict=True):
        reviews = [review(n, id, str(when)) for n, (id, when) in enumerate(written) if id < count]
        snapshot(root / "wide" / day, listings=homes(range(count), first_review="2022-01-05"), reviews=reviews)
    airdata = Airdata(root.parent / "home")
    airdata("load", "airbnb", *(folder.name for folder in root.iterdir()), "--from", root)
    return airdata


def picked(rows, names):
    return [tuple(row[name] for name in names.split()) for row in rows]


def effect(airdata, *pairs):
    return json.loads(airdata("query", "effect", *(f"--param={pair}" for pair in pairs), "--format", "json").out)


def test_an_effect_is_measured_against_the_sum_of_the_comparison_cities(loaded):
    rows = effect(loaded, "city=ruled", "compare=free", "compare=Other", "from=2024-03", "to=2024-05")
    names = "before after expected effect effect_pct largest_placebo_pct stands_out"
    assert picked(rows, names) == [(100, 70, 110, -40, -36.4, 2.0, True)]


@pytest.mark.parametrize(
    ("pairs", "stands_out", "note"),
    [
        (("city=ruled", "compare=free", "from=2024-01", "to=2024-05"), None, "drift cannot be ruled out"),
        (("city=ruled", "compare=free", "from=2024-05", "to=2024-07"), None, "no complete snapshot"),
        (("city=ruled", "compare=other", "from=2024-03", "to=2024-05", "measure=estimated_nights"), None, "not give"),
        (("city=other", "compare=wide", "from=2024-03", "to=2024-05"), False, "cannot be told from drift"),
        (("city=ruled",), None, "compare=CITY"),
    ],
)
def test_an_effect_says_what_it_cannot_claim(loaded, pairs, stands_out, note):
    [row] = effect(loaded, *pairs)
    assert row["stands_out"] is stands_out and note in row["note"]


def test_a_cohort_is_followed_through_the_later_snapshots(loaded):
    names = "cohort still_listed gone come_back changed_kind"
    rows = loaded.ask("cohort", city="ruled", room_type="entire home/apt", **{"from": "2024-03"})
    assert picked(rows, names) == [(100, 80, 20, 0, 10), (100, 75, 25, 5, 0)]
    for segment in ({"host_size": "10 or more"}, {"district": "south"}):
        assert picked(loaded.ask("cohort", city="ruled", **segment), names) == [(20, 20, 0, 0, 0)] * 3


def test_changes_and_turnover_mean_the_same_by_arrived_and_short_let_homes_lead(loaded):
    names = "listings_arrived listings_returned listings_left"
    assert picked(loaded.ask("changes", city="ruled"), names) == [(0, 5, 10)]
    assert picked(loaded.ask("turnover", city="ruled")[-1:], names) == [(0, 5, 10)]
    assert loaded.ask("changes", city="ruled", to="2024-05")[0]["short_let_homes_change_pct"] == -30
    assert [row["short_let_homes"] for row in loaded.ask("room-types", city="ruled")] == [98, 100, 70, 75]


def test_every_query_takes_a_segment():
    asked = {"district", "room_type", "stay"}
    taken = {
        name: {parameter.name for parameter in query.parameters}
        for name, query in named_queries().items()
        if query.source == "airbnb"
    }
    assert {name: asked - names for name, names in taken.items() if asked - names} == {
        "neighbourhood-air": {"room_type", "stay"}
    }


@pytest.mark.parametrize(
    ("segment", "in_may", "in_july"),
    [
        ({"stay": "short"}, (120, 0, 0, 20, 0, 10), (90, 0, 5, 0, 0, 0)),
        ({"stay": "long"}, (0, 0, 0, 0, 10, 0), (10, 0, 0, 10, 0, 0)),
        ({"district": "North"}, (100, 0, 0, 20, 0, 0), (80, 0, 5, 11, 0, 0)),
        ({"district": "South"}, (20, 0, 0, 0, 0, 0), (20, 1, 0, 0, 0, 0)),
        ({"neighbourhood": "Port"}, (20, 0, 0, 0, 0, 0), (20, 1, 0, 0, 0, 0)),
        ({"district": "South", **ROOM}, (20, 0, 0, 0, 0, 0), (20, 0, 0, 0, 0, 0)),
    ],
)
def test_a_segments_turnover_is_the_same_in_every_query(loaded, segment, in_may, in_july):
    """In July one home moves from North to Port, which is in South."""
    steps = ("before", "arrived", "returned", "left", "switched_in", "switched_out")
    names = " ".join(f"listings_{step}" for step in steps)
    assert picked(loaded.ask("turnover", city="ruled", **segment)[2:], names) == [in_may, in_july]
    for to, counts in (("2024-05", in_may), ("2024-07", in_july)):
        assert picked(loaded.ask("changes", city="ruled", to=to, **segment), names) == [counts]
    listed = [row["change"] for row in loaded.ask("changed-listings", city="ruled", **segment)]
    assert tuple(map(listed.count, steps[1:4])) == in_july[1:4]


@pytest.mark.parametrize(
    ("pairs", "figures"),
    [
        (("district=North", "from=2024-03", "to=2024-05"), ("short_let_homes", 100, 70, 120)),
        (
            ("district=North", "stay=short", "measure=listings", "from=2024-03", "to=2024-05"),
            ("listings", 100, 70, 120),
        ),
        (("stay=long", "from=2024-05", "to=2024-07"), ("listings", 10, 0, None)),
    ],
)
def test_an_effect_is_of_a_segment_which_may_have_emptied(loaded, pairs, figures):
    assert picked(effect(loaded, "city=ruled", "compare=free", *pairs), "measure before after expected") == [figures]


def test_the_panel_has_each_listing_as_it_was(loaded):
    sql = "select host_name, is_superhost, reviews_since_previous from listing_panel "
    sql += "where city = 'ruled' and listing_id = 1"
    assert loaded.rows(f"{sql} order by snapshot_date")[:3] == [
        ("Before", False, None),
        ("After", True, 2),
        (None,) * 3,
    ]


def test_the_panel_links_a_listing_to_its_own_last_sighting_across_a_gap(loaded):
    sql = "select listing_id, month(snapshot_date), month(previous_snapshot_date) from listing_panel "
    sql += "where city = 'ruled' and listing_id in (80, 99) order by 1, 2"
    assert loaded.rows(sql) == [(80, 1, None), (80, 3, 1), (80, 7, 3), (99, 3, None)]


def test_a_host_has_the_name_of_the_snapshot_that_is_asked_about(loaded):
    for month, name in (("2024-01", "Rooms of 0"), ("2024-07", "Rooms of 3")):
        assert picked(loaded.ask("multi-listing-hosts", city="ruled", snapshot=month), "host_name") == [(name,)]


def test_a_scrape_that_widens_and_narrows_is_no_growth(loaded):
    assert loaded.rows(
        "select city, coverage_change from dim_snapshot where coverage_changed order by snapshot_date"
    ) == [
        ("wide", "widened"),
        ("wide", "narrowed"),
    ]
    assert [row["listings_found_late"] for row in loaded.ask("turnover", city="wide")] == [None, 10, 0, 0]
    rows = loaded.ask("changes", city="wide", to="2024-03")
    assert picked(rows, "listings_found_late coverage_changed comparable_change_pct") == [(10, True, 0)]
    assert picked(loaded.ask("changes", city="wide"), "coverage_changed comparable_change_pct") == [(True, 0)]
    [row] = effect(loaded, "city=wide", "compare=ruled", "from=2024-05", "to=2024-07")
    assert row["coverage_changed"] and not row["stands_out"]
    assert loaded.ask("reviews", city="wide", district="North", stay="short") == loaded.ask("reviews", city="wide")
    assert loaded.ask("reviews", city="wide", **ROOM) == []
    assert picked(loaded.ask("reviews", city="wide")[:1], "reviews comparable_reviews") == [(40, 30)]


def test_seasons_are_reviews_per_listing(loaded):
    rates = {row["month"]: row["reviews_per_listing"] for row in loaded.ask("seasons", city="wide")}
    assert (len(rates), rates[7], rates[8]) == (12, 2, 1)


@pytest.mark.parametrize(
    ("segment", "listings"),
    [
        ({"district": "north"}, [98, 100, 80, 74]),
        ({"district": "North", "stay": "short"}, [98, 100, 70, 74]),
        ({"stay": "long"}, [10]),
        ({"neighbourhood": "Port", "room_type": "private room"}, [20] * 4),
    ],
)
def test_a_segment_has_the_same_figures_in_the_market_and_in_its_listings(loaded, segment, listings):
    rows = loaded.ask("prices", city="ruled", **segment)
    assert picked(rows, "priced_listings median_price price_index") == [(count, 100, 100) for count in listings]
    assert (
        loaded.ask("minimum-stay", city="ruled", snapshot=rows[-1]["snapshot_date"], **segment)[0]["listings"]
        == listings[-1]
    )
