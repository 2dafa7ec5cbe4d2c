"""Offer each of a network's files to its sensor. A file of several sensors is cut into each one's own lines."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

import pandas as pd

from airdata_platform import progress
from airdata_platform.errors import AirdataError, BadInput
from airdata_platform.intake.download import Downloads
from airdata_platform.intake.files import File
from airdata_platform.intake.offer import MovedAway, Offer
from airdata_platform.intake.search import Search
from airdata_platform.lake.raw import as_stored
from airdata_platform.reading.geography import km_between
from airdata_platform.reading.stations.columns import LeftOut
from airdata_platform.reading.stations.file import NoReadings, Station, left_out_lines
from airdata_platform.reading.stations.given import Given, Position
from airdata_platform.reading.stations.indoors import indoor_by_name
from airdata_platform.reading.stations.layouts import OPENAQ
from airdata_platform.reading.stations.quantities import PARTICLES
from airdata_platform.sources.sensors.commands import SensorOptions
from airdata_platform.sources.sensors.keeping.offer import is_command
from airdata_platform.sources.sensors.networks.loaded import (
    Facts,
    delivered_sensors,
    files_in,
    loaded_sensors,
    partition_of,
    sensor_in,
    sensor_of,
)
from airdata_platform.sources.sensors.networks.merging import SENT_AS
from airdata_platform.sources.sensors.networks.offers import FileOffer
from airdata_platform.sources.sensors.selection import Selection
from airdata_platform.sources.sensors.settings import sensor_settings
from airdata_platform.sources.stations.download import arrivals, openaq_files, period_of
from airdata_platform.sources.stations.finding import Found, given_stations, on_disk, open_file, parts_of, stem

_IDS_SHOWN = 5
_SAME_LOCATION_KM = 0.2
_CLOCK_OPTIONS = {
    "timezone": ("its time zone", "ZONE"),
    "hours": ("whether a time ends or begins its period", "ending|beginning"),
}


class _Part(NamedTuple):
    """One sensor's rows in one file."""

    own_id: str
    stated: Station
    listed: Station
    """The same, with what a list of stations says."""
    file: File
    source: File
    """The file as it was sent, which is `file` unless it has several sensors."""
    how: Given

    @property
    def stated_indoor(self) -> bool | None:
        names = (self.source.name, self.listed.name or "", self.own_id)
        return next((said for said in (self.stated.is_indoor, *map(indoor_by_name, names)) if said is not None), None)


def find_network(search: Search, network: str, options: SensorOptions) -> list[Offer]:
    if options.types:
        raise AirdataError("Only Sensor.Community's sensors have a type to choose by.")
    finder = _Finder(search, network, options)
    if network == OPENAQ and options.sites and not options.path:
        return finder.offers(_downloaded(search, options))
    if not options.path or "://" in options.path:
        advice = "Give --from, with a file or folder on disk. Only openaq can be downloaded, with --site and --start."
        raise AirdataError(advice, in_ui="Give path, or for openaq sites and start.")
    if options.start or options.end:
        raise AirdataError(f"A period chooses the days to download. The files of {network} are loaded whole.")
    return finder.offers(on_disk(search, options))


def _downloaded(search: Search, options: SensorOptions) -> Found:
    archive = sensor_settings(search.home).openaq.rstrip("/")
    names = openaq_files(archive, options.sites, *period_of(options.start, options.end))
    found = Found(given=given_stations(options))
    found.files += arrivals(search, Downloads(search.home, "sensors", archive), names, are_listed=False)
    return found


