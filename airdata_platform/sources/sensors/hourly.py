"""Readings to hourly means with their quality, for a batch of whole sensors."""

from collections.abc import Sequence

import numpy as np
import numpy.typing as npt
import pandas as pd

from airdata_platform.sources.sensors.readings import CLIMATE, PARTICLES, Readings, SensorFile

CEILINGS = {"p1": 1999.9, "p2": 999.9, "p0": 999.9}
RANGES = {"temperature": (-60, 60), "humidity": (0, 100), "pressure": (50_000, 110_000)}
COMPLETE_SHARE = 0.75
STUCK_SHARE, STUCK_READINGS = 0.95, 24
_HOUR = 3_600_000_000
_PLACE = ("location", "lat", "lon")


def join(parts: Sequence[Readings]) -> Readings:
    if len(parts) == 1:
        return parts[0]
    names = {name for part in parts for name in part}
    return {
        name: np.concatenate([part[name] if name in part else np.full(len(part["time"]), np.nan) for part in parts])
        for name in names
    }


def _take(readings: Readings, rows: npt.NDArray) -> Readings:
    return {name: values[rows] for name, values in readings.items()}


def _in_order_once(readings: Readings, files: Sequence[SensorFile]) -> Readings:
    """By sensor and time. A row repeated exactly counts once, and a later delivery wins at the same moment."""
    sensors = pd.factorize(np.array([file.name.sensor for file in files]))[0]
    readings = readings | {"sensor": sensors[readings["file"]]}
    moments = readings["sensor"] << 40 | readings["time"]
    if (moments[1:] < moments[:-1]).any():
        order = moments.argsort(kind="stable")
        readings, moments = _take(readings, order), moments[order]
    if not (repeats := moments[1:] == moments[:-1]).any():
        return readings
    shared = np.flatnonzero(np.append(repeats, False) | np.append(False, repeats))
    rows = pd.DataFrame(_take(readings, shared), index=shared)
    ages = pd.Series(np.array([file.age for file in files])[rows.pop("file")], shared)
    current = rows[ages == ages.groupby(moments[shared]).transform("min")]
    keep = np.ones(len(moments), bool)
    keep[shared] = False
    keep[current.drop_duplicates().index] = True
    return _take(readings, keep)


def _clean(readings: Readings) -> tuple[Readings, npt.NDArray]:
    """Each quantity with NaN for what is not valid, and the rows of values that were impossible."""
    clean, impossible = {}, [np.empty(0, int)]
    broken = np.abs(readings["temperature"]) > RANGES["temperature"][1] if "temperature" in readings else False
    for name in readings.keys() & (PARTICLES | CLIMATE).keys():
        values = readings[name]
        if name in PARTICLES:
            wrong = values < 0
            invalid = wrong | (values >= CEILINGS[name])
        else:
            invalid = wrong = (values < RANGES[name][0]) | (values > RANGES[name][1]) | (broken & ~np.isnan(values))
        clean[name] = np.where(invalid, np.nan, values) if invalid.any() else values
        impossible.append(np.flatnonzero(wrong))
    return clean, np.concatenate(impossible)


def _stations(readings: Readings) -> tuple[pd.DataFrame, npt.NDArray]:
    """The distinct (sensor, location, position), and each reading's row among them."""
    count = len(readings["time"])
    columns = {name: readings.get(name, np.full(count, np.nan)) for name in ("sensor", *_PLACE)}
    moved = np.zeros(count - 1, bool)
    for values in columns.values():
        moved |= values[1:].view(np.int64) != values[:-1].view(np.int64)
    starts = np.flatnonzero(np.append(True, moved))
    runs = pd.DataFrame(_take(columns, starts))
    placed = runs["lat"].abs().le(90) & runs["lon"].abs().le(180) & (runs["lat"].ne(0) | runs["lon"].ne(0))
    runs.loc[~placed, ["lat", "lon"]] = np.nan
    runs["location"] = runs["location"].where(runs["location"].abs() < 2**53).round()
    codes = runs.groupby(list(runs.columns), dropna=False, sort=False).ngroup().to_numpy()
    first = np.unique(codes, return_index=True)[1]
    stations = runs.iloc[first].assign(file=readings["file"][starts[first]]).reset_index(drop=True)
    return stations, np.repeat(codes, np.diff(starts, append=count))


