"""The files that use private parts of Dagster. These tests fail when a new Dagster changes those parts."""

import inspect
import re
import subprocess
import sys

import dagster as dg

from airdata_platform.defs.dbt_library import DbtCliResource
from airdata_platform.defs.event_log import OpenEventLog
from airdata_platform.defs.instance import dagster_home, open_instance
from airdata_platform.defs.private import BACKFILL_INTERVAL_SECONDS, report_planned, silent_outputs
from airdata_platform_tests.driver import ROOT, Airdata


def stock_instance(airdata):
    return dg.DagsterInstance.from_config(str(dagster_home(airdata.home)), "no such file.yaml")


def test_no_other_file_names_a_private_module():
    sources = (ROOT / "airdata_platform").rglob("*.py")
    assert {path.name for path in sources if re.search(r"\bdagster\w*\._\w", path.read_text())} == {
        "event_log.py",
        "private.py",
    }


def test_dagster_dbt_still_prepares_a_command_through_the_two_methods_that_are_replaced():
    source = inspect.getsource(DbtCliResource.cli)
    assert "self._cli_version" in source and "self._initialize_dbt_core_adapter(args)" in source


DEFINE_WITHOUT_DBT = """
import sys

from airdata_platform.definitions import defs

steps = [step for step in defs().assets if "dagster_dbt/select" in step.op.tags]
assert len(steps) > 5
assert not [name for name in sys.modules if name.startswith(("dbt.", "dbt_common"))]

from dagster_dbt import dbt_assets
from dagster_dbt.asset_utils import get_manifest_and_translator_from_dbt_assets

for step in steps:
    manifest, translator, _ = get_manifest_and_translator_from_dbt_assets([step])
    select = step.op.tags["dagster_dbt/select"]
    stock = dbt_assets(manifest=manifest, select=select, dagster_dbt_translator=translator, name="stock")(lambda: None)
    assert (step.keys, step.check_keys) == (stock.keys, stock.check_keys), step.op.name
"""


