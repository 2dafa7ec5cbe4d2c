"""What the platform asks of a source.

A source is a package with these modules. It lies in `sources/`, or is named by the entry point `airdata.sources`.

    source.py    SOURCE, a `Source`. Quick commands import it, so it imports no data library.
    loader.py    LOADER, a `Loader`: the same source, with the code that fetches and stages.
    commands.py  `register`, which adds its commands.
    sample.py    `generate_and_load` and `QUESTIONS`, for the demo. An installed source has none.
    queries/     its named queries.
    models/      an installed source's dbt models. It may also have `macros/`, `snapshots/` and `tests/`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.raw import Delivery, RawFile, RawPartition
from airdata_platform.pipeline.source import Declared, Stager
from airdata_platform.settings import Section
from airdata_platform.sources.automation import Inbox, Poll, Schedule
from airdata_platform.sources.checks import Check
from airdata_platform.sources.partitioning import Partitioning
from airdata_platform.sources.request import Request
from airdata_platform.warehouse.base import Session

Values = dict[str, Any]


@dataclass(frozen=True)
class Parameter:
    """A parameter of named queries."""

    name: str
    resolve: Callable[[Session, str | None, Values], Any]
    """Takes what was typed, if anything, and the values of the parameters declared before this one."""
    description: str = ""
    """What it means, for `airdata query NAME --help`."""
    default: str = ""
    """What holds if it is left out, in words such as `the newest`. Empty if it must be given."""
    example: str = ""
    """A value for the example in the help. Without one, the example leaves the parameter out if it has a default."""
    is_general: bool = True
    """False if users' queries may mean something else by its name, such as `from`. They then get it as typed."""


@dataclass(frozen=True)
class RunOptions:
    """What a user can choose for one run in Dagster's launchpad. A source adds fields, each with a default."""


@dataclass(frozen=True)
class Load:
    """What one command asks for."""

    partitions: Sequence[str]
    """Those that the command names. The ones that are published already are left alone."""
    requests: Sequence[Request]
    next_command: str
    """Suggested when the load has succeeded."""
    side_by_side: bool = True
    """False keeps a large load to the memory that one partition needs, unless the user has set `workers`."""


@dataclass(frozen=True)
class Rules:
    """What moves a source's figures besides its files, for citations. It must hold no path and no secret."""

    settings: Mapping[str, Any]
    """As the source's table in `airdata.toml` would have to say it, for a rebuild to give the same figures."""
    kept_in_raw: Sequence[str] = ()
    """In words, the choices that were made when its files were loaded, and that a copy of raw brings along.

    One that is about a single city or partition starts with its name.
    """


@dataclass(frozen=True)
class Terms:
    """On what terms some of a source's data may be passed on."""

    credit: str
    licenses: Mapping[str, str]
    """Empty unless they cover all of it."""


@dataclass(frozen=True)
class CityKey:
    """Columns that place a row in a city, so that `airdata export --city` can cut a table with no column `city`."""

    table: str
    """The source's table that has these columns and `city`."""
    columns: tuple[str, ...]


class Concern(str):
    """A line of `coverage` that the user should act on. `airdata status` keeps it when it leaves others out."""


class Gap(AirdataError):
    """The publisher has no files for a partition that should have some. A later run may find them."""


