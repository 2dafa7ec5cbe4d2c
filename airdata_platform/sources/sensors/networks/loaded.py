"""The sensors of other networks in raw. A delivery is one file, and its options are that file's `Facts`."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from slugify import slugify

from airdata_platform.errors import AirdataError
from airdata_platform.lake.base import Lake
from airdata_platform.lake.raw import Delivery, RawFile, deliveries_by_partition, hash_of, raw_partitions
from airdata_platform.reading.typed import choose
from airdata_platform.sources.credits import NETWORKS, SENSOR_COMMUNITY
from airdata_platform.sources.sensors.names import Position
from airdata_platform.warehouse.base import Session

_FIRST_ID, _END_OF_IDS = 10**15, 2**53
"""Sensor.Community's ids have at most 15 digits, and a float holds any number below the end exactly."""


@dataclass(frozen=True)
class Facts:
    """What is known of one sensor's file besides its rows."""

    network: str
    own_id: str
    position: Position | None
    """The given one, or else the file's own, or else that of the sensor's other files. None if the network has none."""
    position_was_given: bool
    stated_name: str | None
    given_name: str | None
    credit: str | None
    how: Mapping[str, Any]
    """The clock, columns and units that were given."""
    source_sha256: str
    """The hash of the file as it was sent. It differs from the delivered one's if that had several sensors."""
    stated_indoor: bool | None = None
    """By the file's own column, or else by its name or the sensor's."""
    given_indoor: bool | None = None
    """By a list of stations."""


class LoadedFile(NamedTuple):
    delivery: Delivery
    facts: Facts

    @property
    def file(self) -> RawFile:
        return self.delivery.files[0]


class Sensor(NamedTuple):
    network: str
    own_id: str
    name: str
    credit: str | None
    given_position: Position | None
    """It holds for all of the sensor's files."""
    is_indoor: bool | None = None

    @property
    def id(self) -> int:
        """Its `sensor_id`, which follows from its network and its own id alone."""
        return _FIRST_ID + hash_of(partition_of(self.network, self.own_id)) % (_END_OF_IDS - _FIRST_ID)


Loaded = Mapping[str, Sequence[LoadedFile]]
"""By partition, a sensor's files, oldest first."""


def network_name(typed: str) -> str:
    """The one spelling of a network's name, such as `purpleair` for `Purple Air`."""
    name = slugify(typed, max_length=40)
    if not name[:1].isalpha():
        raise AirdataError(f"A network's name starts with a letter, such as purpleair. {typed!r} does not.")
    return next((known for known in NETWORKS if known.replace("-", "") == name.replace("-", "")), name)


def partition_of(network: str, own_id: str) -> str:
    """Such as `purpleair_87173`. An id with other characters gets a hash, so that no two become one."""
    text = own_id.casefold()
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", text):
        text = f"{slugify(text, max_length=50) or 'id'}-{hash_of(text) >> 31:08x}"
    return f"{network}_{text}"


def is_a_sensor(partition: str) -> bool:
    """Every other partition is a day of Sensor.Community's."""
    return "_" in partition


def files_in(deliveries: Iterable[Delivery], states: Sequence[str] = ("active",)) -> list[LoadedFile]:
    """The files of the deliveries in these states. A delivery of place names is none."""
    files = []
    for delivery in deliveries:
        if delivery.state in states and delivery.options:
            facts: dict[str, Any] = {field.name: delivery.options.get(field.name) for field in fields(Facts)}
            facts["position"] = facts["position"] and tuple(facts["position"])
            files.append(LoadedFile(delivery, Facts(**facts)))
    return files


def delivered_sensors(lake: Lake) -> dict[str, list[Delivery]]:
    return deliveries_by_partition(lake, "sensors", list(filter(is_a_sensor, raw_partitions(lake, "sensors"))))


def loaded_sensors(delivered: Mapping[str, Sequence[Delivery]]) -> Loaded:
    return {partition: files for partition, deliveries in delivered.items() if (files := files_in(deliveries))}


def current(files: Sequence[LoadedFile]) -> list[LoadedFile]:
    """Each file once, oldest first. The same bytes with other facts are a correction, and only the last counts."""
    last = {file.file.sha256: file for file in files}
    return [file for file in files if last[file.file.sha256] is file]


