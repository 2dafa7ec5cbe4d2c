"""What a load of monitors is offered, and what it has decided to do."""

from dataclasses import dataclass, field
from datetime import date

from airdata_platform.errors import AirdataError, PassingFault
from airdata_platform.reading.archives import Entry
from airdata_platform.sources.interface import Request
from airdata_platform.sources.monitors.facts import Position


@dataclass(frozen=True)
class Offer:
    """A file to load."""

    entry: Entry
    address: str
    position: Position | None = None
    """Where its publisher says that the monitor stands."""
    period: tuple[date, date] | None = None
    """The file is wanted only if it has a value on one of these days."""


@dataclass(frozen=True)
class MonitorRequest(Request):
    """Add a file that raw has kept to a monitor. With no facts, take the file from the monitor instead."""

    file: str = ""
    address: str = ""
    sha256: str = ""
    size: int = 0
    facts: str | None = None
    """As JSON."""


@dataclass
class Plan:
    requests: list[MonitorRequest] = field(default_factory=list)
    monitors: set[str] = field(default_factory=set)
    """Those that the files belong to, whether or not they bring anything new."""
    remarks: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """Why each file that holds no hourly particles was passed over."""
    faults: list[AirdataError] = field(default_factory=list)

    def raise_faults(self) -> None:
        if self.faults:
            kind = PassingFault if any(isinstance(fault, PassingFault) for fault in self.faults) else AirdataError
            raise kind("\n".join(map(str, self.faults)), in_ui="\n".join(fault.in_ui for fault in self.faults))
