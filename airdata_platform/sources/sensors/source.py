"""Sensor.Community as a source. A partition is a UTC day, and a delivery is a bundle of its files."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from itertools import groupby
from types import MappingProxyType

from airdata_platform.home import Home
from airdata_platform.lake.raw import Delivery, RawPartition, raw_partitions
from airdata_platform.reading.typed import as_date
from airdata_platform.sources.interface import Source
from airdata_platform.sources.partitioning import Days
from airdata_platform.sources.sensors.memory import DayState, day_states
from airdata_platform.sources.sensors.names import FIRST_DAY
from airdata_platform.sources.sensors.parameters import PARAMETERS
from airdata_platform.sources.sensors.tables import TABLES
from airdata_platform.tables.ledger import LOADS
from airdata_platform.warehouse.base import Session

_RUNS_SHOWN = 6


def runs_of(days: Iterable[str]) -> str:
    """Such as `2024-06-01 to 2024-06-03, 2024-06-07`."""
    ordered = enumerate(sorted(map(date.fromisoformat, days)))
    runs = [[day for _, day in run] for _, run in groupby(ordered, lambda pair: pair[1] - timedelta(pair[0]))]
    words = [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    more = f" and {len(words) - _RUNS_SHOWN} more spans" if len(words) > _RUNS_SHOWN else ""
    return ", ".join(words[:_RUNS_SHOWN]) + more


class Sensors(Source):
    name = dbt_source = "sensors"
    title = "Sensor.Community"
    credit = "Data from Sensor.Community contributors, ODbL 1.0 and DbCL 1.0. Place names from GeoNames, CC BY 4.0."
    schema = "air"
    licenses = MappingProxyType(
        {
            "ODbL-1.0": "https://opendatacommons.org/licenses/odbl/1-0/",
            "DbCL-1.0": "https://opendatacommons.org/licenses/dbcl/1-0/",
        }
    )
    version = 1
    tables = TABLES
    parameters = PARAMETERS
    partitioning = Days(FIRST_DAY)
    stale_after = timedelta(hours=30)

    def named(self, home: Home, what: Sequence[str]) -> Mapping[str, Sequence[Delivery]]:
        days = set()
        for word in what:
            first, _, last = word.partition(":")
            span = [str(as_date("The day", text)) for text in (first, last or first)]
            days |= {day for day in raw_partitions(home.lake, self.name) if span[0] <= day <= span[1]}
        return {day: held for day in days if (held := RawPartition(home.lake, self.name, day).active())}

    def coverage(self, home: Home, session: Session | None) -> Iterable[str]:
        held = {}
        if session:
            rows = session.rows(
                "select partition_key, count(distinct replace(file, '.gz', '')), "
                f"sum(case when left(note, 9) = 'set aside' then 1 else 0 end) from {session.name(LOADS)} "
                "where source = 'sensors' group by partition_key"
            )
            held = {day: (files, corrupt) for day, files, corrupt in rows}
        states, kinds = day_states(home.lake), defaultdict(list)
        for day, (files, _) in held.items():
            state = states.get(day, DayState())
            kind = f"filtered ({'; '.join(state.filters)})" if state.filters else "incomplete"
            kinds["whole" if files >= state.listed else kind].append(day)
        kinds["gap in the source"] = [day for day, state in states.items() if not state.listed and day not in held]
        kinds["with a file set aside"] = [day for day, (_, corrupt) in held.items() if corrupt]
        if held:
            first, last = date.fromisoformat(min(held)), date.fromisoformat(max(held))
            between = (str(first + timedelta(n)) for n in range((last - first).days))
            kinds["not loaded"] = list(set(between).difference(held, kinds["gap in the source"]))
        return [
            f"{kind}: {len(days):,} day{'s' * (len(days) > 1)}: {runs_of(days)}" for kind, days in kinds.items() if days
        ]


SOURCE = Sensors()
