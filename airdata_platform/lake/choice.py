"""Open the lake that the settings name. Each back end is imported only when it is chosen."""

from pathlib import Path

from airdata_platform.errors import AirdataError
from airdata_platform.extras import require
from airdata_platform.lake.base import Lake, Scratch
from airdata_platform.lake.folder import FolderLake
from airdata_platform.paths import expanded
from airdata_platform.settings import Settings


def open_lake(settings: Settings, home: Path, scratch: Scratch) -> Lake:
    place = settings.lake or "lake"
    if place.startswith("s3://"):
        require("AIRDATA_LAKE", "s3", "s3fs", "dagster_aws")
        from airdata_platform.lake.s3 import S3Lake

        return S3Lake(settings, scratch)
    if "://" in place:
        raise AirdataError("AIRDATA_LAKE must be a folder or s3://bucket/prefix.")
    return FolderLake(home / expanded(place))
