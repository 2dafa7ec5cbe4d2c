"""The warehouse file can be read by DuckDB 1.x."""

import re

import duckdb

FIRST_STABLE_FORMAT = 64


def format_of(path):
    """The number in a DuckDB file's header, by which a client decides whether it can read the file."""
    with path.open("rb") as file:
        return int.from_bytes(file.read(20)[12:], "little")


def test_a_new_warehouse_has_the_format_of_duckdb_1_0(demo):
    assert format_of(demo.path / "warehouse.duckdb") == FIRST_STABLE_FORMAT


def test_a_warehouse_of_a_later_format_is_converted_when_it_is_next_published(airdata):
    warehouse = airdata.home.warehouse
    warehouse.build.parent.mkdir(parents=True)
    with duckdb.connect(warehouse.build) as connection:
        connection.execute(
            "create schema ops; create table ops.kept as select 7 as n; comment on column ops.kept.n is 'Seven.'; "
            "create view ops.seen as select * from warehouse.ops.kept"
        )
    assert format_of(warehouse.build) != FIRST_STABLE_FORMAT
    warehouse.publish()
    assert format_of(warehouse.published) == format_of(warehouse.build) == FIRST_STABLE_FORMAT
    assert [path.name for path in warehouse.build.parent.iterdir()] == ["warehouse.duckdb"]
    with warehouse.reader() as session:
        assert session.rows("select n from seen") == [(7,)]
        assert session.comments()["ops.kept"].columns == {"n": "Seven."}


def test_no_view_has_a_with_inside_another_query(demo):
    """DuckDB 1.4.0 and 1.4.1 cannot read such a view. An ephemeral model that opens with WITH would make one."""
    views = demo.rows("select view_name, sql from duckdb_views() where not internal")
    assert views and [name for name, sql in views if re.search(r"\(WITH\b", sql)] == []
