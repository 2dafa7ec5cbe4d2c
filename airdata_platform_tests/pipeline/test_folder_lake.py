"""A lake in a folder whose disk fails, or which someone has changed by hand."""

import errno
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest

from airdata_platform.errors import AirdataError
from airdata_platform.lake.folder import FolderLake
from airdata_platform.lake.problems import read_problems
from airdata_platform.lake.raw import RawPartition, raw_partitions
from airdata_platform.lake.scratch import scratch_folder
from airdata_platform.lake.staged import read_staged


@pytest.fixture
def lake(tmp_path):
    return FolderLake(tmp_path / "lake")


def test_a_folder_that_cannot_be_listed_is_not_taken_for_an_empty_one(lake):
    raw = RawPartition(lake, "airbnb", "boston|2024-06")
    first = raw.deliver("2024-06-01", [])
    with patch("os.scandir", side_effect=OSError(errno.EIO, "Input/output error")), pytest.raises(OSError):
        raw.deliver("2024-06-22", [])
    assert raw.deliveries() == [first]


def test_a_folder_that_was_moved_to_another_disk_and_linked_is_still_listed(lake, tmp_path):
    RawPartition(lake, "airbnb", "boston|2024-06").deliver("2024-06-22", [])
    city = lake.root / "raw/airbnb/boston"
    city.symlink_to(city.rename(tmp_path / "other-disk"))
    assert raw_partitions(lake, "airbnb") == ["boston|2024-06"]


@pytest.mark.parametrize("content", [b"{", b"{}", b"[]"])
def test_a_damaged_file_that_needs_no_backup_is_named_for_deleting(lake, content):
    lake.write("staged/sensors/2024-06-22/manifest.json", content)
    lake.write("problems/sensors/2024-06-22.json", content)
    with pytest.raises(AirdataError, match=r"manifest\.json is damaged\. Delete it"):
        read_staged(lake, "sensors", "2024-06-22")
    with pytest.raises(AirdataError, match=r"2024-06-22\.json is damaged\. Delete it"):
        read_problems(lake, "sensors")


def test_scratch_folders_that_come_and_go_at_once_do_not_disturb_each_other(tmp_path):
    def write_and_read(number):
        with scratch_folder(tmp_path) as folder:
            (folder / "file").write_text(str(number))
            return int((folder / "file").read_text())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(write_and_read, range(1000))) == list(range(1000))
