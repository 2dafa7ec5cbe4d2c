"""How DuckDB runs the report's statements."""

from airdata_platform.warehouse.base import PUBLIC_SCHEMAS, bind
from airdata_platform.warehouse.duckdb import DuckDBSession
from airdata_platform.warehouse.duckdb_engine import connect, literal
from airdata_platform_tests.models.project import pairwise_outer_joins


def with_values(sql, params):
    return bind(sql, lambda name: "null" if params[name] is None else literal(params[name])) if params else sql


def test_no_outer_join_of_the_report_compares_every_pair_of_rows(demo, tmp_path, monkeypatch):
    sent, for_driver = {}, DuckDBSession._for_driver

    def recording(session, sql, params):
        sent[sql] = with_values(sql, params)
        return for_driver(session, sql, params)

    monkeypatch.setattr(DuckDBSession, "_for_driver", recording)
    demo("report", "--with-listings", "--out", tmp_path / "report.html")
    joining = [{"name": sql, "compiled_code": whole} for sql, whole in sent.items() if " join " in sql]
    assert len(joining) > 10
    with connect(spill=tmp_path / "spill") as connection:
        connection.execute(f"attach {literal(demo.path / 'warehouse.duckdb')} as warehouse (read_only); use warehouse")
        held = {name for (name,) in connection.execute("select schema_name from duckdb_schemas()").fetchall()}
        connection.execute(f"set search_path = {literal(','.join(held.intersection(PUBLIC_SCHEMAS)))}")
        found = pairwise_outer_joins(connection, joining)
    # `wind` ends by joining its answer to a single row.
    assert {condition for conditions in found.values() for condition in conditions} <= {"(hours > 0)"}


def test_a_segment_view_works_out_only_the_columns_that_are_asked_for(demo):
    for view in ("segment_market", "area_segment_market"):
        plans = (
            demo.rows(f"explain (format json) select {name} from {view}") for name in ("listings", "license_blank")
        )
        assert ["license_status" in plan for [(_, plan)] in plans] == [False, True], view
