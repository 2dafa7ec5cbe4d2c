"""What a report's file holds of Airbnb's listings, and what it leaves out."""

from operator import itemgetter

import dagster as dg
import numpy as np
import pytest

from airdata_platform.answers.disclosure.arrays import Layer
from airdata_platform.answers.disclosure.layers import showable
from airdata_platform.defs.report import report_definitions
from airdata_platform_tests.answers.report_listings import exposed, exposed_in_report, markets_of
from airdata_platform_tests.answers.report_page import contents, unpacked

# The kinds are three room types for short stays, and the same for long ones.
SEGMENTS = np.array(
    [np.outer(stays, rooms).ravel() for stays in ([1, 1], *np.eye(2)) for rooms in ([1, 1, 1], *np.eye(3))], bool
)
ALL, HOMES, ROOMS = range(3)


def written(airdata, tmp_path, *options):
    airdata("report", "--out", tmp_path / "report.html", *options)
    return contents(tmp_path / "report.html")


def shown_in(listings, kinds, *places):
    """What the city shows, and each layer. `places` has, for each layer, the cells' places."""
    layers = [Layer(np.array(each), max(each) + 1) for each in ([0] * len(kinds), *places)]
    return showable(np.array(listings, float), np.array(kinds), layers, SEGMENTS, 5)


def shown_of(*areas):
    """What the areas of a city's only layer show, given the listings of each by kind."""
    cells = [(count, kind, place) for place, area in enumerate(areas) for kind, count in enumerate(area)]
    return shown_in(*zip(*cells, strict=True))[1]


def test_a_sum_is_hidden_if_it_or_its_difference_from_a_total_is_of_a_few_listings():
    assert shown_of([5, 5, 5, 5, 5, 5], [9, 0, 0, 7]).all()
    one_home, one_room = shown_of([1, 19], [19, 1], [3, 3], [3, 3])[:2]
    assert one_home[ALL] and not one_home[HOMES] and not one_home[ROOMS]
    assert one_room[ALL] and not one_room[HOMES] and not one_room[ROOMS]
    assert shown_of([1], [40], [8], [20])[:, ALL].tolist() == [False, True, False, True], "the smallest goes with it"


def test_an_area_is_hidden_if_another_layers_less_it_is_of_a_few_listings():
    def totals(listings, *places):
        return [layer[:, ALL].tolist() for layer in shown_in(listings, [0] * len(listings), *places)[1:]]

    boroughs = [0, 0, 0, 1, 1, 1]
    assert totals([9, 20, 30, 9, 20, 30], boroughs, range(6)) == [[True] * 2, [True] * 6]
    assert totals([9, 20, 30, 9, 20, 30], boroughs, boroughs) == [[True] * 2] * 2
    # The small wards have five listings between them, but each is all that its borough has beside two others.
    assert totals([1, 20, 30, 4, 20, 30], boroughs, range(6)) == [[True] * 2, [False, False, True] * 2]
    # The boundaries differ by one listing.
    assert totals([20, 1, 30, 40], [0, 0, 1, 2], [0, 1, 1, 2]) == [[True] * 3, [False, False, True]]


@pytest.mark.parametrize("layers", [1, 2, 3])
def test_no_combination_of_shown_sums_is_of_under_five_listings(layers):
    chance, towns = np.random.default_rng(29), 200 // layers
    exposed_by_each_layer_alone = exposed_by_small_cells_alone = shown_sums = 0
    for _ in range(towns):
        # Plots along a street, which each layer cuts into areas in its own way.
        plots = chance.integers(1, 7)
        counts = chance.choice([0, 0, 0, 1, 1, 2, 3, 5, 6, 9, 20, 40], (plots, 6)) * (chance.random((plots, 1)) < 0.9)
        counts[chance.random(plots) < 0.2] //= 6
        listings, kinds = counts.ravel(), np.tile(np.arange(6), plots)
        areas = sorted((np.cumsum(chance.random(plots) < 0.7).repeat(6) for _ in range(layers)), key=max)
        sums = np.array(
            [
                (places == place) & segment[kinds]
                for places in (0 * kinds, *areas)
                for place in range(max(places) + 1)
                for segment in SEGMENTS
            ]
        )
        city, *together = shown_in(listings, kinds, *areas)
        shown = np.vstack([city, *together]).ravel()
        assert exposed(sums[shown], listings) == [], (counts, areas)

        alone = np.vstack([city, *(shown_in(listings, kinds, places)[1] for places in areas)]).ravel()
        exposed_by_each_layer_alone += bool(exposed(sums[alone], listings))
        is_large = sums @ listings >= 5
        exposed_by_small_cells_alone += bool(exposed(sums[is_large], listings))
        shown_sums += shown[is_large].mean() if is_large.any() else 1
    assert exposed_by_small_cells_alone > towns / 2, "hiding only the small sums would not do"
    assert (exposed_by_each_layer_alone > 0) == (layers > 1), "nor would judging each layer alone"
    assert shown_sums / towns > (0.5 if layers == 1 else 0.4), "many of the large sums are still shown"


def test_a_report_to_share_has_the_private_ones_figures_but_for_those_that_expose_listings(demo, private_report):
    [city], [private] = (contents(path)["airbnb"]["cities"] for path in (demo.path / "report.html", private_report))
    assert len(city["layers"]) == 2
    assert exposed_in_report(demo, city) == [] != exposed_in_report(demo, private)
    for layer, whole in zip(city["layers"], private["layers"], strict=True):
        every = markets_of(private, whole)
        for key, market in markets_of(city, layer).items():
            assert all(value in (None, every[key][name]) for name, value in market.items())
            assert market["listings"] == every[key]["listings"]
            assert (market.get("median_price") is not None) == ((market["priced_listings"] or 0) >= 5)
        totals = [market for (_, segment, _), market in markets_of(city, layer).items() if segment == "all|all"]
        assert np.mean([market["estimated_nights"] is not None for market in totals]) > 0.5
        assert "estimated_revenue" not in unpacked(layer["hosts"]["all|all"])[0]


