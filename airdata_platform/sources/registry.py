"""What the platform asks of a source. A source is a package here that has a `source.py` with `SOURCE` in it.

Beside `source.py` stand `cli.py` (its `load` command), `assets.py` (its Dagster `definitions`), `tables.py`,
`sample.py` (`generate_and_load`, for the demo), `report.py` (`sections`) and `queries/`.
`source.py` and `cli.py` are imported by quick
commands, so they import heavy libraries inside functions.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from airdata_platform.answers.queries import Parameter
    from airdata_platform.home import Home
    from airdata_platform.lake.raw import Delivery, RawPartition
    from airdata_platform.lake.staged import Staged
    from airdata_platform.pipeline.gate import Stage
    from airdata_platform.tables.declaration import Table
    from airdata_platform.warehouse.base import Session

NAMES = tuple(sorted(path.parent.name for path in Path(__file__).parent.glob("*/source.py")))

# What the user asked of one partition, as JSON. Its shape is the source's own.
Request = Mapping[str, Any]


class Source(ABC):
    name: str
    """Names the package, the lake's folders and the tag of its dbt models."""
    dbt_source: str
    title: str
    credit: str
    schema: str
    """Of its public tables."""
    licenses: Mapping[str, str] = {}
    """The address of each, by its SPDX name."""
    version: int
    """Raise it when the same raw files would stage to other rows, so that held partitions count as out of date."""
    tables: Sequence["Table"]
    parameters: Sequence["Parameter"] = ()
    """The parameters that its named queries take."""

    @abstractmethod
    def fetch(self, home: "Home", raw: "RawPartition", request: Request | None) -> str | None:
        """Deliver whatever is new to `raw`, and return a remark, such as why there is nothing.

        `request` is None in a run from the UI or a schedule, which follows the settings.
        """

    def arrivals(self, home: "Home") -> Mapping[str, Request]:
        """For a source with no Dagster partitions: the new partitions that a run from the UI is to fetch."""
        return {}

    @abstractmethod
    def stage(self, raw: "RawPartition", deliveries: Sequence["Delivery"], stage: "Stage") -> None:
        """Write the partition's tables, as a pure function of `deliveries` (oldest first, at least one)."""

    def admit(self, staged: "Staged", deliveries: Sequence["Delivery"], session: "Session") -> None:  # noqa: B027
        """Raise `BadInput` if the partition contradicts others in the warehouse. Asked once per delivery."""

    def model_settings(self, home: "Home") -> Iterable[tuple[str, str, str]]:
        """Settings that dbt models read from `landing.settings`, as (scope, name, value)."""
        return ()

    @abstractmethod
    def named(self, home: "Home", what: Sequence[str]) -> Mapping[str, Sequence["Delivery"]]:
        """The active deliveries, by partition, that the words of `airdata withdraw` name."""

    @abstractmethod
    def coverage(self, home: "Home", session: "Session | None") -> Iterable[str]:
        """Lines for `airdata status`: what is held, and the gaps. There is no session if nothing is held."""


def part(name: str, module: str) -> ModuleType:
    return import_module(f"airdata_platform.sources.{name}.{module}")


def get(name: str) -> Source:
    source: Source = part(name, "source").SOURCE
    return source


def every() -> list[Source]:
    return [get(name) for name in NAMES]
