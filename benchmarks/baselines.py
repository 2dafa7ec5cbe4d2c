"""The throwaway scripts: files into a DuckDB file, with no checks and no models. baselines.py NAME FOLDER DATABASE"""

import shutil
import sys
import tempfile
from pathlib import Path

import duckdb


def pandas_snapshot(folder: Path, database: duckdb.DuckDBPyConnection) -> None:
    import pandas as pd

    for name, day in (("listings", "last_review"), ("calendar", "date"), ("reviews", "date")):
        frame = pd.read_csv(folder / f"{name}.csv.gz", parse_dates=[day], low_memory=False)
        if "price" in frame:
            frame["price"] = frame["price"].str.replace("[$,]", "", regex=True).astype(float)
        database.from_df(frame).create(name)


def duckdb_snapshot(folder: Path, database: duckdb.DuckDBPyConnection) -> None:
    price = "replace (replace(price[2:], ',', '')::decimal(18, 2) as price)"
    for name, change in (("listings", price), ("calendar", price), ("reviews", "")):
        sql = f"create table {name} as select * {change} from read_csv(?, quote = '\"', escape = '\"')"
        database.execute(sql, [str(folder / f"{name}.csv.gz")])


def pandas_sensors(folder: Path, database: duckdb.DuckDBPyConnection) -> None:
    import pandas as pd

    hours = []
    for path in folder.rglob("*.csv.gz"):
        frame = pd.read_csv(path, sep=";", parse_dates=["timestamp"])
        values = frame.columns.intersection(["P1", "P2", "temperature", "humidity", "pressure"])
        keys = ["sensor_id", "location", "lat", "lon", frame["timestamp"].dt.floor("h")]
        hours.append(frame.groupby(keys)[values].mean().reset_index())
    database.from_df(pd.concat(hours)).create("hours")


def duckdb_sensors(folder: Path, database: duckdb.DuckDBPyConnection) -> None:
    common = {"sensor_id": "bigint", "sensor_type": "text", "location": "bigint", "lat": "double", "lon": "double"}
    for kind, names, means in (
        ("sds011", "P1 durP1 ratioP1 P2 durP2 ratioP2", "avg(P1), avg(P2)"),
        ("bme280", "pressure altitude sealevel temperature humidity", "avg(pressure), avg(temperature), avg(humidity)"),
    ):
        columns = common | {"timestamp": "timestamp"} | dict.fromkeys(names.split(), "double")
        database.execute(
            f"create table {kind} as select sensor_id, location, lat, lon, date_trunc('hour', timestamp), {means} "
            f"from read_csv(?, delim = ';', header = true, auto_detect = false, columns = {columns}) group by all",
            [str(folder / "**" / f"*_{kind}_*.csv.gz")],
        )


def duckdb_sensor_month(folder: Path, database: duckdb.DuckDBPyConnection) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent) as unpacked:
        shutil.unpack_archive(next(folder.glob("*.zip")), unpacked)
        database.execute(
            "create table sds011 as select sensor_id, location, lat, lon, date_trunc('hour', timestamp), "
            "avg(P1), avg(P2) from read_csv(?, delim = ';') group by all",
            [f"{unpacked}/*.csv"],
        )


if __name__ == "__main__":
    with duckdb.connect(sys.argv[3]) as connection:
        globals()[sys.argv[1]](Path(sys.argv[2]), connection)
