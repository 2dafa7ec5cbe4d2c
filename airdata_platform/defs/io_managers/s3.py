"""The IO manager for a lake in S3.

Frames are read through dagster-aws. Files are written through the lake, which first makes sure that this run still
holds its locks.
"""

import io
from functools import cached_property
from typing import Any

import pandas as pd
from dagster_aws.s3 import S3Resource

from airdata_platform.defs.io_managers.lake import LakeIOManager
from airdata_platform.lake.staged import Staged
from airdata_platform.tables.declaration import Table


class S3LakeIOManager(LakeIOManager):
    @cached_property
    def _client(self) -> Any:
        return S3Resource(endpoint_url=self.home.settings.s3_endpoint).get_client()

    def read_frame(self, staged: Staged, table: Table) -> pd.DataFrame:
        bucket, _, key = staged.lake.address(staged.key(table)).removeprefix("s3://").partition("/")
        content = io.BytesIO()
        self._client.download_fileobj(bucket, key, content)
        return pd.read_parquet(content, dtype_backend="pyarrow")
