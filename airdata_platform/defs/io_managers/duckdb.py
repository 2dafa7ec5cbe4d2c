"""The IO manager for DuckDB.

dagster-duckdb-pandas makes the frames. It does not write the partitions, because it deletes and inserts without a
transaction, one table at a time.
"""

import uuid
from typing import Any

import dagster as dg
import duckdb
import pandas as pd
from dagster_duckdb_pandas import DuckDBPandasIOManager

from airdata_platform.defs.io_managers.warehouse import WarehouseIOManager
from airdata_platform.warehouse.base import Session

_WANTED = dg.AssetKey(["main", "wanted"])
_CONNECTION: dict[str, Any] = {"custom_user_agent": "dagster", "autoinstall_known_extensions": False}


class DuckDBIOManager(WarehouseIOManager):
    def read_frame(self, session: Session, sql: str) -> pd.DataFrame:
        # The library opens a database for writing, which would block loads. So it gets the rows in one of its own.
        config: dict[str, Any] = {"database": f":memory:{uuid.uuid4().hex}", "connection_config": _CONNECTION}
        with duckdb.connect(config["database"], config=_CONNECTION) as connection:
            connection.from_arrow(session.batches(f"({sql})", ["*"])).create("wanted")
            with dg.build_resources({"frames": DuckDBPandasIOManager(**config)}) as resources:
                wanted = dg.build_input_context(
                    asset_key=_WANTED,
                    dagster_type=dg.PythonObjectDagsterType(pd.DataFrame),
                    upstream_output=dg.build_output_context(),
                    resource_config=config,
                )
                frame: pd.DataFrame = resources.frames.load_input(wanted)
        return frame
