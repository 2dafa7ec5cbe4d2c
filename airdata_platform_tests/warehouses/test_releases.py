"""Releases that change tables, on warehouses that exist."""

from dataclasses import replace

import pytest

from airdata_platform.tables.declaration import Column, Type
from airdata_platform_tests import format_1
from airdata_platform_tests.warehouses import samples, widgets
from airdata_platform_tests.warehouses.targets import SERVERS, on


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


@on("folder+postgres")
def test_a_home_of_format_1_upgrades_itself(target, new_target, tmp_path, monkeypatch):
    monkeypatch.delenv("AIRDATA_BOOKINGS_AMOUNT_IS")
    format_1.fill(target, tmp_path)
    target.sql("create view {p}airbnb.mine as select city, listings from {p}airbnb.city_market")
    assert "withdrawn: boston 2021-04-10" in target("status").out
    assert target.rows("select * from mine") == [("boston", 2)] * 2
    target.sql("drop view {p}airbnb.mine")
    format_1.assert_whole(target)
    assert not target("status").err

    laptop = new_target("folder+duckdb", AIRDATA_LAKE=str(target.path / "lake"))
    (laptop.path / "airdata.toml").write_text((target.path / "airdata.toml").read_text())
    laptop("rebuild")
    assert samples.differences(samples.tables(target), samples.tables(laptop)) == {}


@on("folder+postgres")
def test_views_and_grants_on_a_replaced_table_come_back_even_after_a_kill(target, capsys):
    assert not widgets.load(target, "one", widgets.ids(2))
    warehouse, table = target.home.warehouse, f"{target.prefix}landing.widgets"
    target.sql(
        "grant select on {p}landing.widgets to analyst",
        "create view {p}landing.\"My ids\" as select widget_id, '50% :x' as note from {p}landing.widgets",
        'create materialized view {p}landing.kept as select * from {p}landing."My ids"',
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
