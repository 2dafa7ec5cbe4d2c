"""With the var `only_changes`, models and tests cover what `landing.changes` lists, and without it everything."""

import shutil

import pytest

from airdata_platform_tests.models.project import nodes_of, pairwise_outer_joins, stored_models

# On the worker that has the fixture `built`.
pytestmark = pytest.mark.xdist_group("dbt by hand")
CALENDAR_TESTS = "test --select fact_calendar,test_type:data fact_calendar_history,test_type:data"
MARK_ALL_CHANGED = (
    "insert into landing.changes by name select source, partition_key, partition_id from landing.partitions"
)


def mark_changed(project, snapshot_date):
    project.sql(
        f"{MARK_ALL_CHANGED} "
        f"semi join (from landing.airbnb_snapshots where snapshot_date = '{snapshot_date}') using (partition_id)"
    )


def damage_calendar(project, snapshot_date):
    """Double the last night of one run, and add one night of a listing that does not exist."""
    insert = "insert into landing.airbnb_calendar select * replace"
    run = f"from landing.airbnb_calendar where snapshot_date = '{snapshot_date}' and last_night > date_time limit 1"
    assert project.sql(f"{insert} (last_night as date_time) {run}") == [(1,)]
    project.sql(f"{insert} (-1 as listing_id, last_night as date_time) {run}")


def calendar_findings(project, *, only_changes=True):
    statuses = project.dbt(CALENDAR_TESTS, only_changes=only_changes)
    assert len(statuses) == 4
    return {name: status for name, status in statuses.items() if status != "pass"}


@pytest.fixture
def dates(project):
    """The dates of the demo's newest snapshot and of an older one with a calendar."""
    rows = project.sql("select distinct snapshot_date from landing.airbnb_calendar order by 1 desc")
    return rows[0][0], rows[1][0]


IN_THE_NEWEST = {"fact_calendar_grain": "fail", "fact_calendar_has_listing": "warn"}
IN_AN_OLDER = {"fact_calendar_history_grain": "fail", "fact_calendar_history_has_listing": "warn"}


def test_one_bad_night_is_found_in_the_changed_snapshot_and_no_other_is_read(project, dates):
    for snapshot_date in dates:
        damage_calendar(project, snapshot_date)
    for changed, findings in zip(dates, (IN_THE_NEWEST, IN_AN_OLDER), strict=True):
        project.sql("delete from landing.changes")
        mark_changed(project, changed)
        assert calendar_findings(project) == findings
    project.sql("delete from landing.changes")
    assert calendar_findings(project, only_changes=False) == IN_THE_NEWEST | IN_AN_OLDER


def test_a_snapshot_that_a_withdrawal_made_the_newest_is_tested(project, dates):
    newest, older = dates
    damage_calendar(project, older)
    mark_changed(project, newest)
    project.sql(f"delete from landing.airbnb_snapshots where snapshot_date > '{older}'")
    project.sql("delete from landing.partitions where partition_id in (select partition_id from landing.changes)")
    assert calendar_findings(project) == IN_THE_NEWEST


def test_rows_outside_the_changes_stay_with_the_var_and_go_without_it(project, dates):
    strays = {
        "airbnb.city_market": "'elsewhere' as city",
        "landing.int_station_days": "date '1999-01-01' as local_date, 'raw' as basis, null as mean",
        "air.place_daily": "date '1999-01-01' as local_date, 'raw' as basis, 'city' as place_kind, 'elsewhere' as city",
        "gold.obt": "'stray' as booking_id",
        "gold.dim_hosts": "-1 as host_id",
    }

    def counts():
        return [project.sql(f"select count(*) from {table}")[0][0] for table in strays]

    before = counts()
    for table, change in strays.items():
        project.sql(f"insert into {table} select * replace ({change}) from {table} limit 1")
    mark_changed(project, dates[0])
    project.sql("delete from airbnb.city_market where city != 'elsewhere'")
    command = "build --select city_market int_station_days place_daily obt dim_hosts --indirect-selection empty"

    assert set(project.dbt(command, only_changes=True).values()) == {"success"}
    assert counts() == [count + 1 for count in before]
    assert set(project.dbt(command).values()) == {"success"}
    assert counts() == before


