"""The shortcuts that airdata takes in dbt give what dbt's own way would."""

import inspect
import shutil

import duckdb
import jinja2
import pytest
from dbt import compilation
from dbt.cli.main import dbtRunner
from dbt.contracts.graph.nodes import InjectedCTE
from dbt.graph.selector_methods import QualifiedNameSelectorMethod
from dbt_common.behavior_flags import Behavior, BehaviorFlagRendered
from dbt_common.clients.jinja import MacroFuzzEnvironment, get_template
from dbt_common.events.base_types import EventLevel
from dbt_common.events.event_manager import EventManager
from dbt_common.events.types import Note

from airdata_platform.pipeline.dbt import shortcuts
from airdata_platform.pipeline.dbt.project import PROJECT


@pytest.fixture(autouse=True)
def _undone_afterwards(monkeypatch):
    for owner, name in (
        (BehaviorFlagRendered, "_default_source"),
        (MacroFuzzEnvironment, "compile"),
        (EventManager, "fire_event"),
        (compilation, "inject_ctes_into_sql"),
        (QualifiedNameSelectorMethod, "node_is_match"),
    ):
        monkeypatch.setattr(owner, name, inspect.getattr_static(owner, name))


@pytest.mark.parametrize(
    "sql",
    [
        "with a as (select 1) select * from a",
        "\n-- with b as\n/* with\n c */ WITH\n\ta as (select 1) /* d */ select * from a",
        "with recursive a (n) as (select 1) select * from a",
        "with -- first\nrecursive a as (select 1) select * from a",
        "with -- a\n/* b */ c as (select 1) select * from c",
        "with recursive -- a\nb (n) as (select 1) select * from b",
        "\n\nSELECT\n    a from one",
        'with "a b" as (select 1) select * from "a b"',
        "-- with a\nselect * from (with a as (select 1) select * from a) as b",
        "/* a */ select 1 /* b */ union all (with c as (select 1) select * from c)",
    ],
)
def test_ephemeral_models_go_where_dbt_puts_them(sql):
    ctes = [InjectedCTE("one", " one as (select 1)"), InjectedCTE("two", " two as (select 2)")]
    wanted = compilation.inject_ctes_into_sql(sql, ctes)
    shortcuts.parse_only_the_opening()
    assert compilation.inject_ctes_into_sql(sql, ctes) == wanted


def test_a_template_is_compiled_once_for_each_kind_and_without_a_cache_if_none_can_be_written(tmp_path, monkeypatch):
    def both():
        return [get_template("{{ n | as_number }}", {}, native=native).render({"n": "7"}) for native in (False, True)]

    shortcuts.keep_compiled_templates(tmp_path / "no such folder" / "templates")
    assert both() == ["7", 7]
    shortcuts.keep_compiled_templates(tmp_path / "templates")
    assert both() == ["7", 7]
    monkeypatch.setattr(jinja2.Environment, "compile", None)
    shortcuts.keep_compiled_templates(tmp_path / "templates")
    assert both() == ["7", 7]


def test_selectors_match_the_nodes_that_they_match_in_dbt():
    selectors = ["shop.gold.fact", "gold.fact", "fact", "shop.gold", "gold", "fac", "shop.*.f?ct", "a.b", "fact_v2"]
    names = [["shop", "gold", "fact"], ["shop", "gold", "fact_grain"], ["shop", "a.b"], ["shop", "fact", "v2"]]
    method = QualifiedNameSelectorMethod(None, None, [])

    def matches():
        return {
            selector: [name for name in names if method.node_is_match(selector, name, name[-1] == "v2")]
            for selector in selectors
        }

    wanted = matches()
    assert [selector for selector, found in wanted.items() if not found] == ["fac"]
    shortcuts.pass_over_other_names()
    assert matches() == wanted


def test_only_debug_events_are_dropped():
    shortcuts.drop_debug_events()
    manager, levels = EventManager(), []
    manager.add_callback(lambda message: levels.append(message.info.level))
    for level in (EventLevel.DEBUG, None, EventLevel.WARN, EventLevel.ERROR):
        manager.fire_event(Note(msg="a note"), level)
    assert levels == ["info", "warn", "error"]


def test_flags_keep_their_settings_with_no_search_for_their_source(monkeypatch):
    shortcuts.name_no_source_of_flags()
    with monkeypatch.context() as patched:
        patched.setattr(inspect, "stack", None)
        flags = Behavior([{"name": name, "default": False, "description": "A flag."} for name in "ab"], {"b": True})
    assert (flags.a.no_warn, flags.b.no_warn) == (False, True)


def test_on_duckdb_models_follow_changes_of_their_rows_their_columns_and_their_kind(tmp_path):
    (tmp_path / "macros").mkdir()
    (tmp_path / "models").mkdir()
    for name in ("duckdb.sql", "replace_changed.sql"):
        shutil.copy(PROJECT / "macros" / name, tmp_path / "macros")
    (tmp_path / "macros" / "scope.sql").write_text("{% macro scope_condition(scope) %}day = 2{% endmacro %}")
    (tmp_path / "dbt_project.yml").write_text("{name: small, profile: small}")
    database = tmp_path / "small.duckdb"
    output = f"{{type: duckdb, path: '{database}', keep_open: false}}"
    (tmp_path / "profiles.yml").write_text(f"small: {{target: it, outputs: {{it: {output}}}}}")

    def build(kind, columns):
        config = "materialized='incremental', incremental_strategy='replace_changed', meta={'scope': 'day'}"
        (tmp_path / "models" / "days.sql").write_text(
            f"{{{{ config({config}, on_schema_change='sync_all_columns') }}}}"
            f"select day, {columns} from (values (1), (2)) as days (day) where {{{{ in_scope('day') }}}}"
        )
        (tmp_path / "models" / "copied.sql").write_text(
            f"{{{{ config(materialized='{kind}') }}}} select * from {{{{ ref('days') }}}}"
        )
        assert dbtRunner().invoke(["run", "--project-dir", str(tmp_path), "--profiles-dir", str(tmp_path)]).success
        with duckdb.connect(database) as connection:
            kinds = dict(connection.sql("select table_name, table_type from information_schema.tables").fetchall())
            assert kinds == {"days": "BASE TABLE", "copied": "VIEW" if kind == "view" else "BASE TABLE"}
            return connection.sql("select * from copied order by day").fetchall()

    assert build("view", "10 as a") == [(1, 10), (2, 10)]
    assert build("table", "20 as a") == [(1, 10), (2, 20)]
    assert build("table", "0.5::double as a") == [(1, 10), (2, 0.5)]
    assert build("view", "'new' as b, 0.25::double as a") == [(1, 10, None), (2, 0.25, "new")]
