"""Exports of some cities or tables, and the rights that they state."""

import json

import frictionless
import pyarrow.parquet as pq
import pytest

from airdata_platform.answers.export_places import Place, find_places
from airdata_platform.errors import AirdataError

# A second city, in which each source has one of everything, all numbered 7.
ELSEWHERE = """
    update air.dim_monitor set city = 'Sample City', network = 'eea';
    insert into airbnb.dim_snapshot select * replace ('other-town' as city) from airbnb.dim_snapshot where is_newest;
    insert into airbnb.dim_neighbourhood select * replace ('other-town' as city) from airbnb.dim_neighbourhood limit 1;
    insert into airbnb.dim_listing_ever by name select 'other-town' as city, 7 as listing_id, 7 as host_id;
    insert into airbnb.dim_host by name select 7 as host_id;
    create table reviews as select * from airbnb.fact_review
        union all by name select 'other-town' as city, 7 as review_id, 7 as reviewer_id;
    create table reviewers as select * from airbnb.dim_reviewer union all by name select 7 as reviewer_id;
    drop view airbnb.fact_review; create view airbnb.fact_review as from main.reviews;
    drop view airbnb.dim_reviewer; create view airbnb.dim_reviewer as from main.reviewers;
    update air.dim_location set city = 'Other Town'
        where location_key = (select min(location_key) from air.dim_location);
    insert into air.dim_monitor by name select 'seven' as monitor_id, 'Other Town' as city, 'other' as network;
    insert into ops.loads by name select 'airbnb' as source, 'other-town|2024-06' as partition_key,
        '2024-06-07' as subject, '7' as sha256;
    insert into ops.loads by name select 'monitors' as source, 'seven' as partition_key,
        'seven' as subject, '7' as sha256;
    create schema if not exists mine;
    create table mine."Rent notes" as from (values ('OTHER TOWN', 7), ('Sample city', 8)) as notes("City", "order");
    create table mine.stations as select location_key::varchar as location_key from air.dim_location;
    create table mine.totals as select 15 as total;
    create table mine.quotes as select city, review_id, comments from airbnb.fact_review
"""


def exported(airdata, out, *options):
    """The package, the rows of each table, and what was said."""
    said = airdata("export", "--out", out, *options).err
    tables = {path.stem: pq.read_table(path).to_pylist() for path in out.glob("*.parquet")}
    return json.loads((out / "datapackage.json").read_text()), tables, said


def values(rows, column):
    return {row[column] for row in rows}


def cited(package):
    return {source["name"]: source for source in package["citation"]["sources"]}


def test_every_table_is_cut_to_the_city_or_left_out(altered, tmp_path):
    airdata = altered(ELSEWHERE)
    package, tables, said = exported(airdata, tmp_path / "out", "--city", "other town", "--with-private")
    cities = {row[column] for rows in tables.values() for row in rows for column in row if column.lower() == "city"}
    assert cities == {"other-town", "Other Town", "OTHER TOWN"}
    assert values(tables["airbnb.dim_host"], "host_id") == values(tables["airbnb.dim_reviewer"], "reviewer_id") == {7}
    [location] = values(tables["air.dim_location"], "location_key")
    assert values(tables["air.fact_concentration"], "location_key") == {location}
    assert values(tables["air.dim_sensor"], "last_location_key") == {location}
    assert tables["mine.stations"] == [{"location_key": str(location)}]
    assert tables["mine.rent_notes"] == [{"City": "OTHER TOWN", "order": 7}]
    assert tables["mine.quotes"] == [{"city": "other-town", "review_id": 7}]
    assert tables["air.fact_monitor_hour"] == tables["areas.dim_area"] == tables["gold.fact"] == []
    assert {"other-town|2024-06", "seven"} <= values(tables["ops.loads"], "partition_key")
    assert not any("sample-city" in row["partition_key"] for row in tables["ops.loads"])
    for name in ("mine.totals", "gold.revenue_by_host", "airbnb.dim_date"):
        assert name not in tables and name in said and name in package["description"]
    [boundary] = json.loads((tmp_path / "out" / "boundaries.geojson").read_text())["features"]
    assert boundary["properties"]["city"] == "other-town"
    assert set(cited(package)) == {"airbnb", "sensors", "monitors"}
    assert "sample-city" not in json.dumps(package["citation"])

    _, both, _ = exported(airdata, tmp_path / "out", "--city", "Other-Town", "--city", "sample")
    _, everything, _ = exported(airdata, tmp_path / "out")
    for name in set(both) - {"ops.loads", "ops.rejects"}:
        assert len(both[name]) == len(everything[name]), name