def test_a_late_day_redoes_its_months_earlier_days_only_where_a_verdict_or_a_calibration_bears_on_them(project):
    early = "local_date = '2024-06-05'"

    def early_days_after(change):
        project.sql(change)
        assert project.dbt("run --select place_daily", only_changes=True) == {"place_daily": "success"}
        return project.sql(f"select basis, hours, is_doubtful from air.place_daily where {early} order by all")

    def judge(is_wrong):
        return f"update air.sensor_health set pm2_5_is_wrong = {is_wrong} where sensor_id = 900002"

    project.sql(f"{MARK_ALL_CHANGED} where partition_key = '2024-06-19'")
    project.sql("create table calibrated as from landing.int_station_days where basis = 'calibrated'")
    whole = project.sql("from air.place_daily order by all")

    days = early_days_after("delete from landing.int_station_days where basis = 'calibrated'")
    assert {basis for basis, _, _ in days} == {"raw", "official"}
    marked = early_days_after(f"update air.place_daily set hours = -1 where {early}")
    assert {hours for _, hours, _ in marked} == {-1}
    doubted = early_days_after(judge(True))
    assert sum(is_doubtful for _, _, is_doubtful in doubted) > sum(is_doubtful for _, _, is_doubtful in days)
    assert early_days_after(judge(False)) == days
    early_days_after("insert into landing.int_station_days from calibrated")
    assert project.sql("from air.place_daily order by all") == whole


@pytest.fixture(scope="module")
def manifest(shared_project):
    """Of the project as it is compiled with the var, after a load of every partition."""
    shared_project.reset()
    shared_project.sql(MARK_ALL_CHANGED)
    shared_project.dbt_by_hand("compile", only_changes=True)
    return shared_project.manifest(only_changes=True)


def test_the_var_makes_no_outer_join_compare_every_pair_of_rows(manifest, project):
    with project.connect() as connection:
        assert pairwise_outer_joins(connection, [*stored_models(manifest), *nodes_of(manifest, "test")]) == {}


def test_the_var_changes_no_dependency_and_parsing_sees_every_source_that_is_read(built, manifest):
    def parents(node):
        """Those of an ephemeral parent count too, since its SQL is compiled into the node."""
        direct = node["depends_on"].get("nodes", [])
        inlined = [manifest["nodes"][each["id"]] for each in node["extra_ctes"]]
        return {*direct, *(parent for model in inlined for parent in model["depends_on"]["nodes"])}

    for node in nodes_of(manifest, "model", "snapshot", "test"):
        without_var = built.manifest["nodes"][node["unique_id"]]
        assert set(node["depends_on"]["nodes"]) == set(without_var["depends_on"]["nodes"]), node["name"]
        assert node["config"] == without_var["config"], node["name"]
        sql = node.get("compiled_code", "")
        read = {name for name, source in manifest["sources"].items() if source["relation_name"] in sql}
        assert read <= parents(node), node["name"]
    by_name = {node["name"]: node for node in manifest["nodes"].values()}
    assert "source.airdata.bookkeeping.changes" in parents(by_name["fact_calendar_grain"])
    assert "model.airdata.int_host_versions" in parents(by_name["dim_hosts"])
    assert len(parents(by_name["booking_amount_under_200"])) == 1


@pytest.fixture
def new_models(project):
    """A folder of the project, which is removed afterwards."""
    folder = project.files / "models" / "airbnb" / "new"
    folder.mkdir()
    yield folder
    shutil.rmtree(folder)


def test_a_new_incremental_model_behaves_as_in_stock_dbt_and_a_wrong_scope_is_refused(project, new_models):
    (new_models / "stock.sql").write_text(
        "{{ config(materialized='incremental', unique_key='host_id') }} select * from {{ ref('dim_host') }}"
    )
    (new_models / "mismatched.sql").write_text(
        "{{ config(materialized='incremental', incremental_strategy='replace_changed') }}"
        "select * from {{ ref('dim_listing') }} where {{ in_scope('changed_cities') }}"
    )
    for _ in range(2):
        assert project.dbt_by_hand("run --select stock mismatched", only_changes=True) == {
            "stock": "success",
            "mismatched": "error",
        }
    assert project.sql("from airbnb.stock order by all") == project.sql("from airbnb.dim_host order by all")