class _Finder:
    def __init__(self, search: Search, network: str, options: SensorOptions) -> None:
        self._search, self._network = search, network
        self._how, self._at = options.how(), options.position()
        self._name, self._credit = options.given_name(), options.given_credit()
        self._sites = {str(site).strip().casefold() for site in (*options.sites, *options.ids)}
        self._places = Selection.typed((), (), options.country, options.city, options.near)
        delivered = delivered_sensors(search.home.lake)
        self._loaded = loaded_sensors(delivered)
        self._holders = defaultdict(set)
        for partition, files in self._loaded.items():
            for each in files:
                self._holders[each.file.sha256].add(partition)
        earlier = (each for key in delivered for each in files_in(delivered[key], ("active", "withdrawn")))
        self._earlier = sorted(earlier, key=lambda each: each.delivery.received_at)
        self._earlier_by_source = {each.facts.source_sha256: each for each in self._earlier}
        self._left_out: dict[str, list[LeftOut]] = {}

    def offers(self, found: Found) -> list[Offer]:
        search, files = self._search, found.files
        parts: list[_Part] = []
        offers: list[Offer] = []
        with progress.task("Reading", len(files), "files") as advance:
            for file in files:
                with search.attempt():
                    if partition := self._taken_from_inbox(file):
                        offers.append(Offer(partition))
                    else:
                        parts += self._parts(found, file)
                advance(1)
        for line in left_out_lines(self._left_out):
            search.leave_out(line)
        self._check_one_sensor_is_meant(parts)
        self._check_names_of_files(parts)
        offers += self._placed(parts)
        if not (offers or search.faults):
            raise AirdataError("No file has a sensor's readings that can be loaded.")
        return offers

    def _taken_from_inbox(self, file: File) -> str | None:
        """The partition that has had this dropped file whole, which spares reading it again."""
        earlier = self._earlier_by_source.get(file.sha256) if self._search.dropped else None
        if earlier and earlier.file.sha256 == file.sha256:
            return partition_of(earlier.facts.network, earlier.facts.own_id)
        return None

    def _how_to_read(self, file: File) -> Given:
        """The given options, and for the others those of the file's last load. In the inbox, the network's last."""
        earlier = self._earlier_by_source.get(file.sha256)
        if not earlier and self._search.dropped:
            earlier = next((each for each in reversed(self._earlier) if each.facts.network == self._network), None)
        given = {name: value for name, value in asdict(self._how).items() if value}
        return replace(Given.stored(earlier.facts.how if earlier else {}), **given)

    def _parts(self, found: Found, source: File) -> list[_Part]:
        """A part for each sensor that has a value. Among other files, one with no readings is only left out."""
        how, parts = self._how_to_read(source), []
        try:
            reader = open_file(source, SENT_AS, how.columns)
        except NoReadings as error:
            if len(found.files) == 1 or self._search.dropped:
                raise
            self._search.leave_out(str(error))
            return []
        if lacking := reader.lacks(how):
            raise self._asking_for_clock(source, lacking)
        zone, hours = reader.clock(how)
        if how.timezone not in (None, zone) or how.hours not in (None, hours):
            self._search.say(f"{source.name} states its own clock, which is used.")
        if not (chosen := parts_of(self._search, found, source, reader, self._is_chosen)):
            self._search.leave_out(f"{source.label} has no sensor that passes the filters.")
        for part in chosen:
            try:
                _require_a_valid_value(source, part.readings(how))
            except NoReadings as error:
                self._search.leave_out(str(error))
                continue
            # A file's own position is no correction, unless a list repeats it.
            stated = part.as_stated._replace(position=None) if part.position_was_given else part.as_stated
            own_id, listed = self._own_id(stated, source), part.station
            if listed == stated._replace(is_indoor=None):
                listed, _ = found.described(stated._replace(code=own_id), source)
            parts.append(_Part(own_id, stated, listed, part.file, source, how))
        self._left_out[source.name] = reader.left_out
        return parts

    def _is_chosen(self, station: Station) -> bool:
        words = {word.casefold() for word in (station.code, station.name) if word}
        is_named = not self._sites or not self._sites.isdisjoint(words)
        return is_named and self._places.takes_position(self._at or station.position)

    def _own_id(self, stated: Station, file: File) -> str:
        """For a file with no id: the given name, the id that it had before, its folder in the inbox, or its name."""
        earlier = self._earlier_by_source.get(file.sha256)
        folder = file.folders[0] if self._search.dropped and file.folders and not file.zip else None
        return stated.code or self._name or (earlier and earlier.facts.own_id) or folder or stated.name or stem(file)

    def _asking_for_clock(self, file: File, lacking: Sequence[str]) -> BadInput:
        cause = f"{file.name} does not say {', or '.join(_CLOCK_OPTIONS[option][0] for option in lacking)}."
        hint = " ZONE is UTC, an offset such as UTC+1, or a name such as Europe/London." * ("timezone" in lacking)
        flags = " ".join(f"--{option} {_CLOCK_OPTIONS[option][1]}" for option in lacking)
        keys = ", ".join(f"{option}: {_CLOCK_OPTIONS[option][1]}" for option in lacking)
        launch = f"Launch load_sensors with its path, network: {self._network}, {keys}."
        return BadInput(f"{cause} Give {flags}.{hint}", in_ui=f"{cause} {launch}{hint}")

    def _check_one_sensor_is_meant(self, parts: Sequence[_Part]) -> None:
        """Several sensors cannot share a name. They may stand together, unless their files say otherwise."""
        ids = sorted({part.own_id.casefold(): part.own_id for part in parts}.values())
        if len(ids) < 2:
            return
        several = f"The files are of {len(ids):,} sensors, such as {ids[0]} and {ids[1]}"
        if self._name:
            raise AirdataError(f"{several}, so they cannot share a name. Load one sensor's files at a time.")
        if self._at and len({part.listed.position for part in parts} - {None}) > 1:
            raise AirdataError(f"{several}, at different places. To correct those, give --stations with id,lat,lon.")
        if self._at:
            self._search.say(
                f"{several}, and all get the one position. --stations gives each its own, and --name makes one sensor "
                "of files that name none."
            )

    def _check_names_of_files(self, parts: Sequence[_Part]) -> None:
        """Two files that are both called `data.csv`, and name no sensor, may be of one sensor or of two."""
        places: dict[str, set[str]] = defaultdict(set)
        for part in parts:
            is_named_by_file = not (part.stated.code or self._name) and part.own_id == stem(part.source)
            if is_named_by_file and part.source.sha256 not in self._earlier_by_source:
                partition = self._partition(part)
                places[partition] |= {part.file.address, *(e.file.address for e in self._loaded.get(partition, ()))}
                if len(places[partition]) > 1:
                    raise AirdataError(
                        f"{part.source.label} names no sensor, and another file is called the same. Load it with "
                        f"the name of its sensor, which is {part.own_id} if it is that file's."
                    )

    def _placed(self, parts: Sequence[_Part]) -> Iterator[Offer]:
        """The offers for the parts, but for those whose position must still be given, which fail together.

        A file that places its other sensors shows that the network has none for this one, which then loads without.
        """
        with_positions = {part.source for part in parts if part.stated.position}
        known = {
            key: sensor_in(files).given_position or files[-1].facts.position for key, files in self._loaded.items()
        }
        # A given position holds for all of a sensor's hours, so only a load with one of its earlier files may move it.
        corrected = {key for part in parts if (key := self._partition(part)) in self._holders[part.file.sha256]}
        settled = {key: position for key, position in known.items() if key not in corrected}
        known |= {self._partition(part): part.listed.position for part in parts if part.listed.position}
        unplaced, nowhere, elsewhere, indoors = set(), set(), set(), set()
        for part in parts:
            stated, listed = part.stated, part.listed
            given = self._at or (listed.position if listed.position != stated.position else None)
            if _are_apart(given, settled.get(self._partition(part))):
                elsewhere.add(part.own_id)
                continue
            position = given or stated.position or known.get(self._partition(part))
            if not position and part.source not in with_positions:
                unplaced.add(part.own_id)
                continue
            if not position:
                nowhere.add(part.own_id)
            facts = Facts(
                network=self._network,
                own_id=part.own_id,
                position=position,
                position_was_given=bool(given),
                stated_name=stated.name,
                given_name=self._name or (listed.name if listed.name != stated.name else None),
                credit=self._credit,
                how=as_stored(asdict(part.how)),
                source_sha256=part.source.sha256,
                stated_indoor=part.stated_indoor,
                given_indoor=listed.is_indoor,
            )
            earlier = (each.facts for each in self._loaded.get(self._partition(part), ()))
            if sensor_of([*earlier, facts]).is_indoor:
                indoors.add(part.own_id)
            yield from self._offers_of(part, facts)
        if indoors:
            advice = "If that is wrong, load their files with --stations and a list of id,indoor."
            self._search.say(f"These are indoors, and count in no daily figure: {_some(indoors)}. {advice}")
        if nowhere:
            self._search.say(f"With no position, these count for no city: {_some(nowhere)}. --stations can place them.")
        if elsewhere:
            cause = f"Not loaded, since their earlier files are of another place: {_some(elsewhere)}."
            advice = (
                "If that place was wrong, load one of those files again with the right position. If the sensor has "
                "moved, give its new files another network's name."
            )
            self._search.fail(BadInput(f"{cause} {advice}"))
        if unplaced:
            cause = f"Not loaded, for lack of a position: {_some(unplaced)}."
            advice = "Give --at LAT,LON for one sensor, or --stations with a CSV file of id,lat,lon."
            in_ui = f"{cause} Put a CSV file of id,lat,lon beside the files, or give at: LAT,LON."
            self._search.fail(BadInput(f"{cause} {advice}", in_ui=in_ui))

    def _partition(self, part: _Part) -> str:
        return partition_of(self._network, part.own_id)

    def _offers_of(self, part: _Part, facts: Facts) -> Iterator[Offer]:
        partition, file = self._partition(part), part.file
        name = file.name if file is part.source else f"{file.name} (sensor {part.own_id})"
        # The same bytes keep their first name, so that they are never taken for another file's correction.
        copies = (each for each in self._loaded.get(partition, ()) if each.file.sha256 == file.sha256)
        subject = next((each.delivery.subject for each in copies), name)
        yield FileOffer(partition, [file], subject, asdict(facts), facts=facts, by_command=is_command(self._search))
        for other in sorted(self._holders[file.sha256] - {partition}):
            sensor = sensor_in(self._loaded[other])
            # One file may have its sensors side by side, and is then delivered to each.
            is_neighbour = part.stated.code and sensor.network == self._network
            if not (is_neighbour or self._search.dropped):
                self._search.say(f"{file.name} was loaded under another name or network, and moves from there.")
                yield MovedAway(other, hashes=[file.sha256])


def _are_apart(one: Position | None, other: Position | None) -> bool:
    return bool(one and other and km_between(*one, *other) > _SAME_LOCATION_KM)


def _require_a_valid_value(file: File, readings: Mapping[str, pd.DataFrame]) -> None:
    """The reader lets a monitor's particles go below zero, where a sensor's are impossible."""
    counts = (
        (rows["value"] >= 0 if name in PARTICLES else rows["value"].notna()).sum() for name, rows in readings.items()
    )
    if not any(counts):
        raise NoReadings(f"{file.name} has no valid value of a sensor: all its particles are below zero.")


def _some(ids: Collection[str]) -> str:
    more = f" and {len(ids) - _IDS_SHOWN:,} more" if len(ids) > _IDS_SHOWN else ""
    return ", ".join(sorted(ids)[:_IDS_SHOWN]) + more
