"""Drive the product as a user does, and find the real files."""

import contextlib
import io
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pyarrow.parquet as pq
import pytest

from airdata_platform.cli.main import main
from airdata_platform.home import Home
from airdata_platform.pipeline.staging import current_staged
from airdata_platform.tables.ledger import ACCOUNTS
from airdata_platform.warehouse.base import PUBLIC_SCHEMAS

ROOT = Path(__file__).parents[1]
REAL = Path(os.environ.get("AIRDATA_TEST_DATA") or ROOT.parent / "shared" / "data")
needs_real_files = pytest.mark.real_files


def expected():
    return json.loads((REAL / "expected.json").read_text())


@dataclass
class Outcome:
    status: int
    out: str
    err: str


class Airdata:
    """One home, with the variables that every command on it gets."""

    def __init__(self, path, **environment):
        self.path, self.environment = path, environment

    def variables(self):
        """The whole environment of a command on this home."""
        return os.environ | {"AIRDATA_HOME": str(self.path)} | self.environment

    @property
    def home(self):
        with patch.dict(os.environ, self.variables()):
            home = Home()
            _ = home.settings  # Read once, while the variables are set.
            return home

    def run(self, *arguments):
        """In this process, so a traceback fails the test."""
        out, err = io.StringIO(), io.StringIO()
        with (
            patch.dict(os.environ, self.variables()),
            patch.object(sys, "argv", ["airdata", *map(str, arguments)]),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
            pytest.raises(SystemExit) as stop,
        ):
            main()
        return Outcome(stop.value.code or 0, out.getvalue(), err.getvalue())

    def __call__(self, *arguments):
        outcome = self.run(*arguments)
        assert outcome.status == 0, outcome.err
        return outcome

    def fails(self, *arguments):
        outcome = self.run(*arguments)
        assert outcome.status != 0, outcome.out + outcome.err
        assert "Traceback" not in outcome.err and "has the details" not in outcome.err, outcome.err
        return outcome.err

    def start(self, *arguments, **options):
        """In a process of its own."""
        command = [sys.executable, "-m", "airdata_platform", *map(str, arguments)]
        return subprocess.Popen(command, env=self.variables(), text=True, **options)

    def rows(self, sql):
        with self.home.warehouse.reader() as session:
            return session.rows(sql)

    def value(self, sql):
        [(value,)] = self.rows(sql)
        return value

    def ask(self, name, **params):
        words = [word for key, value in params.items() for word in ("--param", f"{key}={value}")]
        return json.loads(self("query", name, *words, "--format", "json").out)

    def tables(self, schemas=PUBLIC_SCHEMAS):
        """Every row of every public table, in a form that can be compared."""
        with self.home.warehouse.reader() as session:
            return {
                f"{schema}.{table}": sorted(session.rows(f"select * from {session.prefix}{schema}.{table}"), key=repr)
                for schema, table in session.columns()
                if schema in schemas
            }

    def staged(self, source, partition):
        """Stage a partition with no Dagster, and return its rows by table name."""
        home = self.home
        with current_staged(home.lake, home.scratch, source, partition) as (staged, _):
            pass
        found = {}
        for table in (*source.tables, *ACCOUNTS):
            found[table.name] = []
            if staged.count(table):
                with staged.local(table) as path:
                    found[table.name] = pq.ParquetFile(path).read().to_pylist()
        return found
