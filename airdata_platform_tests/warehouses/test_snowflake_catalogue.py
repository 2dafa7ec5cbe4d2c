"""What Snowflake refuses and fakesnow would not. The stand-in applies it to all that the other tests send."""

import pytest

from airdata_platform.errors import AirdataError
from airdata_platform.sources.bookings.upstream import dump_server
from airdata_platform.warehouse.base import QueryError
from airdata_platform_tests.warehouses.targets import on
from airdata_platform_tests.warehouses.widgets import WIDGETS

pytestmark = on("folder+snowflake")


@pytest.mark.parametrize(
    ("sql", "says"),
    [
        ("select * from information_schema.columns", "too much data"),
        ("select * from information_schema.tables where lower(table_schema) = 'ops'", "too much data"),
        ("with a as (with b as (select 1) select * from b), -- Again.\n b as (select * from a) select 1", "CTE b"),
    ],
)
def test_the_stand_in_refuses(target, sql, says):
    target.skip_if_real("needs the server on loopback")
    with pytest.raises(QueryError, match=says):
        target.sql(sql)


def test_only_the_schemas_that_airdata_works_in_are_listed(target):
    prefix, warehouse = target.prefix, target.home.warehouse
    for schema in ("sales", "custom"):
        target.sql(f"create schema {{p}}{schema}", f"create table {{p}}{schema}.theirs (n bigint)")
    with warehouse.session() as session:
        session.ensure([WIDGETS])
        with pytest.raises(AirdataError, match=r"custom\.theirs, which airdata did not create"):
            session.claim([f"{prefix}custom.theirs"], session.relations())
        session.claim([f"{prefix}custom.model"], session.relations())
    target.sql("create view {p}custom.model as select 1 as n")
    wanted = {"landing.airdata_relations", "landing.widgets", "custom.theirs", "custom.model"}
    with warehouse.session() as session:
        assert set(session.relations()) == set(session.comments()) == {prefix + name for name in wanted}
        assert set(map(".".join, session.columns())) == wanted


def test_upstream_tables_are_found_in_any_letter_case(target, tmp_path):
    target.sql("create schema {p}source", "create table {p}source.hosts as select 1 as host_id")
    assert list(dump_server(target.home.warehouse, f"{target.prefix}Source", tmp_path)) == ["hosts"]