def sensor_of(facts: Sequence[Facts]) -> Sensor:
    """The sensor that these files are of, oldest first. What was given last wins, and otherwise order plays no part."""
    own_id = min(each.own_id for each in facts)
    stated_name = max((each.stated_name for each in facts if each.stated_name), default=own_id)
    stated_indoor = max((each.stated_indoor for each in facts if each.stated_indoor is not None), default=None)
    newest_first = facts[::-1]
    return Sensor(
        facts[0].network,
        own_id,
        next((each.given_name for each in newest_first if each.given_name), stated_name),
        next((each.credit for each in newest_first if each.credit), None),
        next((each.position for each in newest_first if each.position_was_given), None),
        next((each.given_indoor for each in newest_first if each.given_indoor is not None), stated_indoor),
    )


def sensor_in(files: Sequence[LoadedFile]) -> Sensor:
    return sensor_of([file.facts for file in files])


def options_given(loaded: Loaded) -> Iterator[str]:
    """For each sensor that was given any, its position, clock, columns and units in words."""
    for partition, files in loaded.items():
        position = sensor_in(files).given_position
        words = {"--at {},{}".format(*position)} if position else set()
        for how in (file.facts.how for file in current(files)):
            words.update(f"--{option} {how[option]}" for option in ("timezone", "hours") if how[option])
            words.update(
                f"--{option} {key}={value}" for option in ("column", "unit") for key, value in how[f"{option}s"]
            )
        if words:
            yield f"{partition} was loaded with {' '.join(sorted(words))}"


def sensor_called(word: str, loaded: Loaded) -> str | None:
    """The partition of the sensor that `word` means."""
    sensor = _meant(word, map(sensor_in, loaded.values()))
    return partition_of(sensor.network, sensor.own_id) if sensor else None


def chosen_id(session: Session, what: str, typed: str, ids: Collection[int]) -> int:
    """The one of these ids of sensors or locations that was typed, or that of the sensor which `typed` means."""
    known = set(map(str, ids))
    if known and typed not in known:
        rows = session.rows(f"select network, own_id, name from dim_sensor where network <> '{SENSOR_COMMUNITY}'")
        sensors = [Sensor(network, own_id, name, None, None) for network, own_id, name in rows]
        if sensor := _meant(typed, sensors):
            return sensor.id
        if sensors and not typed.isdecimal():
            name = choose(what, typed, [sensor.name for sensor in sensors])
            return chosen_id(session, what, name, ids)
    return int(choose(what, typed, known))


def _meant(word: str, sensors: Iterable[Sensor]) -> Sensor | None:
    """The sensor with this `sensor_id`, own id or name. `NETWORK:` may stand before the last two."""
    found = []
    for sensor in sensors:
        names = [f"{prefix}{name}" for prefix in ("", f"{sensor.network}:") for name in (sensor.own_id, sensor.name)]
        names += [str(sensor.id), partition_of(sensor.network, sensor.own_id)]
        if word.strip().casefold() in map(str.casefold, names):
            found.append(sensor)
    if found[1:]:
        choices = ", ".join(f"{sensor.network}:{sensor.own_id}" for sensor in found)
        raise AirdataError(f"Several sensors are called {word}. Name one of {choices}.")
    return found[0] if found else None


def named_in_network(network: str, words: Sequence[str], lake: Lake) -> dict[str, list[Delivery]]:
    """The active deliveries of a network, or of those of its sensors and files that `words` name.

    There are none if a word names nothing, since it may be mistyped.
    """
    delivered = {key: each for key, each in delivered_sensors(lake).items() if key.startswith(f"{network}_")}
    loaded = loaded_sensors(delivered)
    named = {} if words else {partition: list(files) for partition, files in loaded.items()}
    for word in words:
        sensor = sensor_called(word, loaded)
        found = {sensor: loaded[sensor]} if sensor else _files_called(word, loaded)
        if not found:
            return {}
        for partition, files in found.items():
            named.setdefault(partition, []).extend(files)
    return {partition: [file.delivery for file in files] for partition, files in named.items()}


def _files_called(name: str, loaded: Loaded) -> Loaded:
    """The files of this name, and the copies of them under other names."""
    hashes = {file.file.sha256 for files in loaded.values() for file in files if file.file.name == name}
    found = {key: [file for file in files if file.file.sha256 in hashes] for key, files in loaded.items()}
    return {partition: files for partition, files in found.items() if files}
