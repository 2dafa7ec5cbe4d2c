"""Releases that change tables, on warehouses that exist."""

import shutil
from dataclasses import replace

import pytest

from airdata_platform.tables.declaration import Column, Type
from airdata_platform_tests import format_1
from airdata_platform_tests.airbnb.files import listing, snapshot
from airdata_platform_tests.operations.numbered import SOURCES, load_command
from airdata_platform_tests.releases import FORMAT_2, Release
from airdata_platform_tests.warehouses import samples, widgets
from airdata_platform_tests.warehouses.targets import SERVERS, Target, on

DROPPING_VIEWS = ("folder+postgres", "s3+redshift")


@on("folder+duckdb", *SERVERS)
def test_columns_are_added_removed_and_given_another_type(target, monkeypatch):
    rows = [{"widget_id": 1, "pieces": 2, "weight": 3, "colour": "red"}]
    assert not widgets.load(target, "one", rows)
    assert not widgets.load(target, "two", widgets.ids(2))

    key, pieces, weight, _price, *others = widgets.WIDGETS.columns
    columns = (key, Column("colour", Type.TEXT, ""), replace(pieces, type=Type.FLOAT), weight, *others)
    monkeypatch.setattr(widgets, "WIDGETS", replace(widgets.WIDGETS, columns=columns))
    monkeypatch.setattr(widgets.Widgets, "tables", (widgets.WIDGETS, widgets.TWINS))
    assert not widgets.materialize(target, "one")

    with target.home.warehouse.reader() as session:
        first, second = session.records(f"select * from {target.prefix}landing.widgets order by widget_id")
    assert (first["colour"], first["pieces"], type(first["pieces"]), first["weight"]) == ("red", 2, float, 3)
    assert "price" not in first and second["widget_id"] == 2
    assert target.sql("select partition_key from {p}landing.partitions where load_hash = -1") == [("two",)]


def as_analyst(target, *statements):
    target.skip_if_real("needs the role `analyst`")
    url = target.environment["AIRDATA_WAREHOUSE"].replace("//loader:", "//analyst:")
    Target(target.path, target.kind, None, target.environment | {"AIRDATA_WAREHOUSE": url}).sql(*statements)


@on("folder+postgres")
def test_a_home_of_format_1_upgrades_itself_and_keeps_others_views(target, new_target, tmp_path, monkeypatch):
    monkeypatch.delenv("AIRDATA_BOOKINGS_AMOUNT_IS")
    format_1.fill(target, tmp_path)
    views = {name: f"{{p}}work.on_{name.partition('.')[2]}" for name in target.tables()}
    with target.home.warehouse.session() as session:
        firsts = {".".join(name): next(iter(columns)) for name, columns in session.columns().items()}
    target.sql(
        "create schema {p}work",
        *(f"create view {view} as select {firsts[name]} from {{p}}{name}" for name, view in views.items()),
        "create view {p}work.mine as select city, listings from {p}airbnb.city_market",
        "grant usage on schema {p}airbnb, {p}work to analyst",
        "grant select on {p}airbnb.city_market, {p}work.mine to analyst",
        "grant create on schema {p}work to analyst",
    )
    as_analyst(target, "create view {p}work.theirs as select city from {p}airbnb.city_market")
    assert "work.theirs (it belongs to analyst" in target("status").err
    as_analyst(target, "select * from {p}work.theirs", "drop view {p}work.theirs")

    assert "withdrawn: boston 2021-04-10" in target("status").out
    assert (
        target.sql(*(f"select * from {view}" for view in views.values()), "select * from {p}work.mine")
        == [("boston", 2)] * 2
    )
    as_analyst(target, "select * from {p}work.mine", "select * from {p}airbnb.city_market")
    format_1.assert_whole(target)
    assert not target("status").err

    laptop = new_target("folder+duckdb", AIRDATA_LAKE=str(target.path / "lake"))
    (laptop.path / "airdata.toml").write_text((target.path / "airdata.toml").read_text())
    laptop("rebuild")
    assert samples.differences(samples.tables(target), samples.tables(laptop)) == {}


def in_columns(table, columns):
    """One of `samples.tables`, with only these columns."""
    own_columns, *rows = table
    places = [own_columns.index(name) for name in columns]
    return [columns, *sorted((type(row)(row[place] for place in places) for row in rows), key=repr)]


@on("folder+duckdb", "folder+postgres")
def test_a_home_of_format_2_opens_whole_and_so_does_a_copy_of_its_raw_files(target, new_target, tmp_path):
    old = Release.at(FORMAT_2, tmp_path / "release")
    loads = [load_command(source, tmp_path, 2) for source in SOURCES]
    old.in_turn(target, *loads)
    before = samples.tables(target)

    assert "Next: `airdata query`" in target("status").out
    after = samples.tables(target)
    kept = {name: in_columns(after[name], columns) for name, (columns, *_) in before.items()}
    # These two gain the day of a monitor in a city that has no sensor.
    assert samples.differences(before, kept).keys() == {"air.city_daily", "air.calibrated_city_daily"}
    assert [row for name, table in before.items() for row in table if row not in kept[name]] == []
    for words in loads:
        assert "Nothing new" in target(*words).err, words
    assert "Upgrade airdata" in old.run(target, "status").err

    restored = new_target("folder+duckdb")
    shutil.copytree(target.path / "lake" / "raw", restored.path / "lake" / "raw")
    restored("rebuild")
    assert samples.differences(after, samples.tables(restored)) == {}


