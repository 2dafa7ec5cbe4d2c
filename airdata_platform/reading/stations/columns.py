"""Which column of a file holds what: as the user says, or else as its layout does, or else as its heading does."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from airdata_platform.errors import BadInput
from airdata_platform.reading.header import CsvFile
from airdata_platform.reading.stations import headings
from airdata_platform.reading.stations.given import Pairs, zone_name
from airdata_platform.reading.stations.headings import BEGINS, DATE_WORD, ENDS, TIME, TIME_WORD, key, meaning, words
from airdata_platform.reading.stations.layouts import BEGINNING, ENDING, Layout
from airdata_platform.reading.stations.quantities import PARTICLES, POLLUTANTS, QUANTITIES, UNCONVERTIBLE, plain

_PARTS = ("year", "month", "day", "hour")
_COMPANIONS = ("unit", "status", "verified")
_NAMES_SHOWN = 40


class NoReadings(BadInput):
    """The file is sound, but holds nothing that can be loaded. In a folder it is left out."""


class LeftOut(NamedTuple):
    """Something in a file that is not loaded."""

    what: str
    why: str

    def __str__(self) -> str:
        return f"{self.what}: {self.why}"


def left_out_lines(by_file: Mapping[str, Iterable[LeftOut]]) -> list[str]:
    """A sentence for each thing that is left out, however many files have it."""
    files = defaultdict(list)
    for name, things in by_file.items():
        for thing in things:
            files[thing].append(name)
    lines = []
    for (what, why), (first, *others) in files.items():
        more = f" and {len(others):,} more {'files' if others[1:] else 'file'}" if others else ""
        lines.append(f"{what} in {first}{more}: {why}.")
    return lines


def listed(names: Iterable[str]) -> str:
    distinct = [name[:80] for name in dict.fromkeys(names)]
    more = f" and {len(distinct) - _NAMES_SHOWN:,} more" if distinct[_NAMES_SHOWN:] else ""
    return ", ".join(distinct[:_NAMES_SHOWN]) + more


class Measured(NamedTuple):
    """The columns of one quantity. In a file with a row per quantity, they serve all, and `quantity` is None."""

    quantity: str | None
    values: tuple[int, ...]
    """Several are the channels of one instrument."""
    unit: int | None
    status: int | None
    verified: int | None
    site: int | None = None
    """Where stations stand side by side, the first column of its own."""


class Columns:
    """Columns are given by their positions. `sites` are the first columns of stations that stand side by side."""

    def __init__(
        self, file: CsvFile, layout: Layout, given: Pairs, wanted: Collection[str], sites: Sequence[int]
    ) -> None:
        self._file, self._header = file, file.header
        self._words = list(map(words, file.header))
        self.left_out: list[LeftOut] = []
        self._explained: list[int] = []
        self.parameters: dict[str, str] = {}
        """In a file with a row per quantity: the quantity of each name that the user gave, by its `key`."""
        self._chosen = self._of_layout(layout)
        self._chosen |= self._of_user(given, list(self._chosen))
        taken = {index for indexes in self._chosen.values() for index in indexes}
        self._roles: dict[str, list[int]] = defaultdict(list)
        for index, heading in enumerate(file.header):
            role = meaning(heading)
            if role and index not in taken:
                self._roles[role].append(index)
        self._roles |= self._chosen

        self.time = self._chosen.get(TIME) or self._time()
        self.end = self._end()
        self.measured = self._by_row() or self._by_column(wanted, sites)
        self.parameter = self.one("parameter") if self.measured and not self.measured[0].quantity else None
        self._refuse_if_unusable(wanted, is_mapped=bool(given) or bool(layout.has or layout.above))

    def one(self, role: str) -> int | None:
        return next(iter(self._roles.get(role, ())), None)

    @property
    def station(self) -> list[list[int]]:
        """The groups of columns that may each tell the station."""
        if "station" in self._chosen:
            return [self._chosen["station"]]
        named = sorted([*self._roles["station"], *self._roles["name"]])
        return [[index] for index in named or self._roles["instrument"]]

    @property
    def used(self) -> list[int]:
        roles = ("name", "latitude", "longitude", "instrument", "period", "issued", "indoor")
        indexes = [*self.time, self.end, self.parameter, *map(self.one, roles)]
        indexes += [index for group in self.station for index in group]
        for each in self.measured:
            indexes += [*each.values, each.unit, each.status, each.verified]
        return sorted({index for index in indexes if index is not None})

    @property
    def unused(self) -> list[str]:
        """The headings that are not read and not yet explained, but for those that only go with another."""
        accounted = {*self.used, *self._explained}
        return [
            heading
            for index, heading in enumerate(self._header)
            if heading and index not in accounted and meaning(heading) not in _COMPANIONS
        ]

    def stated_clock(self) -> tuple[str | None, str | None]:
        """The zone, and whether times end or begin their periods, as far as their headings say."""
        heading = self._header[self.time[-1]]
        offset = re.search(r"(?:utc|gmt) ?[+-]\d\d?(?::?\d\d)?", plain(heading))
        zone = zone_name(offset[0]) if offset else "UTC" if re.search(r"\b(utc|gmt)\b(?! \d)", words(heading)) else None
        text = " ".join(self._words[index] for index in self.time)
        begins, ends = bool(BEGINS.search(text)), bool(ENDS.search(text))
        return zone, None if begins == ends else BEGINNING if begins else ENDING

    def _of_layout(self, layout: Layout) -> dict[str, list[int]]:
        keys = list(map(key, self._header))
        chosen = {}
        for role, patterns in layout.columns.items():
            fits = ([i for i, each in enumerate(keys) if re.fullmatch(pattern, each)] for pattern in patterns.split())
            if indexes := next(filter(None, fits), None):
                chosen[role] = indexes
        return chosen

    def _of_user(self, given: Pairs, of_layout: Collection[str]) -> dict[str, list[int]]:
        chosen = defaultdict(list)
        has_parameters = "parameter" in {*dict(given), *of_layout, *map(meaning, self._header)}
        for role, heading in given:
            exact = [index for index, each in enumerate(self._header) if each == heading]
            alike = exact or [index for index, each in enumerate(self._header) if key(each) == key(heading)]
            if not alike and role in QUANTITIES and has_parameters:
                self.parameters[key(heading)] = role
                continue
            if not alike:
                kind = BadInput if TIME in map(meaning, self._header) else NoReadings
                raise kind(f"{self._file.name} has no column {heading!r}. Its headings are {listed(self._header)}.")
            chosen[role].append(alike[0])
        return dict(chosen)

    def _time(self) -> list[int]:
        """The date's and the time's columns. Of several, those in UTC are taken, or else those of the beginning."""
        if set(_PARTS) <= set(self._words):
            return [self._words.index(part) for part in (*_PARTS, "minute") if part in self._words]

        def preference(index: int) -> tuple[bool, bool, bool]:
            text = self._words[index]
            return not headings.UTC.search(text), "day" in text.split(), not BEGINS.search(text)

        ranked = sorted(self._roles[TIME], key=preference)
        dates = [index for index in ranked if DATE_WORD.search(self._words[index])]
        times = [index for index in ranked if index not in dates]
        if not (dates and times):
            return ranked[:1]
        has_both = TIME_WORD.search(self._words[dates[0]]) or re.search("datetime|timestamp", self._words[dates[0]])
        return dates[:1] if has_both else [dates[0], times[0]]

    def _end(self) -> int | None:
        """The column that ends the period which the time begins."""
        if "end" in self._chosen or len(self.time) != 1:
            return self.one("end")
        ending = (index for index, text in enumerate(self._words) if meaning(text) == TIME and ENDS.search(text))
        return next(ending, None) if BEGINS.search(self._words[self.time[0]]) else None

    def _by_row(self) -> list[Measured]:
        value, has_own_columns = self.one("value"), any(name in self._chosen for name in QUANTITIES)
        if value is None or self.one("parameter") is None or has_own_columns:
            return []
        return [Measured(None, (value,), self.one("unit"), self.one("status"), self.one("verified"))]

    def _by_column(self, wanted: Collection[str], sites: Sequence[int]) -> list[Measured]:
        measured = []
        for name in (name for name in QUANTITIES if name in wanted):
            by_site = defaultdict(list)
            for index in filter(lambda index: self._is_usable(name, index), self._roles[name]):
                by_site[max((site for site in sites if site <= index), default=None)].append(index)
            for site, indexes in by_site.items():
                if len(indexes) == 1 or name in self._chosen:
                    unit, status, verified = (self._companion(name, indexes[-1], role) for role in _COMPANIONS)
                    measured.append(Measured(name, tuple(indexes), unit, status, verified, site))
                    continue
                rivals = " and ".join(self._header[index] for index in indexes)
                advice = f"may each be the {QUANTITIES[name].title}. Choose one with --column {name}=HEADING"
                if name in PARTICLES:
                    raise BadInput(f"{self._file.name}, line {self._file.header_line}: {rivals} {advice}.")
                self.left_out.append(LeftOut(rivals, f"they {advice}"))
                self._explained += indexes
        return measured

    def _is_usable(self, name: str, index: int) -> bool:
        heading, quantity = self._header[index], QUANTITIES[name]
        if span := headings.span_in(heading):
            self.left_out.append(LeftOut(heading, f"this {quantity.title} is {span}, and only hours are loaded"))
        elif quantity.unit_in(heading) == UNCONVERTIBLE:
            self.left_out.append(LeftOut(heading, f"its unit cannot be converted to {next(iter(quantity.units))}"))
        else:
            return True
        self._explained.append(index)
        return False

    def _companion(self, name: str, value: int, role: str) -> int | None:
        """A value's column of this role: one that names its quantity, or else follows it, or else the only one."""
        if role in self._chosen:
            return self.one(role)
        of_role = self._roles[role]
        named = [index for index in of_role if name in headings.quantities_in(self._header[index])]
        unnamed = [index for index in of_role if re.fullmatch(r"[a-zé]+( [a-z]+)?( \d+)?", self._words[index])]
        unnamed = [index for index in unnamed if meaning(self._words[index].split()[0]) == role]
        after = value + 1
        while after < len(self._header) and meaning(self._header[after]) in _COMPANIONS:
            after += 1
        following = [index for index in unnamed if value < index < after]
        shared = unnamed if len(of_role) == 1 and name in POLLUTANTS else []
        return next(iter(named or following or shared), None)

    def _refuse_if_unusable(self, wanted: Collection[str], *, is_mapped: bool) -> None:
        name, reasons = self._file.name, "".join(f" {thing}." for thing in self.left_out)
        if not self.measured and reasons:
            raise NoReadings(f"{name} has no hourly value to load.{reasons}")
        if not (self.measured and self.time):
            lacks = [] if self.time else [("a time", "--column time=HEADING")]
            if not self.measured:
                known = ", ".join(quantity for quantity in QUANTITIES if quantity in wanted)
                by_row = "If it has a row per quantity, give --column parameter=HEADING --column value=HEADING"
                lacks.append(("a quantity", f"--column QUANTITY=HEADING, where QUANTITY is one of {known}. {by_row}"))
            raise NoReadings(
                f"{name} has no heading that airdata knows as {' or as '.join(what for what, _ in lacks)}. "
                f"Its headings are {listed(self._header)}. Give {' '.join(option for _, option in lacks)}."
            )
        # A running mean has a value for each hour, so whoever loads it expects particles, and would get none.
        particles = [index for size in PARTICLES if size in wanted for index in self._roles[size]]
        if not is_mapped and {headings.span_in(self._header[index]) for index in particles} == {headings.RUNNING}:
            rest = self.measured[0]
            option = f'--column "{rest.quantity}={self._header[rest.values[0]]}"'
            raise NoReadings(f"{name} has no hourly particles.{reasons} To load the rest alone, give {option}.")
