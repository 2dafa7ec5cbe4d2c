"""The IO managers. Each takes a step's whole batch, since a partition's tables are stored together or not at all."""

import dagster as dg
import pandas as pd

from airdata_platform.defs.work import Batch, fail
from airdata_platform.errors import AirdataError, explain
from airdata_platform.home import Home
from airdata_platform.lake.raw import raw_partitions
from airdata_platform.lake.staged import read_staged
from airdata_platform.pipeline.steps import Committer, open_for_writing, stage_partition
from airdata_platform.sources import registry
from airdata_platform.tables.arrow import arrow_schema
from airdata_platform.tables.ledger import ACCOUNTS


class LakeIOManager(dg.IOManager):
    """Stores a batch as checked Parquet. As an input, a staged table is a frame of the run's partitions."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def handle_output(self, context: dg.OutputContext, batch: Batch) -> None:
        batch.done |= batch.each(
            "Checking", lambda partition: stage_partition(batch.home, batch.source, partition, force=batch.work.force)
        )

    def load_input(self, context: dg.InputContext) -> pd.DataFrame:
        lake, (_, source, name) = self._home.lake, context.asset_key.path
        table = {table.name: table for table in (*registry.get(source).tables, *ACCOUNTS)}[name]
        frames = [arrow_schema(table).empty_table().to_pandas(types_mapper=pd.ArrowDtype)]
        for partition in context.asset_partition_keys if context.has_asset_partitions else raw_partitions(lake, source):
            if (staged := read_staged(lake, source, partition)) and staged.count(table):
                with staged.local(table) as path:
                    frames.append(pd.read_parquet(path, dtype_backend="pyarrow"))
        return pd.concat(frames[1:] or frames, ignore_index=True)


class WarehouseIOManager(dg.IOManager):
    """Replaces each partition of a batch in one transaction. As an input, a published table is a frame."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def handle_output(self, context: dg.OutputContext, batch: Batch) -> None:
        try:
            with self._home.warehouse.lock(), open_for_writing(self._home) as session:
                committer = Committer(self._home, batch.source, session)
                batch.done |= batch.each("Loading", lambda key: committer.commit(key, force=batch.work.force))
        except (AirdataError, OSError) as error:
            raise fail(self._home, batch.work, [error], explain(error)) from None

    def load_input(self, context: dg.InputContext) -> pd.DataFrame:
        schema, table = context.asset_key.path[:2]
        with self._home.warehouse.reader() as session:
            return session.frame(context, schema, table)
