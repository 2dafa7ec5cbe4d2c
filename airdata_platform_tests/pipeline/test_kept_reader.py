"""A command that reads many times opens DuckDB's published file once, and still sees each publishing."""

import duckdb
import pytest


@pytest.fixture
def warehouse(airdata):
    warehouse = airdata.home.warehouse
    publish(warehouse, 1)
    return warehouse


def publish(warehouse, number):
    with warehouse.writer() as session:
        session.execute(f"create or replace table newest as select {number}")
        warehouse.publish()


def read(warehouse):
    with warehouse.reader() as session:
        return session.connection, session.rows("from newest")


def assert_closed(connection):
    with pytest.raises(duckdb.ConnectionException):
        connection.execute("select 1")


def test_one_connection_serves_until_another_file_is_published_and_none_outlives_the_block(warehouse):
    with warehouse.keeping_a_reader():
        first, _ = read(warehouse)
        assert read(warehouse) == (first, [(1,)])
        publish(warehouse, 2)
        publish(warehouse, 3)
        second, rows = read(warehouse)
        assert rows == [(3,)]
        assert_closed(first)
    assert_closed(second)
    assert_closed(read(warehouse)[0])


def test_a_connection_that_is_in_use_is_not_lent_again(warehouse):
    with warehouse.keeping_a_reader():
        read(warehouse)
        with warehouse.reader() as session:
            answer = session.execute("from range(3)")
            assert read(warehouse)[1] == [(1,)]
            assert list(answer.rows) == [(0,), (1,), (2,)]
