"""Stage one day: its files in batches of whole sensors, then places and humidity for the hours."""

import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa

from airdata_platform import progress
from airdata_platform.errors import AirdataError, BadInput
from airdata_platform.lake.raw import Delivery, RawPartition, hash_of
from airdata_platform.pipeline.gate import Stage
from airdata_platform.reading.overlap import overlapped
from airdata_platform.sources.sensors import nominatim
from airdata_platform.sources.sensors.bundles import BUNDLE, entries
from airdata_platform.sources.sensors.gazetteer import Place, country_names, place_at
from airdata_platform.sources.sensors.hourly import hourly, join
from airdata_platform.sources.sensors.names import FileName, parse_name
from airdata_platform.sources.sensors.readings import CLIMATE as CLIMATE_COLUMNS
from airdata_platform.sources.sensors.readings import PARTICLES, DayReader, SensorFile, set_aside, unpack
from airdata_platform.sources.sensors.tables import CLIMATE, CONCENTRATION, LOCATIONS, SIGHTINGS
from airdata_platform.tables.declaration import Table, Type

_BATCH_BYTES = 24 << 20
_OTHER_SIZE_BANDS = "ppd42ns"
_MEASURES = {CONCENTRATION: PARTICLES.keys(), CLIMATE: CLIMATE_COLUMNS.keys()}
_MAIN_QUANTITIES = {CONCENTRATION: ("pm10", "pm2_5"), CLIMATE: ("temperature_c",)}


def _batches(raw: RawPartition, deliveries: Sequence[Delivery], stage: Stage) -> Iterator[DayReader]:
    """A sensor's files all come in one batch, and so do the versions of one file."""
    with ExitStack() as stack:
        found, ages, seen = [], Counter[FileName](), set()
        for delivery in reversed(deliveries):
            for file in (file for file in delivery.files if file.name == BUNDLE):
                path = stack.enter_context(raw.lake.local(raw.key(file)))
                try:
                    bundle = stack.enter_context(zipfile.ZipFile(path))
                except zipfile.BadZipFile:
                    raw.verify(file)
                    raise
                for entry in entries(raw, delivery):
                    if ((name := parse_name(entry.name)), entry.sha256) not in seen:
                        seen.add((name, entry.sha256))
                        found.append((name, ages[name], entry, bundle))
                        ages[name] += 1
        # By type first, so that most batches have one header.
        types = {name.sensor: name.type for name in sorted(ages)}
        found.sort(key=lambda each: (types[each[0].sensor], each[0].sensor, each[1], each[0]))
        batch = DayReader(raw.partition)
        with progress.task(raw.partition, len(found), "files") as advance:
            for name, age, entry, bundle in found:
                if batch.size > _BATCH_BYTES and name.sensor != batch.files[-1].name.sensor:
                    yield batch
                    advance(len(batch.files))
                    batch = DayReader(raw.partition)
                account = stage.account(raw.partition, entry.name, entry.sha256)
                try:
                    batch.add(SensorFile(name, account, unpack(entry.name, bundle.read(entry.name)), age))
                except BadInput as error:
                    set_aside(account, error)
                except zipfile.BadZipFile:
                    raise AirdataError(f"{bundle.filename} is damaged. Restore it from a backup.") from None
        if batch.files:
            yield batch


def _hours_of(batch: DayReader) -> dict[Table, pd.DataFrame]:
    parts, files = list(batch.read()), batch.files
    for file in files:
        file.data = b""
        file.account.table = next((t.name for t, sent in _MEASURES.items() if not sent.isdisjoint(file.header)), None)
        if file.header and file.name.type == _OTHER_SIZE_BANDS:
            file.account.notes.append("not in fact_concentration: the PPD42NS measures other size bands")
    if not parts:
        return {}
    hours = hourly(join(parts), files)
    of_hour = hours.pop("file").to_numpy()
    hours["sensor_id"] = np.array([file.name.sensor for file in files])[of_hour]
    hours["sensor_type"] = np.array([file.name.type.upper() for file in files], object)[of_hour]
    hours["is_indoor"] = hours["sensor_id"].isin(
        [file.name.sensor for file in files if file.name.indoor and not file.age]
    )
    found = {}
    for table, sent in _MEASURES.items():
        own = hours[hours["sensor_id"].isin([file.name.sensor for file in files if not sent.isdisjoint(file.header)])]
        main = [name for name in _MAIN_QUANTITIES[table] if name in own]
        enough, reported = (own[[f"{name}_{what}" for name in main]].to_numpy(bool) for what in ("enough", "reported"))
        columns = {"is_complete": (enough | ~reported).all(axis=1) & reported.any(axis=1)}
        columns["is_comparable"] = own["sensor_type"] != _OTHER_SIZE_BANDS.upper()
        for column in table.columns:
            if column.name not in own and column.name not in columns:
                columns[column.name] = {Type.INTEGER: 0, Type.BOOLEAN: False}.get(column.type, np.nan)
        kept = [column.name for column in table.columns] + ["hour", "sensor_type", "location", "lat", "lon"]
        if len(own):
            found[table] = own.assign(**columns)[kept]
    return found


