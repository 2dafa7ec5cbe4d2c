"""Other releases of airdata, run from a folder with this environment's libraries and their own DuckDB."""

import io
import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from airdata_platform_tests.driver import ROOT, Outcome

FORMAT_1, FORMAT_2 = "bc8defb", "c415672"
THEIR_DUCKDB = "duckdb==2.0.1"
_CODE = ("airdata_platform", "dbt_transform")
_IN_TURN = """
import json, sys
from airdata_platform.cli.main import main

for words in json.loads(sys.argv[1]):
    sys.argv = ["airdata", *words]
    try:
        main()
    except SystemExit as stop:
        if stop.code:
            raise
"""


class Release:
    def __init__(self, folder):
        self.folder = folder

    @classmethod
    def at(cls, commit, folder):
        archive = subprocess.run(["git", "archive", commit, *_CODE], cwd=ROOT, capture_output=True)
        if archive.returncode:
            pytest.skip(f"needs a clone that has commit {commit}")
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
        install = [Path(sys.executable).with_name("uv"), "pip", "install", "--quiet", "--python", sys.executable]
        subprocess.run([*install, "--target", folder, THEIR_DUCKDB], check=True)
        return cls(folder)

    @classmethod
    def copy_of_this(cls, folder):
        for name in _CODE:
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("target", "logs"))
        return cls(folder)

    def python(self, airdata, *arguments):
        environment = airdata.variables() | {"PYTHONPATH": str(self.folder)}
        command = [sys.executable, "-P", *map(str, arguments)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        return Outcome(done.returncode, done.stdout, done.stderr)

    def run(self, airdata, *arguments):
        return self.python(airdata, "-m", "airdata_platform", *arguments)

    def in_turn(self, airdata, *commands):
        """Several commands in one process, which imports Dagster only once."""
        outcome = self.python(airdata, "-c", _IN_TURN, json.dumps(commands, default=str))
        assert outcome.status == 0, outcome.err

    def __call__(self, airdata, *arguments):
        outcome = self.run(airdata, *arguments)
        assert outcome.status == 0, outcome.err
        return outcome
