"""Wrong settings and broken connections: the message names the setting, and what is held stays."""

import sys

import pytest

from airdata_platform_tests.airbnb.files import listing, snapshot
from airdata_platform_tests.driver import Airdata
from airdata_platform_tests.loopback import free_port
from airdata_platform_tests.warehouses.servers import SECRET_PART
from airdata_platform_tests.warehouses.targets import SERVERS, on
from airdata_platform_tests.warehouses.widgets import deliver, held, ids, load, materialize

LAST_STATEMENT = r"insert into \w*landing\.changes"


def failure_of_a_load(airdata, tmp_path):
    folder = snapshot(tmp_path / "2024-06-22", listings=[listing(1)])
    message = airdata.fails("load", "airbnb", "boston", "--from", folder)
    assert SECRET_PART not in message
    return message


@pytest.mark.parametrize(
    ("name", "value", "says"),
    [
        ("WAREHOUSE", "mysql://me:9f3a1c@127.0.0.1/db", "AIRDATA_WAREHOUSE must start with"),
        ("WAREHOUSE", "postgresql://me:9f3a1c/db", "AIRDATA_WAREHOUSE must look like"),
        ("WAREHOUSE", "postgresql://me:9f3a1c@127.0.0.1", "AIRDATA_WAREHOUSE must look like"),
        ("WAREHOUSE", "postgresql://me@127.0.0.1/db?password=9f3a1c", "AIRDATA_WAREHOUSE takes only"),
        ("WAREHOUSE", "postgresql://me:a@b/9f3a1c@127.0.0.1:9/db", "No connection to AIRDATA_WAREHOUSE"),
        ("WAREHOUSE", "redshift://me:9f3a1c@127.0.0.1:9/db", "No connection to AIRDATA_WAREHOUSE"),
        ("WAREHOUSE", "snowflake://me@a/db?host=127.0.0.1&private_key_file=/none", "private_key_file"),
        ("LAKE", "gs://bucket", "AIRDATA_LAKE must be a folder or"),
        ("LAKE", "s3://key:9f3a1c@bucket/lake", "AIRDATA_LAKE must look like"),
        ("S3_ENDPOINT", "http://key:9f3a1c@127.0.0.1:9", "s3_endpoint"),
        ("READER_ROLE", "all; drop table x", "reader_role"),
        ("REDSHIFT_IAM_ROLE", "role' gzip", "redshift_iam_role"),
    ],
)
def test_a_wrong_setting_is_named_and_not_quoted(tmp_path, name, value, says):
    message = Airdata(tmp_path, **{f"AIRDATA_{name}": value}).fails("status")
    assert says in message
    assert SECRET_PART not in message


