"""A load that is killed, interrupted or out of disk leaves the old data, and the same command then succeeds.

All sources come in the same way, so one meets every fault. The others meet those that strike as their own tables are
committed and published.
"""

import shutil
import subprocess
from functools import cache

import pytest

from airdata_platform.warehouse.base import PUBLIC_SCHEMAS
from airdata_platform_tests.driver import Airdata
from airdata_platform_tests.operations.kill import BETWEEN_EVENTS, POINTS, interrupt, kill
from airdata_platform_tests.operations.numbered import SOURCES, load_command, published_numbers, withdraw_command
from airdata_platform_tests.warm.programs import warm

pytestmark = pytest.mark.operations
OTHER_SOURCES = [source for source in SOURCES if source != "airbnb"]


def public(airdata):
    """A kill may use up a delivery's number, which only the `ops` tables show."""
    files = airdata.rows("select source, file, sha256, rows_kept from ops.loads order by all")
    return airdata.tables(set(PUBLIC_SCHEMAS) - {"ops"}), files


class Case:
    """A home with one load, the command of a second, and what is public before and after it."""

    def __init__(self, source, root):
        self.base, whole = Airdata(root / "base"), Airdata(root / "whole")
        self.base(*load_command(source, root, 2))
        self.second = load_command(source, root, 3)
        shutil.copytree(self.base.path, whole.path)
        whole(*self.second)
        self.old, self.new = public(self.base), public(whole)
        assert self.old != self.new


@pytest.fixture(scope="module")
def case_of(tmp_path_factory):
    return cache(lambda source: Case(source, tmp_path_factory.mktemp(source)))


@pytest.mark.parametrize("point", POINTS)
def test_a_kill_at_any_point(case_of, airdata, point):
    case = case_of("airbnb")
    shutil.copytree(case.base.path, airdata.path)
    kill(airdata, point, *case.second)
    assert public(airdata) == (case.new if point == "published" else case.old)
    airdata(*case.second)
    assert public(airdata) == case.new


@pytest.mark.parametrize("source", OTHER_SOURCES)
def test_a_load_that_is_killed_a_little_later_at_each_try(case_of, airdata, source):
    case = case_of(source)
    shutil.copytree(case.base.path, airdata.path)
    for point in ("inside the transaction", "committed", "copied but not swapped"):
        kill(airdata, point, *case.second)
        assert public(airdata) == case.old, point
    kill(airdata, "published", *case.second)
    assert public(airdata) == case.new
    assert "Nothing new" in airdata(*case.second).err


def test_after_ctrl_c_on_a_withdrawal_the_status_advises_repeating_it(case_of, airdata):
    case = case_of("airbnb")
    shutil.copytree(case.base.path, airdata.path)
    withdrawal = withdraw_command("airbnb", airdata, 2)
    interrupt(airdata, "committed", *withdrawal)
    status = airdata("status").out
    assert "repeat the `airdata withdraw`" in status and "repeat the load" not in status
    airdata(*withdrawal)
    assert published_numbers("airbnb", airdata) == set() and "repeat" not in airdata("status").out


def test_ctrl_c_prints_no_traceback(case_of, airdata):
    case = case_of("airbnb")
    shutil.copytree(case.base.path, airdata.path)
    for point in ("raw file kept", "inside the transaction", "inside dbt", BETWEEN_EVENTS):
        interrupt(airdata, point, *case.second)
        assert public(airdata) == case.old, point
    airdata(*case.second)
    assert public(airdata) == case.new


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=100m", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("a disk that can fill up needs the right to mount a tmpfs")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.parametrize("source", SOURCES)
def test_a_full_disk(case_of, small_disk, source):
    case = case_of(source)
    airdata, ballast = Airdata(small_disk / "home"), small_disk / "ballast"
    shutil.copytree(case.base.path, airdata.path)
    for room_kib in (0, 100) if source in OTHER_SOURCES else (0, 100, 700, 3000):
        ballast.unlink(missing_ok=True)
        ballast.write_bytes(bytes(shutil.disk_usage(small_disk).free - room_kib * 1024))
        command = warm("airdata", "airdata_platform", *case.second)
        load = subprocess.run(command, env=airdata.variables(), capture_output=True, text=True)
        message = load.stderr
        assert load.returncode == 1 and "No space left" in message and "Traceback" not in message, message[-3000:]
        assert public(airdata) == case.old
    ballast.unlink()
    airdata(*case.second)
    assert public(airdata) == case.new