class Source(Declared, ABC):
    dbt_source: str
    """The name under which dbt models read its landing tables."""
    title: str
    credit: str
    schema: str
    """The schema of its public tables."""
    licenses: Mapping[str, str] = {}
    """The address of each licence, by its SPDX name."""
    is_private: bool = False
    """Its data is the user's own. Exports leave it out unless asked, and citations name none of its files."""
    public_file_names: str | None = None
    """A pattern for the names that its publisher gives to files. Citations show no other name."""
    city_keys: Sequence[CityKey] = ()
    """A table is cut by the first one that it has. What may be in several cities, such as a host, is no such key."""
    partition_column: str | None = None
    """The column of its public tables whose values name its partitions, if there is one."""
    parameters: Sequence[Parameter] = ()
    """The parameters that its named queries take."""
    partitioning: Partitioning | None = None
    """None if Dagster sees no partitions. The lake and the warehouse have them all the same."""
    status_folders: Sequence[str] = ()
    """Folders of the lake, besides its raw one, in which `coverage` reads a document for each partition."""
    stale_after: timedelta | None = None
    """The UI warns when no run has built its models for this long."""

    @abstractmethod
    def named(self, home: Home, what: Sequence[str]) -> Mapping[str, Sequence[Delivery]]:
        """The active deliveries, by partition, that the words of `airdata withdraw` name."""

    @abstractmethod
    def coverage(self, home: Home, session: Session | None) -> Iterable[str]:
        """Lines for `airdata status`: what is loaded, and the gaps. There is no session if nothing is loaded."""

    def summary(self, home: Home, session: Session) -> Iterable[str] | None:
        """Fewer lines, the most telling first, for when `coverage` does not fit a screen. Its concerns are added."""
        return None

    def holdings(self, home: Home, session: Session) -> Iterable[Mapping[str, Any]]:
        """What `coverage` says, as records for `airdata status --format json`."""
        return ()

    def rules(self, home: Home, session: Session, built_with: Sequence[tuple[str, str, str]]) -> Rules:
        """The rules behind the published tables. `built_with` is what `model_settings` gave when they were built."""
        settings: dict[str, Any] = {}
        for scope, name, value in built_with:
            (settings.setdefault(scope, {}) if scope else settings)[name] = value
        return Rules(settings)

    def terms(self, session: Session, partitions: Collection[str] | None) -> Terms:
        """The credit and licences of these published partitions, or of all."""
        return Terms(self.credit, {} if self.is_private else self.licenses)

    def advice(self, session: Session, loaded: str) -> Iterable[str]:
        """Lines to say once a load of the source `loaded` is published, if it has shown something about this one."""
        return ()


class Loader(Source, Stager):
    request_type: type[Request] = Request
    options_type: type[RunOptions] = RunOptions
    automations: Sequence[Schedule | Poll] = ()
    inbox: Inbox | None = None

    @abstractmethod
    def fetch_requested(self, home: Home, raw: RawPartition, requests: Sequence[Any]) -> str | None:
        """Deliver to `raw` what a command or the inbox asked for. Returns a remark, such as why there is nothing."""

    def may_fetch_side_by_side(self, home: Home, requests: Sequence[Any]) -> bool:
        """Whether these requests are much work for this machine, and each partition's can be done in its own process.

        Requests to a publisher's site are never that: its limits hold for the whole command.
        """
        return False

    def fetch_configured(self, home: Home, raw: RawPartition, *, by_hand: bool) -> str | None:
        """Deliver whatever is new at the place that the settings name. Returns a remark, or raises `Gap`.

        `by_hand` is true for a run that someone launched in the UI, and false for a schedule's or a sensor's.
        """
        return None

    def arrivals(self, home: Home, options: Any) -> Sequence[Request]:
        """For a source with no Dagster partitions: what a run from the UI is to fetch. `options` are its own."""
        return ()

    def resumable(self, home: Home) -> Sequence[Request]:
        """Requests for deliveries that stopped at a question which has been answered since."""
        return ()

    def before_withdrawal(self, home: Home, partitions: Sequence[str]) -> Sequence[str]:
        """Save what other deliveries need of those that are about to be withdrawn. Returns partitions to load."""
        return ()

    def resolve(self, home: Home, key: str) -> str:
        """The partition that a key from the UI stands for, since users type part of some keys themselves."""
        return key

    def delivered_files(self, raw: RawPartition) -> Sequence[RawFile]:
        """The partition's active files as their publisher named them, for the catalog."""
        return [file for delivery in raw.active() for file in delivery.files]

    def checked_settings(self, home: Home) -> Section | None:
        """For `airdata doctor`: its settings, if it has any. Raises if a load would refuse them. Contacts nobody."""
        return None

    def site_checks(self, home: Home) -> Sequence[Check]:
        """For `airdata doctor`: a few small requests that show whether its sites answer as a load needs them to.

        `home` is empty and temporary. It has the user's settings, but with a short time-out and no retries.
        """
        return ()


RunLoad = Callable[[Home, Source, Load], None]
"""Carries out a load, and raises `AirdataError` if a partition failed."""