def _expected_readings(readings: Readings, sensors: int) -> npt.NDArray:
    """Per hour, by each sensor's median gap. One sort orders the gaps of all."""
    sensor, time = readings["sensor"], readings["time"]
    gaps = (sensor[1:] << 40 | np.diff(time))[sensor[1:] == sensor[:-1]]
    gaps.sort()
    bounds = gaps.searchsorted(np.arange(sensors + 1) << 40)
    has_gaps, medians = bounds[1:] > bounds[:-1], np.zeros(sensors)
    middles = (bounds[:-1] + bounds[1:])[has_gaps]
    medians[has_gaps] = (gaps[middles // 2] % 2**40 + gaps[(middles - 1) // 2] % 2**40) / 2
    return _HOUR / np.where(medians, medians, np.nan)


def _stuck(name: str, values: npt.NDArray, sensor: npt.NDArray, sensors: int) -> npt.NDArray:
    """`values` are the valid ones."""
    still = np.append(False, values[1:] == values[:-1])
    if name == "humidity":
        still |= (values >= 99.9) | (values <= 1)
    counts = np.diff(sensor.searchsorted(np.arange(sensors + 1)))
    return (counts >= STUCK_READINGS) & (np.bincount(sensor[still], minlength=sensors) >= STUCK_SHARE * counts)


def hourly(readings: Readings, files: Sequence[SensorFile]) -> pd.DataFrame:
    """One row per sensor, location and hour, with every quantity. Settles the files' accounts."""
    parsed = np.bincount(readings["file"], minlength=len(files))
    readings = _in_order_once(readings, files)
    clean, impossible = _clean(readings)
    kept, nulled = (np.bincount(of, minlength=len(files)) for of in (readings["file"], readings["file"][impossible]))
    for index, file in enumerate(files):
        file.account.kept, file.account.duplicate = int(kept[index]), int(parsed[index] - kept[index])
        file.account.nulled += int(nulled[index])

    stations, station = _stations(readings)
    sensor, slots = readings["sensor"], len(stations) * 24
    sensors, slot = int(sensor[-1]) + 1, station * 24 + readings["time"] // _HOUR
    totals = np.bincount(slot, minlength=slots)
    filled = np.flatnonzero(totals)
    hours = stations.iloc[filled // 24].reset_index(drop=True)
    of_hour = hours.pop("sensor").to_numpy()
    expected = _expected_readings(readings, sensors)[of_hour]
    columns = {"hour": filled % 24, "readings": totals[filled], "expected_readings": expected}
    for sent, values in clean.items():
        name, valid = (PARTICLES | CLIMATE)[sent], ~np.isnan(values)
        values, slots_used, sensors_used = (each if valid.all() else each[valid] for each in (values, slot, sensor))
        counts, sums = (np.bincount(slots_used, weights, slots)[filled] for weights in (None, values))
        columns[name] = sums / np.where(counts, counts, np.nan) / (100 if sent == "pressure" else 1)
        columns[f"{name}_readings"] = counts
        if sent in ("p1", "p2"):
            columns[f"{name}_saturated"] = np.bincount(slot[readings[sent] >= CEILINGS[sent]], minlength=slots)[filled]
            counts = counts + columns[f"{name}_saturated"]
        if sent in ("p1", "p2", "humidity") and len(values):
            columns[f"{name}_stuck"] = _stuck(sent, values, sensors_used, sensors)[of_hour]
        # A quantity that the sensor never reports that day does not make its hours incomplete.
        columns[f"{name}_reported"] = np.bincount(of_hour, counts, sensors)[of_hour] > 0
        columns[f"{name}_enough"] = counts >= COMPLETE_SHARE * expected
    return hours.assign(**columns)
