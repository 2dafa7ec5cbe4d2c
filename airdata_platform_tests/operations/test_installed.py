import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from airdata_platform.sources import registry
from airdata_platform_tests.driver import ROOT, Airdata
from airdata_platform_tests.mine.homes import write
from airdata_platform_tests.operations.ui import graphql, running_ui

pytestmark = pytest.mark.operations


def files_of_the_manual():
    """The model, its YAML and the assets that the page on a user's own work shows, by their paths in the home."""
    page = (ROOT / "docs" / "your-own-work.md").read_text()
    files = dict(re.findall(r"`~/airdata/([\w/.-]+)`:\n\n```\w+\n(.*?)```", page, re.DOTALL))
    assert {"models/large_hosts.sql", "my_assets.py", "queries/dear-homes.sql"} <= set(files)
    return files | {"airdata.toml": 'definitions = "my_assets"'}


def test_the_demo_the_ui_and_a_users_own_work_run_from_a_wheel_outside_the_checkout(tmp_path, monkeypatch):
    uv, python = Path(sys.executable).with_name("uv"), tmp_path / "venv" / "bin" / "python"
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, tmp_path / "venv"], check=True)
    install = [uv, "pip", "install", "--quiet", "--python", python, "--constraint", ROOT / "constraints.txt"]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True)
    [project] = (tmp_path / "venv").glob("lib/*/site-packages/dbt_transform")
    shipped = sorted(project.rglob("*"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "executable", str(python))

    parent = Airdata(tmp_path / "home", XDG_CACHE_HOME=str(tmp_path / "cache"))
    assert "report.html" in parent.start("demo", stdout=subprocess.PIPE).communicate()[0]
    demo = Airdata(parent.path / "demo", **parent.environment)
    write(demo.path, files_of_the_manual())
    assert demo.start("build").wait() == 0
    assert demo.value("select min(homes) from mine.large_hosts") == 2
    assert "homes" in demo.start("query", "dear-homes", stdout=subprocess.PIPE).communicate()[0]
    with running_ui(demo) as url:
        assets = graphql(url, "{ assetNodes { groupName assetKey { path } } }")["assetNodes"]
        runs = graphql(url, "{ runsOrError { ... on Runs { results { jobName status } } } }")["runsOrError"]["results"]
    own = {asset["assetKey"]["path"][-1] for asset in assets if asset["groupName"] == "mine"}
    assert own == {"large_hosts", "price_spread"}
    assert {run["jobName"] for run in runs} >= {f"load_{name}" for name in registry.NAMES}
    assert {run["status"] for run in runs} == {"SUCCESS"}
    assert sorted(project.rglob("*")) == shipped, "the installed folder may be read-only"
    shutil.rmtree(tmp_path / "venv")
