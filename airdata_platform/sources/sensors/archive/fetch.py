"""Bring the wanted files of one day from the archive into raw: those not yet held, and those that arrived damaged."""

from collections.abc import Iterator, Mapping
from datetime import date
from functools import cached_property

from airdata_platform import progress
from airdata_platform.errors import AirdataError, BadInput, PassingFault
from airdata_platform.lake.raw import RawPartition
from airdata_platform.sources.sensors.archive.positions import Positions
from airdata_platform.sources.sensors.archive.site import Archive, Listing
from airdata_platform.sources.sensors.completeness import (
    Comparison,
    read_comparison,
    record_comparison,
    record_move,
    spans_of,
)
from airdata_platform.sources.sensors.keeping.bundles import (
    Bundler,
    BundleReader,
    DayFile,
    Version,
    packed,
    versions_in,
)
from airdata_platform.sources.sensors.keeping.damage import is_sound, starts_with_header
from airdata_platform.sources.sensors.names import (
    GZIP_MAGIC,
    MAX_FILES_PER_DAY,
    FileName,
    Position,
    days_between,
    first_position,
    parse_name,
    start_of,
)
from airdata_platform.sources.sensors.selection import Selection


def _held_under_own_name(raw: RawPartition) -> dict[FileName, Version]:
    """The latest version of each file, leaving out rows that came in a renamed or a larger file."""
    return {
        name: version
        for name, versions in versions_in(raw, raw.active()).items()
        for version in versions
        if not version.alias
    }


