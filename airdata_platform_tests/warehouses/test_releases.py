"""Releases that change tables, on warehouses that exist."""

from dataclasses import replace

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
    assert "withdrawn: boston 2021-04-10" in target("status").out
    format_1.assert_whole(target)
    assert not target("status").err

    laptop = new_target("folder+duckdb", AIRDATA_LAKE=str(target.path / "lake"))
    (laptop.path / "airdata.toml").write_text((target.path / "airdata.toml").read_text())
    laptop("rebuild")
    assert samples.differences(samples.tables(target), samples.tables(laptop)) == {}
