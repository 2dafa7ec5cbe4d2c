"""What the pipeline needs to know of a source. `sources/interface.py` has the whole interface."""

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Protocol

from airdata_platform.home import Home
from airdata_platform.lake.raw import Delivery, RawPartition
from airdata_platform.lake.staged import Staged
from airdata_platform.tables.declaration import Table
from airdata_platform.tables.ledger import ACCOUNTS
from airdata_platform.warehouse.base import Session

if TYPE_CHECKING:
    from airdata_platform.pipeline.gate import Stage


class Declared(Protocol):
    """A source's tables and settings. Quick commands use this, so it imports no data library."""

    name: str
    """Names the package, the lake's folders, the table in `airdata.toml` and the tag of its dbt models."""
    version: int
    """Raise it when the same raw files would stage to other rows. Every partition is then loaded again."""
    tables: Sequence[Table]
    """Its landing tables, the main one first."""

    def model_settings(self, home: Home) -> Iterable[tuple[str, str, str]]:
        """Settings that dbt models read from `landing.settings`, as (scope, name, value)."""
        return ()


class Stager(Declared, Protocol):
    """A source that can turn its raw files into rows."""

    def stage(self, raw: RawPartition, deliveries: Sequence[Delivery], stage: "Stage") -> None:
        """Write the partition's tables, as a pure function of `deliveries` (oldest first, at least one)."""
        raise NotImplementedError

    def admit(self, staged: Staged, deliveries: Sequence[Delivery], session: Session) -> None:
        """Raise `BadInput` if the partition contradicts others in the warehouse. Asked once per delivery."""
        return

    def unchanged_parts(self, session: Session) -> Collection[str]:
        """The parts of its data that the partitions in `landing.changes` leave as they were.

        Another source's model that reads only such a part names it in `meta.reads_only`, and is then not built.
        """
        return ()


def all_tables(source: Declared) -> tuple[Table, ...]:
    """The tables that a partition of this source has rows in: its own, and the account of its files."""
    return (*source.tables, *ACCOUNTS)