class ArchiveFetch:
    """Compares the archive's listing of one day with raw, and fetches what is lacking."""

    def __init__(self, raw: RawPartition, archive: Archive, listing: Listing, selection: Selection) -> None:
        if len(listing) > MAX_FILES_PER_DAY:
            raise BadInput(f"{archive.url} lists more than the limit of {MAX_FILES_PER_DAY:,} files for one day.")
        self._raw = raw
        self._archive = archive
        self._listing = listing
        self._selection = selection
        # Of a file that is listed with both suffixes, the gzipped one sorts last, and so is taken.
        self._listed = {parse_name(name): name for name in sorted(listing)}
        self._held = _held_under_own_name(raw)
        self._earlier = read_comparison(raw.lake, raw.partition)
        self._errors: list[AirdataError] = []

    @cached_property
    def _positions(self) -> Positions:
        return Positions(self._raw.lake, date.fromisoformat(self._raw.partition))

    @cached_property
    def _lacking(self) -> dict[str, FileName]:
        """By address, in the order of staging: the files that pass the filters on names and are not held whole."""
        wanted = sorted(filter(self._selection.takes_name, self._listed), key=lambda name: name.sensor)
        with BundleReader(self._raw) as bundles:
            lacking = [name for name in wanted if name not in self._held or not bundles.is_sound(self._held[name])]
        return {self._listing[self._listed[name]]: name for name in lacking}

    def _unplaced(self) -> set[int]:
        """The sensors whose position must be looked up before the filters can be applied."""
        if not self._selection.by_place:
            return set()
        sensors = (name.sensor for name in self._lacking.values())
        # A day has its share of the rechecks once for each set of filters.
        return self._positions.to_probe(sensors, recheck=str(self._selection) not in self._earlier.filters)

    def _wanted(self) -> list[str]:
        """The addresses of the lacking files that pass the filters, by the positions known so far."""
        if not self._selection.by_place:
            return list(self._lacking)
        takes = self._selection.takes_position
        return [url for url, name in self._lacking.items() if takes(self._positions[name.sensor])]

    def compare(self) -> bool:
        """Whether there is anything to fetch. If not, the comparison is put on record."""
        has_work = bool(self._unplaced() or self._wanted())
        if not has_work:
            self._record(self._held)
        return has_work

    def _record(self, held: Mapping[FileName, Version]) -> None:
        """Record what the archive lists and how much of it raw has, for `airdata status`."""
        comparison = Comparison(
            listed=max(self._earlier.listed, len(self._listed)),
            missing=len(self._listed.keys() - held.keys()),
            filters=list(dict.fromkeys(filter(None, [*self._earlier.filters, str(self._selection)]))),
            deliveries=[delivery.number for delivery in self._raw.active()],
            moved_into=[filters for filters in self._earlier.moved_into if filters != str(self._selection)],
        )
        record_comparison(self._raw.lake, self._raw.partition, comparison)

    def deliver(self, bundler: Bundler) -> None:
        """Fetch what is wanted. Raises at the end if a file did not arrive."""
        self._record(self._held)  # A load that is killed then leaves the day as incomplete.
        try:
            self._probe()
            with progress.task(self._raw.partition, unit="files") as advance:
                for file in self._download():
                    sound = is_sound(file.data)
                    if sound or self._is_worth_keeping(file):
                        bundler.add(packed(file, sound))
                    advance(1)
        finally:
            self._positions.save()
            bundler.flush()
            self._record(_held_under_own_name(self._raw))
        if self._errors:
            kind = PassingFault if any(isinstance(error, PassingFault) for error in self._errors) else AirdataError
            summary = f"{len(self._errors):,} of the files did not arrive; the others are kept."
            first = self._errors[0]
            raise kind(f"{summary} {first}", in_ui=f"{summary} {first.in_ui}")

    def _probe(self) -> None:
        """Look up positions in the first bytes of files."""
        unplaced = self._unplaced()
        urls = [url for url, name in self._lacking.items() if name.sensor in unplaced]
        unreadable = []
        with progress.task(f"{self._raw.partition} locating", len(urls), "sensors") as advance:
            for url, start in self._archive.each(self._archive.read_start, urls):
                if isinstance(start, AirdataError):
                    self._errors.append(start)
                elif (position := first_position(start)) or _shows_no_position(start):
                    self._place(self._lacking[url].sensor, position)
                else:
                    unreadable.append(url)
                advance(1)
        if unreadable:
            progress.say(
                f"{len(unreadable):,} of the files arrived damaged and could not be placed, such as {unreadable[0]}. "
                "The next load looks at them again."
            )

    def _place(self, sensor: int, position: Position | None) -> None:
        """Remember a position. If the sensor has come into the area unseen, the days that passed it over are marked."""
        takes, lake = self._selection.takes_position, self._raw.lake
        for seen in self._positions.around(sensor):
            if seen.position != position and takes(position) and not takes(seen.position):
                first, last = sorted([date.fromordinal(seen.day), date.fromisoformat(self._raw.partition)])
                if days := record_move(lake, days_between(first, last)[1:-1], str(self._selection)):
                    progress.say(
                        f"Sensor {sensor} has moved. Load these days again, which may lack it: {spans_of(days)}."
                    )
        self._positions[sensor] = position

    def _download(self) -> Iterator[DayFile]:
        for url, data in self._archive.each(self._archive.read, self._wanted()):
            if isinstance(data, AirdataError):
                self._errors.append(data)
                continue
            name = self._lacking[url]
            # A damaged file says nothing of where its sensor stands.
            if position := first_position(data):
                self._place(name.sensor, position)
            # A sensor that has moved out of the area is not kept.
            if self._selection.takes_position(self._positions[name.sensor]):
                yield DayFile(self._listed[name], url, data)

    def _is_worth_keeping(self, damaged: DayFile) -> bool:
        """Whether this is the first damaged copy, which is kept to be reported, or has more rows than the held one."""
        held = self._held.get(parse_name(damaged.name))
        if held is None:
            return True
        if damaged.data.startswith(GZIP_MAGIC) or not starts_with_header(damaged.data):
            return False
        with BundleReader(self._raw) as bundles:
            earlier = bundles.read(held)
        gave_rows = starts_with_header(earlier) and not earlier.startswith(GZIP_MAGIC)
        return not gave_rows or len(damaged.data) > len(earlier)


def _shows_no_position(start: bytes) -> bool:
    """Whether a file that gave no position has a whole row to show that, and is not just damaged."""
    return starts_with_header(start) and start_of(start).count(b"\n") >= 2
