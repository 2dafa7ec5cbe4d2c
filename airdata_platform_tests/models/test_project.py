"""What the project's YAML says is true, and its tests can fail."""

import pytest

from airdata_platform_tests.models.project import nodes_of, pairwise_outer_joins, public_models, stored_models

pytestmark = pytest.mark.xdist_group("dbt by hand")


@pytest.fixture
def connection(project):
    with project.connect() as connection:
        yield connection


def test_a_plain_build_passes_with_its_unit_tests(built):
    unit_tests = [test["name"] for test in built.manifest["unit_tests"].values()]
    assert "the_air_index_at_its_boundaries" in unit_tests
    assert {built.statuses[name] for name in unit_tests} == {"pass"}
    not_passed = {name: status for name, status in built.statuses.items() if status not in ("pass", "success")}
    assert not_passed == {"booking_amount_under_200": "warn"}


def test_declared_columns_and_types_are_the_real_ones(built, connection):
    for node in (*stored_models(built.manifest), *built.manifest["sources"].values()):
        declared = ", ".join(
            f'cast(null as {column["data_type"]}) as "{name}"' for name, column in node["columns"].items()
        )
        assert declared, f"{node['name']} lists no columns"
        wanted, real = (
            connection.execute(f"describe {what}").fetchall() for what in (f"select {declared}", node["relation_name"])
        )
        assert [column[:2] for column in wanted] == [column[:2] for column in real], node["name"]


def test_partition_expressions_name_columns_of_the_right_type(built):
    types = {"city": {"varchar"}, "month": {"date", "timestamp"}, "day": {"date", "timestamp"}}
    mapped = [node for node in stored_models(built.manifest) if "partition_expr" in node["config"]["meta"]]
    assert {"fact_calendar", "fact_concentration"} <= {node["name"] for node in mapped}
    for node in mapped:
        for dimension, column in node["config"]["meta"]["partition_expr"].items():
            assert node["columns"][column]["data_type"] in types[dimension], node["name"]


def test_every_data_test_has_a_description(built):
    assert [test["name"] for test in nodes_of(built.manifest, "test") if not test["description"]] == []


def test_no_ephemeral_model_reads_another(built):
    """dbt's threads would race to compile it, and could then give one name to two CTEs, which Snowflake refuses."""
    models = nodes_of(built.manifest, "model")
    ephemeral = {node["unique_id"]: node for node in models if node["config"]["materialized"] == "ephemeral"}
    nested = [node["name"] for node in ephemeral.values() if ephemeral.keys() & set(node["depends_on"]["nodes"])]
    assert ephemeral and nested == []


def test_no_outer_join_compares_every_pair_of_rows(built, connection):
    assert pairwise_outer_joins(connection, [*stored_models(built.manifest), *nodes_of(built.manifest, "test")]) == {}


def test_each_public_model_has_a_test_that_notices_damage(built, project, connection):
    """Each model becomes a table with every row twice. The two hourly facts also get locations that do not exist."""
    models = public_models(built.manifest)
    for node in models:
        connection.execute(f"create table {node['name']}_copy as from {node['relation_name']}")
    connection.execute("insert into monitor_flag_copy (monitor_id) values ('the demo has no such row')")
    connection.execute("insert into money_lines_copy (booking_id) values ('the demo has no such row')")
    for node in models:
        kind = "view" if node["config"]["materialized"] == "view" else "table"
        relation, copy = node["relation_name"], f"{node['name']}_copy"
        connection.execute(f"drop {kind} {relation}; create table {relation} as from {copy} union all from {copy}")
    for fact in ("fact_concentration", "fact_temperature"):
        connection.execute(f"update air.{fact} set location_key = -1")
    connection.close()

    statuses = project.dbt("test --select test_type:data")
    noticed = {
        test.get("attached_node") for test in nodes_of(built.manifest, "test") if statuses[test["name"]] == "fail"
    }
    assert len(models) > 30
    assert [node["name"] for node in models if node["unique_id"] not in noticed] == []
