"""Open an operator's file, CSV or Parquet, and tell which table it holds."""

from pathlib import Path

import duckdb

from airdata_platform.errors import BadInput
from airdata_platform.reading.header import CsvFile, open_csv
from airdata_platform.reading.streams import on_disk
from airdata_platform.sources.bookings.tables import BY_NAME, sent_columns
from airdata_platform.tables.declaration import Table
from airdata_platform.warehouse.duckdb_engine import connect, literal, only

_KNOWN = {name for table in BY_NAME.values() for name in sent_columns(table)}


def is_parquet(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(4) == b"PAR1"


def open_file(name: str, path: Path, scratch: Path) -> tuple[Table, CsvFile]:
    """Parquet goes through text, so that both formats are read, checked and refused in one way."""
    if is_parquet(path):
        text = scratch / "parquet.csv"
        try:
            with connect(spill=scratch / "spill") as engine:
                engine.execute(
                    f"copy (from read_parquet({literal(only(path))}, hive_partitioning = false)) to {literal(text)}"
                )
        except duckdb.InvalidInputException as error:
            raise BadInput(f"{name} is not a whole Parquet file ({str(error).replace(str(path), name)}).") from None
        path = text
    file = open_csv(name, on_disk(path), _KNOWN)
    return max(BY_NAME.values(), key=lambda table: len(sent_columns(table).keys() & file.header)), file
