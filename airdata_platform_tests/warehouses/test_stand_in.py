"""The Redshift stand-in refuses what Redshift documents that it refuses. Otherwise passing on it would mean little."""

import io
from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from airdata_platform.lake.base import write_json
from airdata_platform.warehouse.base import QueryError
from airdata_platform_tests.warehouses.targets import on

pytestmark = on("s3+redshift")
GOOD = {"id": pa.array([1]), "name": pa.array(["abcd"]), "seen": pa.array([datetime(2024, 1, 1)], pa.timestamp("us"))}


@pytest.fixture(autouse=True)
def table(target):
    target.sql("create schema {p}s", "create table {p}s.t (id bigint, name varchar(4), seen timestamp)")


def copy(target, columns):
    lake, file = target.home.lake, io.BytesIO()
    pq.write_table(pa.table(columns), file)
    lake.write("t.parquet", file.getvalue())
    entry = {"url": lake.address("t.parquet"), "meta": {"content_length": len(file.getvalue())}}
    write_json(lake, "t.json", {"entries": [entry]})
    role = target.environment["AIRDATA_REDSHIFT_IAM_ROLE"]
    target.sql(f"copy {{p}}s.t from '{lake.address('t.json')}' iam_role '{role}' format as parquet manifest")


@pytest.mark.parametrize(
    "columns",
    [
        GOOD | {"id": pa.array([1.0])},
        GOOD | {"seen": GOOD["seen"].cast(pa.timestamp("ns"))},
        GOOD | {"name": pa.array(["ééé"])},
        GOOD | {"more": pa.array([1])},
        dict(reversed(GOOD.items())),
    ],
    ids=["type", "nanoseconds", "bytes", "count", "order"],
)
def test_copy_is_strict(target, columns):
    with pytest.raises(QueryError, match="Spectrum Scan Error"):
        copy(target, columns)


def test_truncate_cannot_be_rolled_back(target):
    copy(target, GOOD)
    assert target.sql("begin", "delete from {p}s.t", "rollback", "select count(*) from {p}s.t") == [(1,)]
    assert target.sql("begin", "truncate {p}s.t", "rollback", "select count(*) from {p}s.t") == [(0,)]


def test_an_average_keeps_its_arguments_scale(target):
    sql = "select avg(n), avg(cast(n / 100.0 as decimal(9, 2))) from (select 1 as n union all select 2) as numbers"
    assert target.sql(sql) == [(1, Decimal("0.01"))]
