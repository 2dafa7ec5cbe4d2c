"""What the lake's and the warehouse's IO managers have in common: they store a partition's tables together."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import dagster as dg

from airdata_platform.home import Home
from airdata_platform.lake.staged import Staged
from airdata_platform.pipeline.checks import Verdicts
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Loader

SOURCE = "airdata/source"
"""Metadata of a partitioned asset: the source whose partitions it has."""

Content = TypeVar("Content")


@dataclass(frozen=True)
class Receipt:
    """What has been stored of one partition."""

    staged: Staged
    verdicts: Verdicts
    total_rows: Mapping[str, int] = field(default_factory=dict)
    """Of each table over all partitions, if they were counted."""


@dataclass
class Parcel(Generic[Content]):
    """The value of each of a step's outputs: one partition with all its tables.

    They are stored together or not at all, so the first output stores them all, and the others find the receipt.
    """

    source: Loader
    content: Content
    attempt: Callable[[], AbstractContextManager[None]]
    """Records an error in storing as this partition's."""
    metadata: Callable[[Receipt, dg.AssetKey], Mapping[str, Any]]
    receipt: Receipt | None = None


class PartitionIOManager(dg.IOManager, Generic[Content]):
    def __init__(self, home: Home) -> None:
        self.home = home

    @abstractmethod
    def storing(self, source: Loader, *, count_rows: bool) -> AbstractContextManager[Callable[[Content], Receipt]]:
        """Gives a function that stores one partition. It may be called for any number of them."""

    def handle_output(self, context: dg.OutputContext, parcel: Parcel[Content]) -> None:
        if not isinstance(parcel, Parcel):
            raise dg.Failure("This IO manager stores only the tables of airdata's sources.")
        if parcel.receipt is None:
            with parcel.attempt(), self.storing(parcel.source, count_rows=True) as store:
                parcel.receipt = store(parcel.content)
        context.add_output_metadata(parcel.metadata(parcel.receipt, context.asset_key))

    def wanted_partitions(self, context: dg.InputContext, source: str) -> list[str] | None:
        """The partitions that an input asks for, or None for the whole table."""
        if not context.has_asset_partitions:
            return None
        keys = list(context.asset_partition_keys)
        if len(keys) == 1:
            return [registry.loader(source).resolve(self.home, keys[0])]
        known = context.asset_partitions_def.get_partition_keys(dynamic_partitions_store=context.instance)
        return None if len(keys) == len(known) else keys
