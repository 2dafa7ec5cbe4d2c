"""Whatever has been done to a home, what it publishes is what a new home would build from its raw files."""

import os
import random
import shutil
import subprocess

import pytest

from airdata_platform_tests.driver import Airdata
from airdata_platform_tests.operations.kill import interrupt, kill
from airdata_platform_tests.operations.numbered import SOURCES, load_command, published_numbers, withdraw_command

pytestmark = pytest.mark.operations
SEEDS = [int(seed) for seed in os.environ.get("AIRDATA_TEST_SEEDS", "1").split(",")]


class History:
    """A home, and the numbered loads of each source that it should show."""

    def __init__(self, folder, seed):
        self.folder, self.chance, self.airdata = folder, random.Random(seed), Airdata(folder / "home")
        self.loaded = {source: set() for source in SOURCES}
        self.backup, self.counts = None, dict.fromkeys(SOURCES, 0)

    def new(self, source=None):
        """A source, and the number of its next load."""
        source = source or self.chance.choice(list(SOURCES))
        self.counts[source] += 1
        return source, self.counts[source]

    def load(self, source=None):
        source, n = self.new(source)
        self.airdata(*load_command(source, self.folder, n))
        self.loaded[source].add(n)

    def withdraw(self):
        source, n = self.chance.choice(sorted((source, n) for source in SOURCES for n in self.loaded[source]))
        self.airdata(*withdraw_command(source, self.airdata, n))
        self.loaded[source].remove(n)

    def kill(self):
        """A load dies, another source is loaded, and then the first is either repeated or withdrawn."""
        source, n = self.new()
        point = self.chance.choice(["inside the transaction", "committed", "inside dbt", "built"])
        kill(self.airdata, point, *load_command(source, self.folder, n))
        self.load(self.chance.choice([other for other in SOURCES if other != source]))
        self.assert_shows_what_was_loaded()
        if self.chance.random() < 0.5:
            self.airdata(*withdraw_command(source, self.airdata, n))
        else:
            self.airdata(*load_command(source, self.folder, n))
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
        assert {source: published_numbers(source, self.airdata) for source in SOURCES} == self.loaded

    def assert_equals_a_new_home(self, name):
        new = Airdata(self.folder / name)
        shutil.copytree(self.airdata.path / "lake" / "raw", new.path / "lake" / "raw")
        new("rebuild")
        assert self.airdata.tables() == new.tables()


@pytest.mark.parametrize("seed", SEEDS)
def test_random_loads_withdrawals_kills_and_a_restore(tmp_path, seed):
    history = History(tmp_path, seed)
    for source in history.chance.sample(list(SOURCES), len(SOURCES)):
        history.load(source)
    before = history.chance.sample([history.back_up, history.kill, history.load, history.withdraw], 4)
    after = history.chance.sample([history.kill, history.load, history.withdraw], 3)
    for name, actions in (("first", before), ("second", [history.restore_and_rebuild, *after])):
        for action in actions:
            action()
            history.assert_shows_what_was_loaded()
        history.assert_equals_a_new_home(name)


@pytest.mark.parametrize("interrupted", [True, False], ids=["after Ctrl-C", "from a second terminal"])
def test_a_snapshot_withdrawn_while_its_load_is_unfinished_is_never_left_published(airdata, tmp_path, interrupted):
    first, withdraw = load_command("airbnb", tmp_path, 1), withdraw_command("airbnb", airdata, 1)
    if interrupted:
        interrupt(airdata, "committed", *first)
        assert "Withdrew" in airdata(*withdraw).err
    else:
        with airdata.start(*first, stderr=subprocess.PIPE) as load:
            assert any("Building and testing" in line for line in load.stderr)
            assert "Withdrew" in airdata(*withdraw).err
            assert "Traceback" not in load.stderr.read()
    airdata(*load_command("airbnb", tmp_path, 2))
    assert published_numbers("airbnb", airdata) == {2}
