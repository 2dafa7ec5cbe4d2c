"""Frames, batches, comments and `connect()` on each server."""

import os
from datetime import date
from decimal import Decimal
from unittest.mock import patch

import pyarrow as pa
import pytest

import airdata_platform as airdata
from airdata_platform.warehouse.base import Comments, QueryError
from airdata_platform.warehouse.frames import to_frame
from airdata_platform_tests.frames import check_frames
from airdata_platform_tests.warehouses.targets import SERVERS
from airdata_platform_tests.warehouses.widgets import AWKWARD, NAMES, load


@pytest.fixture(scope="module", params=SERVERS)
def target(request, new_target):
    target = new_target(request.param)
    assert not load(target, "one", AWKWARD)
    return target


@pytest.fixture
def warehouse(target):
    with patch.dict(os.environ, target.environment):
        yield airdata.connect(target.path)


def test_frames_are_the_same_as_on_duckdb(target):
    with target.home.warehouse.reader() as session:
        check_frames(session)
        widgets = to_frame(session.arrow(f"select * from {target.prefix}landing.widgets"))
    labels = {row["widget_id"]: row["label"] for row in AWKWARD if row.get("label") is not None}
    assert widgets.set_index("widget_id")["label"].dropna().to_dict() == labels


def test_batches_have_the_values_and_a_column_of_nulls_keeps_its_type(target):
    table = f"{target.prefix}landing.widgets"
    with target.home.warehouse.reader() as session:
        every = session.batches(table, NAMES).read_all()
        nulls = session.batches(f"(select * from {table} where widget_id = 0) as one", NAMES).read_all()
    wanted = [{name: row.get(name) for name in NAMES} for row in sorted(AWKWARD, key=lambda row: row["widget_id"])]
    assert every.sort_by("widget_id").to_pylist() == wanted
    assert nulls.schema == every.schema
    assert [nulls[name].type for name in ("pieces", "price")] == [pa.int64(), pa.decimal128(38, 2)]


@pytest.fixture
def postgres_reader(target):
    if target.kind != "postgres":
        pytest.skip("only PostgreSQL has such values")
    with target.home.warehouse.reader() as session:
        yield session


@pytest.mark.parametrize(
    ("values", "wanted"),
    [
        ("(1), (2.25)", [Decimal(1), Decimal("2.25")]),
        ("(10 / 3.0), (1 / 3.0)", [10 / 3, 1 / 3]),
        ("""(json '{"a": 1}'), ('{"b": 2}')""", ['{"a": 1}', '{"b": 2}']),
    ],
)
def test_batches_hold_values_that_are_unlike_the_first(postgres_reader, values, wanted):
    assert postgres_reader.batches(f"(values {values}) as listed (x)", ["x"]).read_all()["x"].to_pylist() == wanted


@pytest.mark.parametrize("value", ["date '10000-01-01'", "interval '9999999 years'"])
def test_a_value_that_python_cannot_hold_is_explained(postgres_reader, value):
    with pytest.raises(QueryError, match="cast it to text"):
        postgres_reader.rows(f"select {value}")


def test_an_infinite_date_is_the_last_day(postgres_reader):
    assert to_frame(postgres_reader.arrow("select date 'infinity' as day"))["day"].dt.date.tolist() == [date.max]


def test_python_values_and_lists_are_bound(warehouse, target):
    def ids(condition, **values):
        sql = f"select widget_id from {target.prefix}landing.widgets where {condition} order by 1"
        return warehouse.query(sql, **values)["widget_id"].tolist()

    assert ids("widget_id in (:ids)", ids=[2**63 - 1, 2**63 - 2, 3]) == [3, 2**63 - 1]
    assert ids("made_on between :from and :to", from_=date(1900, 1, 1), to=date(1900, 1, 2)) == [-(2**63)]
    assert ids("widget_id in (:ids)", ids=[]) == []
    assert len(ids("widget_id not in (:ids)", ids=[])) == len(AWKWARD)
    with pytest.raises(airdata.AirdataError, match="read-only"):
        warehouse.query("delete from loads")


def test_comments_on_tables_and_views_come_back_as_written(warehouse, target):
    text, loads, view = "A host's 100% \\ :name; é", f"{target.prefix}ops.loads", f"{target.prefix}ops.files"
    target.sql("create view {p}ops.files as select file from {p}ops.loads")
    server = target.home.warehouse
    with server.lock(), server.writer() as session:
        columns = {"file": text, "note": "Another."}
        session.set_comments({loads: Comments(text, columns), view: Comments("A view.", {"file": text})})

    listed = warehouse.tables().set_index("name")["description"]
    assert (listed["ops.loads"], listed["ops.files"]) == (text, "A view.")
    assert warehouse.describe("loads").set_index("column")["description"].dropna().to_dict() == columns
    assert warehouse.describe("ops.files").to_numpy().tolist() == [["file", "str", text]]
    assert warehouse.table("loads")["rows_kept"].tolist() == [len(AWKWARD)]