@on(*DROPPING_VIEWS)
def test_views_and_grants_on_a_replaced_table_come_back_even_after_a_kill(target, capsys):
    assert not widgets.load(target, "one", widgets.ids(2))
    warehouse, table = target.home.warehouse, f"{target.prefix}landing.widgets"
    kind = "materialized view" if target.kind == "postgres" else "view"
    target.sql(
        "grant select on {p}landing.widgets to analyst",
        "create view {p}landing.\"My ids\" as select widget_id, '50% :x'::varchar as note from {p}landing.widgets",
        f'create {kind} {{p}}landing.kept as select * from {{p}}landing."My ids"',
        "grant select on {p}landing.kept to public",
        "create view {p}landing.prices as select price from {p}landing.widgets",
        "create view {p}landing.unwanted as select 1 from {p}landing.widgets",
    )
    with warehouse.lock():
        pass
    target.sql("drop view {p}landing.unwanted")
    with pytest.raises(KeyboardInterrupt), warehouse.lock(), warehouse.writer() as session:
        session.drop([table])
        raise KeyboardInterrupt

    with warehouse.lock(), warehouse.building([]), warehouse.writer() as session:
        session.execute(f"create table {table} as select 7::bigint as widget_id")
    assert target.sql("select * from {p}landing.kept") == [(7, "50% :x")]
    for name in ("widgets", "kept"):
        assert target.sql(f"select has_table_privilege('analyst', '{{p}}landing.{name}', 'select')") == [(True,)]
    assert target.sql("select to_regclass('{p}landing.unwanted')") == [(None,)]
    [(lost, statement)] = target.sql("select relation, statement from {p}landing.airdata_dependents")
    assert lost.endswith(".prices") and "price" in statement and lost in capsys.readouterr().err


@on(*DROPPING_VIEWS)
def test_a_table_is_not_replaced_if_a_view_on_it_could_not_be_put_back(target, monkeypatch):
    assert not widgets.load(target, "one", widgets.ids(2))
    target.sql(
        "create view {p}landing.prices as select price from {p}landing.widgets",
        "create view {p}landing.ids as select widget_id from {p}landing.widgets",
        "create materialized view {p}landing.kept as select widget_id from {p}landing.widgets",
        "create materialized view {p}landing.kept_by_search_path as select widget_id from {p}landing.widgets",
        "grant usage, create on schema {p}landing to analyst",
        "grant select on {p}landing.ids to analyst",
    )
    as_analyst(target, "create view {p}landing.theirs as select * from {p}landing.ids")
    columns = tuple(column for column in widgets.WIDGETS.columns if column.name != "price")
    monkeypatch.setattr(widgets, "WIDGETS", replace(widgets.WIDGETS, columns=columns))
    monkeypatch.setattr(widgets.Widgets, "tables", (widgets.WIDGETS, widgets.TWINS))

    message = widgets.materialize(target, "one")
    assert "landing.prices (it uses price, which" in message and "landing.theirs (it belongs to analyst" in message
    for view in ("kept", "kept_by_search_path"):
        assert (f"landing.{view} (it is materialized)" in message) == (target.kind == "redshift")
        target.sql(f"drop materialized view {{p}}landing.{view}")
    assert "landing.ids" not in message
    as_analyst(target, "select * from {p}landing.theirs", "drop view {p}landing.theirs")
    target.sql("drop view {p}landing.prices")
    assert not widgets.materialize(target, "one")
    with (warehouse := target.home.warehouse).lock(), warehouse.building([]):
        pass
    as_analyst(target, "select * from {p}landing.ids")


@on("s3+redshift")
def test_dbt_puts_views_back_or_leaves_the_table_when_only_a_type_has_changed(target, tmp_path):
    def load(day):
        return "load", "airbnb", "boston", "--from", snapshot(tmp_path / day, listings=[listing(1)])

    target(*load("2024-03-01"))
    target.sql("grant usage, create on schema {p}airbnb to analyst", "drop view {p}airbnb.segment_market")
    for table in ("dim_host", "city_market", "neighbourhood_market"):
        target.sql(
            f"alter table {{p}}airbnb.{table} alter column listings type integer",
            f"grant select on {{p}}airbnb.{table} to analyst",
        )
    target.sql("create view {p}airbnb.mine as select listings from {p}airbnb.neighbourhood_market")
    # One is a table, and the other an incremental model.
    theirs = {"on_hosts": "dim_host", "on_cities": "city_market"}
    for view, table in theirs.items():
        as_analyst(target, f"create view {{p}}airbnb.{view} as select listings from {{p}}airbnb.{table}")

    message = target.fails(*load("2024-06-01"))
    for view in theirs:
        assert f"airbnb.{view} (it belongs to analyst" in message
        as_analyst(target, f"select * from {{p}}airbnb.{view}")
    assert target.sql("select distinct pg_typeof(listings)::varchar from {p}airbnb.mine") == [("bigint",)]
