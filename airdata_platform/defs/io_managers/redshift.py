"""The IO manager for Redshift.

Frames are read through dagster-aws. Partitions are committed over airdata's own session, because that client cannot
count the rows before it commits.
"""

from typing import cast

import pandas as pd
from dagster_aws.redshift import RedshiftClientResource

from airdata_platform.defs.io_managers.warehouse import WarehouseIOManager, frame_of
from airdata_platform.warehouse.base import Session
from airdata_platform.warehouse.redshift import RedshiftWarehouse, TypedCursor


class RedshiftIOManager(WarehouseIOManager):
    def read_frame(self, session: Session, sql: str) -> pd.DataFrame:
        login = cast(RedshiftWarehouse, self.home.warehouse).login
        client = RedshiftClientResource(**login, connect_timeout=30).get_client()
        rows = client.execute_query(sql, fetch_results=True, cursor_factory=TypedCursor)
        return frame_of(session.execute(f"{sql} limit 0").columns, rows or [])