def test_the_largest_hosts_are_those_of_each_area_and_segment(demo, private_report):
    [city] = contents(private_report)["airbnb"]["cities"]
    for level, area in zip((city, *city["layers"]), ("null", "neighbourhood", "area_id"), strict=True):
        for segment in ("all|all", "Entire home/apt|short", "Private room|all"):
            room, stay = segment.split("|")
            wanted = demo.rows(
                f"select coalesce({area}, '') as area, snapshot_date::varchar as day, host_id::varchar, count(*), "
                "count_if(room_type = 'Entire home/apt'), sum(estimated_revenue) "
                "from fact_listing_snapshot left join listing_area using (city, snapshot_date, listing_id) "
                f"where '{room}' in ('all', room_type) and '{stay}' in ('all', stay) "
                "group by area, day, host_id having count(*) > 1 "
                "qualify row_number() over (partition by area, day order by count(*) desc, host_id) <= 10"
            )
            columns = ("area", "snapshot_date", "host_id", "listings", "entire_homes", "estimated_revenue")
            assert wanted and set(map(itemgetter(*columns), unpacked(level["hosts"][segment]))) == set(wanted)


def test_reviews_are_shown_for_the_months_in_which_five_listings_had_any(demo):
    [city] = contents(demo.path / "report.html")["airbnb"]["cities"]
    months, areas = city["reviews"]["months"], unpacked(city["reviews"]["areas"])
    held = demo.rows("select neighbourhood, month::varchar, comparable_listings from review_activity")
    listings = {(area, month): count for area, month, count in held}
    for index, month in enumerate(months):
        counts = [listings.get((row["area"], month), 0) for row in areas]
        is_shown = [row["reviews"][index] is not None for row in areas]
        sums = [*np.eye(len(areas))[is_shown], *[np.ones(len(areas))] * (city["reviews"]["city"][index] is not None)]
        assert exposed(sums, counts) == [] and all(np.array(counts)[is_shown] >= 5)
    assert all(row["reviews"][0] is None and row["reviews"][-1] for row in areas)


def test_single_listings_are_in_the_file_only_on_request(town, tmp_path):
    assert dg.materialize(report_definitions(town.home).assets).success
    [city] = contents(town.path / "report.html")["airbnb"]["cities"]
    [shared] = city["layers"]
    assert shared["dots"] is None and not shared["hosts"]
    assert {market.get("median_price") for market in markets_of(city, shared).values()} == {None}

    [city] = written(town, tmp_path, "--with-listings")["airbnb"]["cities"]
    [private] = city["layers"]
    assert sorted(dot["listing_id"] for dot in unpacked(private["dots"])) == [
        str(914716018649867579 + n) for n in range(4)
    ]
    assert {market["median_price"] for market in markets_of(city, private).values() if market["listings"]} == {100}
    assert "For private use" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    "parts", [("all|short", "all|long"), ("Entire home/apt|all", "Private room|all", "Shared room|all")]
)
def test_segments_add_up_to_all_listings_in_every_layer(demo, parts):
    [city] = contents(demo.path / "report.html")["airbnb"]["cities"]
    for level in (city, *city["layers"]):
        markets = markets_of(city, level)
        for area, day in {(area, day) for (area, _, day), market in markets.items() if market["listings"]}:
            for count in ("listings", "entire_homes", "priced_listings"):
                assert sum(markets[area, part, day][count] for part in parts) == markets[area, "all|all", day][count]


def test_a_city_that_is_too_small_to_be_shown_is_not_cited(altered, tmp_path, monkeypatch):
    monkeypatch.setattr("airdata_platform.answers.report.airbnb.CITIES_SHOWN", 1)
    airdata = altered(
        "insert into airbnb.dim_snapshot select * replace ('hamlet' as city, 1 as listings) from airbnb.dim_snapshot;"
        "insert into ops.loads select * replace ('hamlet|2024-06' as partition_key) from ops.loads "
        "where source = 'airbnb'"
    )
    report = written(airdata, tmp_path)
    assert report["airbnb"]["not_shown"] == 1
    assert "Sample City" in str(report["about"]["record"]) and "hamlet" not in str(report["about"]).lower()


def test_a_citys_segment_counts_the_homes_of_a_neighbourhood_that_has_no_figure_of_its_own(altered):
    """Nothing is known of its stays or estimates, but its homes are short-let, and some hosts have several."""
    airdata = altered(
        "update landing.int_sent_steps set minimum_nights = null, estimated_nights = null "
        "where neighbourhood = (select min(neighbourhood) from landing.int_sent_steps where host_entire_homes > 1)"
    )
    homes = "select snapshot_date, short_let_homes, commercial_homes, median_price from segment_market where {}"
    homes = homes.format("room_type = 'Entire home/apt' and stay = 'short' and place_kind = '{}' order by all")
    assert (None, None) in {row[1:3] for row in airdata.rows(homes.format("neighbourhood"))}
    assert airdata.rows(homes.format("city")) == airdata.rows(
        "select snapshot_date, count(*), count_if(estimated_nights > 90 or host_entire_homes > 1), "
        "round(median(price::double), 2)::decimal(18, 2) from landing.int_listing_steps where is_short_let_home "
        "group by all order by all"
    )
