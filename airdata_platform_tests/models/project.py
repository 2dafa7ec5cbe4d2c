"""Run the real dbt on a copy of a home's build file."""

import json
import os
import shutil
import subprocess
from contextlib import closing

import duckdb

from airdata_platform.home import Home
from airdata_platform.pipeline.dbt.process import DbtRunner, relay_executable
from airdata_platform.warehouse.base import PUBLIC_SCHEMAS
from airdata_platform_tests.driver import ROOT
from airdata_platform_tests.warm.programs import warm


def _arguments(command, only_changes):
    return [*command.split(), *(["--vars", "{only_changes: true}"] if only_changes else [])]


class Project:
    """A copy of the dbt project, with a warehouse of its own."""

    def __init__(self, folder, original_warehouse):
        self.folder, self._original = folder, original_warehouse
        self.files = shutil.copytree(ROOT / "dbt_transform", folder / "project")
        self._warehouse = folder / "build" / "warehouse.duckdb"
        self._warehouse.parent.mkdir()
        self.reset()

    def reset(self, to=None):
        self._warehouse.with_suffix(".duckdb.wal").unlink(missing_ok=True)
        shutil.copyfile(to or self._original, self._warehouse)

    def connect(self):
        """For many statements. Close it before dbt runs."""
        return duckdb.connect(str(self._warehouse))

    def sql(self, statements):
        with self.connect() as connection:
            return connection.execute(statements).fetchall()

    def dbt(self, command, *, only_changes=False):
        """Run a dbt command as a load does, on the project that is parsed already. Returns each status by name."""
        options = ["--no-write-json", "--log-format", "json", "--log-level-file", "none", "--log-path", self.folder]
        with closing(DbtRunner(Home(self.folder).warehouse)) as runner:
            said = subprocess.run(
                [relay_executable(), *_arguments(command, only_changes), *options],
                env=os.environ | {"DBT_TARGET_PATH": str(runner.start())},
                capture_output=True,
                text=True,
            ).stdout
        events = [json.loads(line) for line in said.splitlines() if line.startswith("{")]
        names = [event["info"]["name"] for event in events]
        assert "FinishedRunningStats" in names, said[-3000:]
        before_the_summary = events[: names.index("FinishedRunningStats")]
        nodes = [event["data"]["node_info"] for event in before_the_summary if "node_info" in event["data"]]
        return {node["node_name"]: node["node_status"] for node in nodes}

    def dbt_by_hand(self, command, *, only_changes=False):
        """The same as a user does, on `files`. dbt parses those once for each value of `only_changes`."""
        target = self._target(only_changes)
        report = target / "run_results.json"
        report.unlink(missing_ok=True)
        done = run_by_hand(_arguments(command, only_changes), self.files, home=self.folder, target=target)
        assert report.exists(), done.stdout[-3000:]
        manifest = self.manifest(only_changes=only_changes)
        nodes = manifest["nodes"] | manifest["unit_tests"]
        results = json.loads(report.read_text())["results"]
        return {nodes[result["unique_id"]]["name"]: result["status"] for result in results}

    def manifest(self, *, only_changes=False):
        """The manifest of the last command by hand."""
        return json.loads((self._target(only_changes) / "manifest.json").read_text())

    def _target(self, only_changes):
        return self.folder / ("target_only_changes" if only_changes else "target")


def run_by_hand(arguments, folder, *, home, target):
    """Stock dbt, with none of the runner's shortcuts."""
    places = {"AIRDATA_HOME": str(home), "DBT_TARGET_PATH": str(target), "DBT_LOG_PATH": str(target)}
    command = warm("dbt", "dbt.cli.main", *arguments)
    return subprocess.run(command, cwd=folder, env=os.environ | places, capture_output=True, text=True)


def nodes_of(manifest, *kinds):
    return [node for node in manifest["nodes"].values() if node["resource_type"] in kinds]


def stored_models(manifest):
    return [node for node in nodes_of(manifest, "model", "snapshot") if node["config"]["materialized"] != "ephemeral"]


def public_models(manifest):
    return [node for node in stored_models(manifest) if node["schema"] in PUBLIC_SCHEMAS]


def pairwise_outer_joins(connection, nodes):
    """By the name of a compiled node, the conditions of its outer joins that compare every pair of rows.

    DuckDB does that if none is an equality, or if a part is no comparison of one side with the other.
    """

    def conditions(step):
        details = step["extra_info"]
        if step["name"] in ("BLOCKWISE_NL_JOIN", "NESTED_LOOP_JOIN") and details["Join Type"] != "INNER":
            yield details.get("Condition") or details["Conditions"]
        for child in step["children"]:
            yield from conditions(child)

    # The first would drop the joins that the demo's few rows make needless.
    connection.execute("set disabled_optimizers = 'statistics_propagation,top_n_window_elimination'")
    found = {}
    for node in nodes:
        [(_, plan)] = connection.execute(f"explain (format json) {node['compiled_code']}").fetchall()
        found[node["name"]] = list(conditions(json.loads(plan)[0]))
    return {name: slow for name, slow in found.items() if slow}
