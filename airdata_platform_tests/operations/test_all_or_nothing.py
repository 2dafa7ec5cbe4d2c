import shutil
import signal
import subprocess

import pytest

from airdata_platform_tests.airbnb.files import listing, night, review, snapshot
from airdata_platform_tests.bookings import files as operator
from airdata_platform_tests.driver import Airdata
from airdata_platform_tests.operations.kill import POINTS, killed
from airdata_platform_tests.sensors.files import file, wobbling, write

pytestmark = pytest.mark.operations


def command(source, folder, n):
    """The nth load of a source."""
    if source == "airbnb":
        day = f"2021-0{n}-10"
        tables = {"listings": [listing(1), listing(n)], "calendar": [night(1, day)], "reviews": [review(n, 1)]}
        return "load", source, "boston", "--from", snapshot(folder / day, **tables)
    if source == "sensors":
        return "load", source, "--from", write(folder / str(n), file(n, wobbling(9, 5), day=f"2023-06-0{n}"))
    tables = {"bookings": [operator.booking(n)], "listings": [operator.listing(1, n, f"2025-01-0{n}")]}
    return "load", source, "--from", operator.delivery(folder / str(n), **tables)


def public(airdata):
    """A kill may use up a delivery's number, which only the `ops` tables show."""
    files = airdata.rows("select source, file, sha256, rows_kept from ops.loads order by all")
    return airdata.tables(("airbnb", "air", "gold")), files


class Case:
    def __init__(self, source, root):
        self.base, whole = Airdata(root / "base"), Airdata(root / "whole")
        self.base(*command(source, root / "in", 2))
        self.second = command(source, root / "in", 3)
        shutil.copytree(self.base.path, whole.path)
        whole(*self.second)
        self.old, self.new = public(self.base), public(whole)
        assert self.old != self.new


@pytest.fixture(scope="module", params=["airbnb", "sensors", "bookings"])
def case(request, tmp_path_factory):
    return Case(request.param, tmp_path_factory.mktemp(request.param))


@pytest.mark.parametrize("point", POINTS)
def test_a_kill_leaves_the_old_data_or_the_new_and_the_same_command_then_succeeds(case, airdata, point):
    shutil.copytree(case.base.path, airdata.path)
    done = killed(airdata, point, *case.second)
    assert done.returncode == -signal.SIGKILL, done.stderr
    assert public(airdata) == (case.new if point == "published" else case.old)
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


def test_a_full_disk_leaves_the_old_data_and_the_same_command_then_succeeds(case, small_disk):
    airdata, ballast = Airdata(small_disk / "home"), small_disk / "ballast"
    shutil.copytree(case.base.path, airdata.path)
    for room_kib in (0, 100, 700, 3000):
        ballast.unlink(missing_ok=True)
        ballast.write_bytes(bytes(shutil.disk_usage(small_disk).free - room_kib * 1024))
        load = airdata.start(*case.second, stderr=subprocess.PIPE)
        message = load.communicate()[1]
        assert load.returncode == 1 and "No space left" in message and "Traceback" not in message, message[-3000:]
        assert public(airdata) == case.old
    ballast.unlink()
    airdata(*case.second)
    assert public(airdata) == case.new