def test_a_named_table_is_exported_even_if_private_and_nothing_else_is(altered, tmp_path):
    airdata, out = altered(ELSEWHERE), tmp_path / "out"
    names = ("--table", "OBT", "--table", "ops.loads", "--table", "rent notes", "--table", "Air.Dim-Location")
    package, tables, _ = exported(airdata, out, *names)
    assert set(tables) == {"gold.obt", "ops.loads", "mine.rent_notes", "air.dim_location"}
    assert package["private"] and "licenses" not in package and "bookings" not in values(tables["ops.loads"], "source")

    package, _, _ = exported(airdata, out, "--table", "dim_host")
    assert {path.name for path in out.iterdir()} == {"airbnb.dim_host.parquet", "datapackage.json"}
    assert set(cited(package)) == {"airbnb"} and [licence["name"] for licence in package["licenses"]] == ["CC-BY-4.0"]

    for options, words in [
        (("--table", "dim_hots"), "Nearest: dim_host"),
        (("--city", "other twon"), "Nearest: "),
        (("--city", "other town", "--table", "totals"), "mine.totals belong to no one city"),
    ]:
        assert words in airdata.fails("export", "--out", tmp_path / "new", *options)
    assert not (tmp_path / "new").exists()


def test_no_licence_is_stated_for_the_users_own_areas_and_monitors(altered, tmp_path):
    airdata = altered(ELSEWHERE)
    names = ("--table", "dim_monitor", "--table", "area_market")
    package, _, _ = exported(airdata, tmp_path / "out", *names)
    assert not any("licenses" in part for part in (package, *package["resources"]))
    assert "Inside Airbnb" in json.dumps(package["resources"]) and cited(package)["monitors"]["licenses"] == {}

    package, _, _ = exported(airdata, tmp_path / "out", "--table", "dim_monitor", "--city", "Sample City")
    assert [licence["name"] for licence in package["licenses"]] == ["CC-BY-4.0"]
    assert cited(package)["monitors"]["credit"] == "Monitor data from the European Environment Agency, CC BY 4.0."
    assert cited(package)["monitors"]["inputs"][0]["subjects"] == ["sample-monitor"]


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_the_users_tables_make_a_valid_package_whatever_their_names(altered, tmp_path, form):
    airdata = altered(
        """create schema if not exists mine; create table mine."Größe/m²" as select '=1' as "Mean price %",
        '@a'::enum('@a') as kind, timestamptz '2024-06-01 12:00:00+02' as seen, 5e6 as latitude, 4e5 as longitude"""
    )
    airdata("export", "--out", tmp_path / "out", "--table", "größe/m²", "--format", form)
    report = frictionless.validate(tmp_path / "out" / "datapackage.json")
    assert report.valid, report.flatten(["type", "message"])
    [path] = (tmp_path / "out").glob(f"*.{form}")
    if form == "csv":
        assert """"'=1","'@a","2024-06-01T10:00:00""" in path.read_text()
    else:
        assert pq.read_table(path)["geometry"].to_pylist() == [None]


SCOTLAND, DAKOTA = Place("Aberdeen", "Scotland", "GB"), Place("Aberdeen", "South Dakota", "US")
PLACES = {
    "airbnb.dim_snapshot": {Place("aberdeen", "", "GB"), Place("munich", "", "DE")},
    "airbnb.dim_listing": {Place("aberdeen", "", ""), Place("munich", "", "")},
    "air.dim_location": {SCOTLAND, DAKOTA, Place("München", "Bavaria", "DE")},
}


def test_a_city_is_found_under_each_sources_name_for_it():
    assert {place.city for place in find_places(["Munich"], PLACES)} == {"munich", "München"}


def test_cities_of_one_name_are_not_mixed():
    with pytest.raises(AirdataError, match='"aberdeen, GB" or --city "aberdeen, US"'):
        find_places(["aberdeen"], PLACES)
    assert find_places(["aberdeen, us"], PLACES) == {DAKOTA}
    in_scotland = {SCOTLAND, Place("aberdeen", "", "GB"), Place("aberdeen", "", "")}
    assert find_places(["Aberdeen, Scotland"], PLACES) == in_scotland