def _locations(raw: RawPartition, deliveries: Sequence[Delivery], points: pd.DataFrame) -> pd.DataFrame:
    answers, rows = nominatim.delivered(raw, deliveries), []
    for location, latitude, longitude in points.astype(object).where(points.notna(), None).itertuples(index=False):
        place = Place() if latitude is None else place_at(latitude, longitude)
        if names := nominatim.names_in(answers.get(nominatim.key_of((latitude, longitude)), {})):
            place = place._replace(**names, geocoded_by="nominatim")
            place = place._replace(country=country_names().get(place.country_code or ""))
        location = None if location is None else int(location)
        rows.append((hash_of(location, latitude, longitude), location, latitude, longitude, *place))
    return pd.DataFrame(rows, columns=["location_key", "location_id", "latitude", "longitude", *Place._fields])


def _add_place_and_time(hours: pd.DataFrame, day: date, points: pd.DataFrame, locations: pd.DataFrame) -> None:
    at = hours[list(points.columns)].merge(points.reset_index(), how="left")["index"].to_numpy()
    zones, zone_of = np.unique(locations["timezone"].fillna(""), return_inverse=True)
    starts, hour = pd.date_range(day, periods=24, freq="h"), hours["hour"].to_numpy()
    local = [starts.tz_localize("UTC").tz_convert(z).tz_localize(None) if z else ["NaT"] * 24 for z in zones]
    hours["local_date"] = np.array([np.array(each, "datetime64[D]") for each in local])[zone_of[at], hour]
    hours["location_key"] = locations["location_key"].to_numpy()[at]
    hours["hour_utc"], hours["time_id"] = starts.to_numpy()[hour], int(f"{day:%Y%m%d}00") + hour


def _humidity_beside(particles: pd.DataFrame, climate: pd.DataFrame) -> pd.Series:
    """The mean of the station's probes that are not stuck. An indoor probe says nothing of outdoor air."""
    key = ["location_key", "hour", "is_indoor"]
    probes = climate.loc[~climate["humidity_pct_stuck"] & climate["location"].notna(), [*key, "humidity_pct"]]
    return particles[key].merge(probes.groupby(key, as_index=False).mean(), how="left")["humidity_pct"]


def _write(stage: Stage, table: Table, rows: pd.DataFrame, day: date | None = None) -> None:
    names = [column.name for column in table.columns if column.name in rows]
    stage[table].add(pa.table({name: pa.Array.from_pandas(rows[name]) for name in names}), day=day)


def stage_day(raw: RawPartition, deliveries: Sequence[Delivery], stage: Stage) -> None:
    day = date.fromisoformat(raw.partition)
    parts = list(overlapped(_hours_of, _batches(raw, deliveries, stage)))
    hours = {
        table: pd.concat([part.pop(table) for part in parts if table in part], ignore_index=True)
        for table in _MEASURES
        if any(table in part for part in parts)
    }
    if not hours:
        return
    points = pd.concat(rows[["location", "lat", "lon"]].drop_duplicates() for rows in hours.values())
    points = points.drop_duplicates(ignore_index=True)
    locations = _locations(raw, deliveries, points)
    for rows in hours.values():
        _add_place_and_time(rows, day, points, locations)
    if len(hours) == len(_MEASURES):
        hours[CONCENTRATION]["humidity_pct"] = _humidity_beside(hours[CONCENTRATION], hours[CLIMATE])
    sightings = []
    for table, rows in hours.items():
        _write(stage, table, rows)
        sightings.append(
            rows.groupby(["sensor_id", "location_key"], as_index=False).agg(
                sensor_type=("sensor_type", "first"),
                is_indoor=("is_indoor", "max"),
                last_hour_utc=("hour_utc", "max"),
                hours=("hour", "size"),
            )
        )
    _write(stage, SIGHTINGS, pd.concat(sightings).drop_duplicates(["sensor_id", "location_key"]), day=day)
    _write(stage, LOCATIONS, locations, day=day)