@pytest.mark.parametrize(
    ("name", "value", "module", "extra"),
    [
        ("LAKE", "s3://bucket", "s3fs", "s3"),
        ("WAREHOUSE", "postgresql://me@127.0.0.1:9/db", "dbt.adapters.postgres", "postgres"),
        ("WAREHOUSE", "redshift://me@127.0.0.1:9/db", "dbt.adapters.redshift", "redshift"),
        ("WAREHOUSE", "snowflake://me@a/db?host=127.0.0.1", "dbt.adapters.snowflake", "snowflake"),
    ],
)
def test_a_missing_driver_is_named_with_its_install_command(tmp_path, monkeypatch, name, value, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    message = Airdata(tmp_path, **{f"AIRDATA_{name}": value}).fails("status")
    assert f"AIRDATA_{name} needs" in message
    assert "pip install" in message
    assert f"'.[{extra}]'" in message


@on(*SERVERS)
def test_a_wrong_password(target, tmp_path):
    target.skip_if_real("a real account may lock a user out")
    target.environment["AIRDATA_WAREHOUSE_PASSWORD"] = f"wrong-{SECRET_PART}"
    assert "AIRDATA_WAREHOUSE_PASSWORD" in failure_of_a_load(target, tmp_path)


@on("s3+duckdb")
def test_a_missing_bucket_a_refused_key_and_a_dead_endpoint(target, store, tmp_path):
    store.faults.plan("GET", "deny")
    assert "AIRDATA_LAKE" in (message := failure_of_a_load(target, tmp_path)) and "AWS credentials" in message
    target.environment["AIRDATA_LAKE"] = "s3://no-such-bucket/lake"
    assert "The bucket of AIRDATA_LAKE" in failure_of_a_load(target, tmp_path)
    target.environment["AIRDATA_S3_ENDPOINT"] = f"http://127.0.0.1:{free_port()}"
    assert "AIRDATA_S3_ENDPOINT" in failure_of_a_load(target, tmp_path)


@on(*SERVERS)
def test_a_connection_that_drops_inside_the_transaction(target):
    assert not load(target, "one", ids(1))
    target.faults.plan(LAST_STATEMENT, "drop")
    message = load(target, "one", ids(2))
    assert "No connection to AIRDATA_WAREHOUSE" in message and SECRET_PART not in message
    assert held(target) == [1]
    assert not materialize(target, "one")
    assert held(target) == [2]


@on("s3+postgres")
def test_a_lake_that_drops_while_the_rows_go_in(target, store):
    assert not load(target, "one", ids(1))
    store.faults.plan("GET .*widget_twins.parquet", "drop", times=100)
    assert "AIRDATA_LAKE" in load(target, "one", ids(2))
    store.faults.clear()
    assert held(target) == [1]


@on("s3+redshift")
class TestRedshift:
    CONFLICT = "1023 DETAIL: Serializable isolation violation on table - 100, transactions forming the cycle are: 1, 2"

    def test_a_serialization_error_is_retried(self, target):
        target.faults.plan(LAST_STATEMENT, self.CONFLICT, times=2)
        assert not load(target, "one", ids(1))
        assert held(target) == [1]
        target.faults.plan(LAST_STATEMENT, self.CONFLICT, times=5)
        assert "Another writer in AIRDATA_WAREHOUSE" in load(target, "one", ids(2))
        assert held(target) == [1]

    def test_text_that_is_too_wide_in_bytes_is_refused_not_cut(self, target):
        assert not load(target, "one", ids(1))
        assert "widgets.label has 65,536 bytes" in load(target, "one", [{"widget_id": 2, "label": "é" * 32_768}])
        assert held(target) == [1]

    def test_columns_in_another_order_are_refused(self, target):
        assert not load(target, "one", ids(1))
        table = "alter table {p}landing.widget_twins"
        target.sql(f"{table} drop column widget_id", f"{table} add column widget_id bigint")
        assert "loads Parquet by position" in load(target, "one", ids(2))

    def test_the_role_and_the_lake_that_copy_needs(self, target):
        deliver(target, "one", ids(1))
        target.environment["AIRDATA_REDSHIFT_IAM_ROLE"] = "arn:aws:iam::123456789012:role/other"
        assert "AIRDATA_REDSHIFT_IAM_ROLE must be attached" in materialize(target, "one")
        del target.environment["AIRDATA_REDSHIFT_IAM_ROLE"]
        assert "Set AIRDATA_REDSHIFT_IAM_ROLE" in materialize(target, "one")
        del target.environment["AIRDATA_LAKE"]
        assert "set AIRDATA_LAKE to s3://" in load(target, "one", ids(1))


@on(*SERVERS)
def test_a_landing_table_of_someone_elses_is_left_alone(target):
    table = "{p}landing.widgets"
    target.sql(
        "create schema {p}landing", f"create table {table} (widget_id bigint)", f"insert into {table} values (5)"
    )
    message = load(target, "one", ids(1))
    assert "landing.widgets, which airdata did not create" in message and "AIRDATA_SCHEMA_PREFIX" in message
    assert target.sql(f"select * from {table}") == [(5,)]
