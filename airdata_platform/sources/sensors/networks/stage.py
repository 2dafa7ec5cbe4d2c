"""Stage one sensor of another network, for all its days at once."""

from collections.abc import Sequence

import numpy as np

from airdata_platform.lake.raw import Delivery, RawPartition
from airdata_platform.pipeline.gate import Stage
from airdata_platform.sources.sensors.arrays import Columns, length
from airdata_platform.sources.sensors.averaging.cleaning import PASCALS_PER_HPA, with_valid_values
from airdata_platform.sources.sensors.averaging.hourly import hourly
from airdata_platform.sources.sensors.keeping import nominatim
from airdata_platform.sources.sensors.names import FileName
from airdata_platform.sources.sensors.networks.loaded import Sensor, current, files_in, sensor_in
from airdata_platform.sources.sensors.networks.merging import merged, positions_of, side_by_side
from airdata_platform.sources.sensors.readings import SensorFile
from airdata_platform.sources.sensors.writing import FED_BY, in_shape_of, write_hours


def stage_sensor(raw: RawPartition, deliveries: Sequence[Delivery], stage: Stage) -> None:
    if not (loaded := files_in(deliveries)):
        return
    sensor, files = sensor_in(loaded), current(loaded)
    accounts = [stage.account(raw.partition, file.delivery.subject, file.file.sha256) for file in files]
    quantities = merged(raw, files, accounts)
    positions = positions_of(sensor, files)
    first_day = min(rows["time_utc"].min() for rows in quantities.values()).date()
    as_files = [SensorFile(FileName("", sensor.network, sensor.id, False), account) for account in accounts]
    hours = {}
    # Particles and climate may come at different times, so each has its own count of readings.
    for table, names in FED_BY.items():
        if own := {name: rows for name, rows in quantities.items() if name in names}:
            readings = side_by_side(own, positions)
            hours[table] = in_shape_of(table, _hours(readings, sensor, np.datetime64(first_day), as_files))
    for account in accounts:
        account.table = next(iter(hours)).name
    about = {"network": sensor.network, "own_id": sensor.own_id, "name": sensor.name, "credit": sensor.credit}
    write_hours(stage, hours, first_day, nominatim.delivered(raw, deliveries), **about)


def _hours(readings: Columns, sensor: Sensor, first_day: np.datetime64, files: Sequence[SensorFile]) -> Columns:
    """The hourly means. `hourly` takes one day of many sensors, so each day goes in as a sensor of its own."""
    times = readings.pop("time_utc")
    midnights = times.astype("datetime64[D]")
    days, readings["sensor"] = np.unique(midnights, return_inverse=True)
    readings["time"] = (times - midnights).astype(np.int64)
    readings["location"] = np.full(len(times), float(sensor.id))
    if "pressure" in readings:
        readings["pressure"] *= PASCALS_PER_HPA
    hours = hourly(with_valid_values(readings, files, stop_at_ceilings=False), files)
    hours["hour"] += 24 * (days - first_day).astype(np.int64)[hours["sensor"]]
    hours["sensor_id"] = np.full(length(hours), sensor.id)
    hours["sensor_type"] = np.full(length(hours), sensor.network.upper(), object)
    hours["is_indoor"] = np.full(length(hours), np.nan if sensor.is_indoor is None else float(sensor.is_indoor))
    return hours
