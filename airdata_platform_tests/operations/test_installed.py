import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from airdata_platform.sources import registry
from airdata_platform_tests.driver import ROOT, Airdata
from airdata_platform_tests.operations.ui import graphql, running_ui

pytestmark = pytest.mark.operations


def test_the_demo_and_the_ui_run_from_a_wheel_outside_the_checkout(tmp_path, monkeypatch):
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
    with running_ui(Airdata(parent.path / "demo", **parent.environment)) as url:
        runs = graphql(url, "{ runsOrError { ... on Runs { results { jobName status } } } }")["runsOrError"]["results"]
    assert {run["jobName"] for run in runs} >= {f"load_{name}" for name in registry.NAMES}
    assert {run["status"] for run in runs} == {"SUCCESS"}
    assert sorted(project.rglob("*")) == shipped, "the installed folder may be read-only"
    shutil.rmtree(tmp_path / "venv")
