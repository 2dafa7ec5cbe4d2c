"""The IO manager of the user's own assets. It stores a frame as the table `mine.NAME`, and loads it again."""

import dagster as dg
import pandas as pd

from airdata_platform.errors import AirdataError, explain
from airdata_platform.home import Home
from airdata_platform.pipeline.dbt.project import MINE
from airdata_platform.pipeline.mine.frame_columns import PARTITION_KEY, rows_of
from airdata_platform.pipeline.mine.frames import store_frame
from airdata_platform.sources import registry
from airdata_platform.warehouse.frames import to_frame


def table_name(key: dg.AssetKey) -> str:
    """The asset's key joined by `_`, without a leading `mine`."""
    parts = key.path[1:] if key.path[0] == MINE and key.path[1:] else key.path
    return "_".join(parts).lower().replace("-", "_")


class FrameIOManager(dg.IOManager):
    def __init__(self, home: Home) -> None:
        self.home = home

    def _relation(self, key: dg.AssetKey) -> str:
        return f"{self.home.settings.schema_prefix}{MINE}.{table_name(key)}"

    def handle_output(self, context: dg.OutputContext, frame: object) -> None:
        if frame is None:
            return
        if not context.has_asset_key or not isinstance(frame, pd.DataFrame):
            raise dg.Failure(
                f"airdata stores an asset's pandas DataFrame, and {context.step_key} returned {type(frame).__name__}. "
                "Return a frame or None, or give it an io_manager_key of your own."
            )
        partitions = list(context.asset_partition_keys) if context.has_asset_partitions else []
        if len(partitions) > 1:
            raise dg.Failure("A frame is stored for one partition at a time. Remove the asset's backfill policy.")
        try:
            self.home.create()
            rows = rows_of(frame)
            partition = str(partitions[0]) if partitions else None
            store_frame(self.home, registry.every(), table_name(context.asset_key), partition, rows)
        except (AirdataError, OSError) as error:
            raise dg.Failure(explain(error, in_ui=True)) from None
        counted = "dagster/row_count" if partition is None else "dagster/partition_row_count"
        context.add_output_metadata({"dagster/table_name": self._relation(context.asset_key), counted: len(rows)})

    def load_input(self, context: dg.InputContext) -> pd.DataFrame:
        sql = f"select * from {self._relation(context.asset_key)}"
        keys = list(context.asset_partition_keys) if context.has_asset_partitions else None
        params = {f"key_{number}": str(key) for number, key in enumerate(keys or ())}
        if keys is not None:
            sql += f" where {PARTITION_KEY} in ({', '.join(f':{name}' for name in params) or 'null'})"
        try:
            with self.home.warehouse.reader() as session:
                return to_frame(session.arrow(sql, params))
        except AirdataError as error:
            raise dg.Failure(f"Materialise {context.asset_key.to_user_string()} first. ({error})") from None


def frame_io_manager() -> dg.IOManagerDefinition:
    return dg.IOManagerDefinition(
        lambda context: FrameIOManager(context.resources.home),
        description=f"Stores the frames of your own assets in the schema {MINE}, and keeps them in the lake.",
        required_resource_keys={"home"},
    )
