"""Read `staging` tables that someone else owns, in a DuckDB file or on the server, and keep what is new in them."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import duckdb

from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.raw import RawFile, RawPartition
from airdata_platform.reading.header import normal_name
from airdata_platform.sources.bookings.settings import booking_settings
from airdata_platform.sources.bookings.tables import BY_NAME, sent_columns
from airdata_platform.warehouse.duckdb_engine import connect, literal, only

Held = Sequence[tuple[RawPartition, RawFile]]
_AS_TEXT = "all_varchar = true, header = true, delim = ',', quote = '\"', escape = '\"', hive_partitioning = false"
_TABLES = "select lower(table_name) from information_schema.tables where lower(table_schema) = "


def is_duckdb(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(12)[8:] == b"DUCK"


def _from_file(path: Path, schema: str, folder: Path) -> Iterator[str]:
    try:
        with connect(spill=folder / "spill") as engine:
            engine.execute(f"attach {literal(path)} as theirs (read_only); use theirs")
            there = {name for (name,) in engine.execute(_TABLES + literal(schema.lower())).fetchall()}
            for name in sorted(there.intersection(BY_NAME)):
                engine.execute(f'copy (from "{schema}".{name}) to {literal(folder / f"{name}.all")} (format csv)')
                yield name
    except duckdb.Error as error:
        raise AirdataError(f"{path} cannot be read. If a program has it open, close that. ({error})") from None


def _from_server(home: Home, schema: str, folder: Path) -> Iterator[str]:
    with home.warehouse.lock(), home.warehouse.writer() as session:
        there = {name for (name,) in session.rows(_TABLES + ":schema", {"schema": schema.lower()})}
        for name in sorted(there.intersection(BY_NAME)):
            result = session.execute(f"select * from {schema}.{name}")
            with (folder / f"{name}.all").open("w", encoding="utf-8", newline="") as out:
                writer = csv.writer(out)
                writer.writerow(result.columns)
                writer.writerows(result.rows)
            yield name


def _keep_new(name: str, folder: Path, held: Held) -> Path | None:
    """The rows that differ from what was last delivered for their key and stamp, so a change back is one too."""
    target, key = folder / f"{name}.csv.gz", next(iter(sent_columns(BY_NAME[name])))
    with ExitStack() as stack, connect(spill=folder / "spill") as engine:
        now = engine.sql(f"from read_csv({literal(only(folder / f'{name}.all'))}, {_AS_TEXT})")
        names = {normal_name(column): column.replace('"', '""') for column in now.columns}
        if missing := [column for column in sent_columns(BY_NAME[name]) if column not in names]:
            raise AirdataError(f"The upstream table {name} has no column {', '.join(missing)}.")
        columns = ", ".join(f'"{names[column]}" as {column}' for column in sent_columns(BY_NAME[name]))
        sql = f"select distinct {columns} from now"
        if earlier := [
            f"select *, {number} as number from read_csv({literal(only(path))}, compression = gzip, {_AS_TEXT})"
            for number, path in enumerate(stack.enter_context(raw.lake.local(raw.key(file))) for raw, file in held)
        ]:
            sql += (
                f" except (select * exclude (number) from ({' union all '.join(earlier)})"
                f" qualify number = max(number) over (partition by {key}, created_at))"
            )
        [(rows,)] = engine.execute(f"copy (from ({sql}) order by all) to {literal(target)}").fetchall()
    return target if rows else None


def new_versions(home: Home, path: Path | None, folder: Path, held: Held) -> list[tuple[Path, str]]:
    """Files in `folder`, each with the address that it stands for. Without `path`, the server is read."""
    schema, place = booking_settings(home).upstream_schema, path or home.warehouse.location
    names = list(_from_file(path, schema, folder) if path else _from_server(home, schema, folder))
    if not names:
        raise AirdataError(f"{place} has no table {schema}.bookings, hosts or listings. For files, give --from FOLDER.")
    found = []
    for name in names:
        address = f"{place}#{schema}.{name}"
        if new := _keep_new(name, folder, [(raw, file) for raw, file in held if file.address == address]):
            found.append((new, address))
    return found