def test_the_definitions_need_no_dbt_and_hold_what_dbt_would_select(airdata):
    done = subprocess.run([sys.executable, "-c", DEFINE_WITHOUT_DBT], env=airdata.variables(), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_the_stock_event_log_reads_what_the_quick_one_wrote(airdata):
    stock = OpenEventLog.__base__
    assert list(inspect.signature(stock._connect).parameters) == ["self", "shard"]

    @dg.asset
    def thing(): ...

    with open_instance(airdata.home) as instance:
        run_id = dg.materialize([thing], instance=instance).run_id
        assert set(instance.event_log_storage._engines) == {"index", run_id}, "every event went through `_connect`"
        written = [entry.message for entry in instance.all_logs(run_id)]
    with stock_instance(airdata) as instance:
        assert type(instance.event_log_storage) is stock
        assert [entry.message for entry in instance.all_logs(run_id)] == written
        assert instance.get_latest_materialization_event(thing.key)


def test_results_that_overflow_a_runs_log_are_all_in_the_catalog(airdata, monkeypatch):
    monkeypatch.setattr(OpenEventLog, "results_in_run_log", 4)
    keys = [f"day-{number}" for number in range(10)]
    partitions = dg.StaticPartitionsDefinition(keys)
    check = dg.AssetCheckSpec("sound", asset="thing", partitions_def=partitions)

    @dg.asset(partitions_def=partitions, check_specs=[check])
    def thing(context: dg.AssetExecutionContext):
        for rows, key in enumerate(keys[:-1]):
            context.log_event(dg.AssetMaterialization("thing", partition=key, metadata={"rows": rows}))
            context.log_event(dg.AssetCheckEvaluation(check.asset_key, check.name, rows != 7, partition=key))
        return dg.MaterializeResult(metadata={"rows": 9}, check_results=[dg.AssetCheckResult(passed=True)])

    with open_instance(airdata.home) as instance:
        run_id = dg.materialize([thing], instance=instance, partition_key=keys[-1]).run_id
    with stock_instance(airdata) as instance:
        in_log = instance.all_logs(run_id, dg.DagsterEventType.ASSET_MATERIALIZATION)
        assert [entry.dagster_event.partition for entry in in_log] == ["day-0", "day-1"]
        records = instance.fetch_materializations(thing.key, limit=99, ascending=True).records
        assert [(r.partition_key, r.asset_materialization.metadata["rows"].value) for r in records] == list(
            zip(keys, range(10), strict=True)
        )
        assert {(record.run_id, record.event_log_entry.step_key) for record in records} == {(run_id, "thing")}
        states = instance.get_status_by_partition(thing.key, keys, partitions)
        assert {state.value for state in states.values()} == {"MATERIALIZED"}
        history = instance.event_log_storage.get_asset_check_execution_history(check.key, 99)
        assert {record.partition: record.status.value for record in history} == {
            key: "FAILED" if key == "day-7" else "SUCCEEDED" for key in keys
        }


def test_a_partition_that_is_planned_during_a_failing_run_shows_as_failed(airdata):
    partitions = dg.StaticPartitionsDefinition(["own", "other", "another", "untouched"])

    @dg.asset(partitions_def=partitions)
    def thing(context: dg.AssetExecutionContext):
        report_planned(context, context.selected_asset_keys, ["other", "another"])
        raise dg.Failure

    with open_instance(airdata.home) as instance:
        dg.materialize([thing], instance=instance, partition_key="own", raise_on_error=False)
        states = instance.get_status_by_partition(thing.key, ["other", "another", "untouched"], partitions)
    assert (states["other"].value, states["another"].value, states["untouched"]) == ("FAILED", "FAILED", None)


def test_a_silent_output_starts_the_next_step_and_materialises_nothing():
    @dg.multi_asset(specs=[dg.AssetSpec("first", skippable=True)])
    def first(context: dg.AssetExecutionContext):
        yield from silent_outputs(context)

    @dg.asset(deps=["first"])
    def second(): ...

    result = dg.materialize([first, second])
    assert [event.asset_key for event in result.get_asset_materialization_events()] == [second.key]


def test_the_daemon_of_a_home_looks_for_backfills_every_few_seconds(airdata, monkeypatch):
    from dagster._daemon import backfill, controller

    monkeypatch.setattr(controller, "DEFAULT_DAEMON_INTERVAL_SECONDS", controller.DEFAULT_DAEMON_INTERVAL_SECONDS)
    with dg.DagsterInstance.from_config(str(dagster_home(airdata.home))) as instance:
        controller.create_daemon_of_type("BACKFILL", instance).__exit__(None, None, None)
    assert controller.DEFAULT_DAEMON_INTERVAL_SECONDS == BACKFILL_INTERVAL_SECONDS
    loop = inspect.getsource(backfill.execute_backfill_iteration_loop)
    assert "    from dagster._daemon.controller import DEFAULT_DAEMON_INTERVAL_SECONDS" in loop


def test_a_backfill_still_creates_its_runs_through_the_method_that_corrects_their_tags():
    from dagster._core.execution import job_backfill

    assert "instance.create_run(" in inspect.getsource(job_backfill.create_backfill_run)


def test_new_homes_start_from_copies_of_empty_databases_and_share_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    first, second = (Airdata(tmp_path / name).home for name in ("first", "second"))
    with open_instance(first) as instance:
        instance.add_dynamic_partitions("cities", ["boston"])
        first_id = instance.run_storage.get_run_storage_id()
    monkeypatch.setattr("sqlalchemy.MetaData.create_all", None)
    with open_instance(second) as instance:
        assert instance.run_storage.get_run_storage_id() != first_id
    monkeypatch.undo()
    with open_instance(first) as one, open_instance(second) as other:
        assert [each.get_dynamic_partitions("cities") for each in (one, other)] == [["boston"], []]


def test_dagster_reads_its_settings_whatever_the_homes_path(tmp_path):
    home = Airdata(tmp_path / "[2024] why? 100%" / "home").home
    with open_instance(home) as for_commands, dg.DagsterInstance.from_config(str(dagster_home(home))) as for_the_ui:
        assert not for_commands.telemetry_enabled and not for_the_ui.telemetry_enabled
        assert for_commands.get_runs() == []
    assert (home.path / "dagster" / "history" / "runs.db").exists()
