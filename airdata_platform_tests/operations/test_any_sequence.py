"""Whatever has been done to a home, what it publishes is what a new home would build from its raw files."""

import os
import random
import shutil
import signal
import subprocess

import pytest

from airdata_platform_tests.airbnb.files import listing, review, snapshot
from airdata_platform_tests.bookings import files as operator
from airdata_platform_tests.driver import Airdata
from airdata_platform_tests.operations.kill import killed
from airdata_platform_tests.sensors.files import file, wobbling, write

pytestmark = pytest.mark.operations
SOURCES = ("airbnb", "sensors", "bookings")
SEEDS = [int(seed) for seed in os.environ.get("AIRDATA_TEST_SEEDS", "1").split(",")]
_NUMBERS = {
    "airbnb": "select month(snapshot_date) from dim_snapshot",
    "sensors": "select distinct sensor_id from fact_concentration",
    "bookings": "select booking_id::integer from gold.fact",
}


class History:
    """A home, and the numbered loads of each source that it should show."""

    def __init__(self, folder, seed):
        self.folder, self.chance, self.airdata = folder, random.Random(seed), Airdata(folder / "home")
        self.loaded = {source: set() for source in SOURCES}
        self.backup, self.count = None, 0

    def load_command(self, source, n):
        folder = self.folder / "in" / f"{source}-{n}"
        if source == "airbnb":
            tables = {"listings": [listing(1, price=100 + n), listing(n + 1)], "reviews": [review(n, 1)]}
            return "load", source, "boston", "--from", snapshot(folder / f"2021-{n:02}-10", **tables)
        if source == "sensors":
            return "load", source, "--from", write(folder, file(n, wobbling(9 + n, 5), day=f"2023-06-{n:02}"))
        tables = {"bookings": [operator.booking(n)], "listings": [operator.listing(1, n, f"2025-01-{n:02}")]}
        return "load", source, "--amount-is", "nightly", "--from", operator.delivery(folder, **tables)

    def withdraw_command(self, source, n):
        if source != "bookings":
            return "withdraw", source, *(["boston", f"2021-{n:02}-10"] if source == "airbnb" else [f"2023-06-{n:02}"])
        manifests = sorted((self.airdata.path / "lake" / "raw" / "bookings").glob("*/deliveries/*.json"))
        return "withdraw", source, [path.parts[-3] for path in manifests if f"bookings-{n}/" in path.read_text()][-1]

    def new(self, source=None):
        self.count += 1
        return source or self.chance.choice(SOURCES), self.count

    def load(self, source=None):
        source, n = self.new(source)
        self.airdata(*self.load_command(source, n))
        self.loaded[source].add(n)

    def withdraw(self):
        source, n = self.chance.choice(sorted((source, n) for source in SOURCES for n in self.loaded[source]))
        self.airdata(*self.withdraw_command(source, n))
        self.loaded[source].remove(n)

    def kill(self):
        """A load dies, another source is loaded, and then the first is either repeated or withdrawn."""
        source, n = self.new()
        point = self.chance.choice(["inside the transaction", "committed", "inside dbt", "built"])
        assert killed(self.airdata, point, *self.load_command(source, n)).returncode == -signal.SIGKILL
        self.load(self.chance.choice([other for other in SOURCES if other != source]))
        self.assert_shows_what_was_loaded()
        if self.chance.random() < 0.5:
            self.airdata(*self.withdraw_command(source, n))
        else:
            self.airdata(*self.load_command(source, n))
            self.loaded[source].add(n)

    def back_up(self):
        shutil.copytree(self.airdata.path / "lake" / "raw", self.folder / "backup")
        self.backup = {source: set(numbers) for source, numbers in self.loaded.items()}

    def restore_and_rebuild(self):
        shutil.rmtree(self.airdata.path / "lake" / "raw")
        shutil.copytree(self.folder / "backup", self.airdata.path / "lake" / "raw")
        self.airdata("rebuild", "--yes")
        self.loaded = self.backup

    def assert_shows_what_was_loaded(self):
        assert {source: {n for (n,) in self.airdata.rows(sql)} for source, sql in _NUMBERS.items()} == self.loaded

    def assert_equals_a_new_home(self, name):
        new = Airdata(self.folder / name)
        shutil.copytree(self.airdata.path / "lake" / "raw", new.path / "lake" / "raw")
        new("rebuild")
        assert self.airdata.tables() == new.tables()


@pytest.mark.parametrize("seed", SEEDS)
def test_random_loads_withdrawals_kills_and_a_restore(tmp_path, seed):
    history = History(tmp_path, seed)
    for source in history.chance.sample(SOURCES, 3):
        history.load(source)
    before = history.chance.sample([history.back_up, history.kill, history.load, history.withdraw], 4)
    after = history.chance.sample([history.kill, history.load, history.withdraw], 3)
    for name, actions in (("first", before), ("second", [history.restore_and_rebuild, *after])):
        for action in actions:
            action()
            history.assert_shows_what_was_loaded()
        history.assert_equals_a_new_home(name)


@pytest.mark.parametrize("interrupted", [True, False], ids=["after Ctrl-C", "from a second terminal"])
def test_a_snapshot_withdrawn_while_its_load_is_unfinished_is_never_left_published(tmp_path, interrupted):
    history = History(tmp_path, 0)
    airdata = history.airdata
    with airdata.start(*history.load_command("airbnb", 1), stderr=subprocess.PIPE) as load:
        assert any("Building and testing" in line for line in load.stderr)
        if interrupted:
            load.send_signal(signal.SIGINT)
            assert load.wait() != 0 and "Traceback" not in load.stderr.read()
        assert "Withdrew" in airdata(*history.withdraw_command("airbnb", 1)).err
    airdata(*history.load_command("airbnb", 2))
    assert airdata.rows(_NUMBERS["airbnb"]) == [(2,)]
