"""Find what is new in an operator's files or tables, and keep it in raw as a numbered delivery."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from airdata_platform import progress
from airdata_platform.errors import AirdataError, BadInput
from airdata_platform.home import Home
from airdata_platform.lake.base import read_json, write_json
from airdata_platform.lake.raw import RawFile, RawPartition, raw_partitions, sha256_of
from airdata_platform.reading.streams import is_litter
from airdata_platform.sources.bookings.files import open_file
from airdata_platform.sources.bookings.tables import BY_NAME
from airdata_platform.sources.bookings.upstream import is_duckdb, new_versions
from airdata_platform.sources.interface import Request

_SUFFIXES = (".csv", ".tsv", ".txt", ".gz", ".zip", ".parquet", ".xlsx")
_COUNTER = "raw/bookings/last-number.json"


@dataclass(frozen=True)
class DeliveryRequest(Request):
    origin: str | None = None
    """A file or a folder. Without one, the `staging` tables of the server are read."""


def next_partition(home: Home) -> str:
    """Reserved, so that two loads at once take two numbers."""
    with home.lake.lock("bookings-number"):
        number = 1 + max([read_json(home.lake, _COUNTER) or 0, *map(int, raw_partitions(home.lake, "bookings"))])
        write_json(home.lake, _COUNTER, number)
    return f"{number:06}"


def _held(home: Home) -> list[tuple[RawPartition, RawFile]]:
    raws = (RawPartition(home.lake, "bookings", partition) for partition in raw_partitions(home.lake, "bookings"))
    return [(raw, file) for raw in raws for delivery in raw.active() for file in delivery.files]


def _is_data(path: Path, scratch: Path) -> bool:
    """A file named after a table must be read or refused. Any other is taken only if its header is a table's."""
    if is_litter(path.name) or not path.is_file() or not path.name.lower().endswith(_SUFFIXES):
        return False
    if path.name.lower().startswith(tuple(BY_NAME)) and path.suffix.lower() != ".xlsx":
        return True
    try:
        open_file(path.name, path, scratch)
    except BadInput as error:
        progress.say(f"Left out: {error}")
        return False
    return True


def _new_files(home: Home, origin: Path, scratch: Path) -> list[tuple[Path, str]]:
    """Bytes that are held are not delivered again, unless the same path has held others since: a change back."""
    paths = [origin] if origin.is_file() else [path for path in sorted(origin.iterdir()) if _is_data(path, scratch)]
    if not paths:
        raise AirdataError(f"{origin} holds no bookings, hosts or listings as CSV or Parquet.")
    held = [file for _, file in _held(home)]
    known, latest = {file.sha256 for file in held}, {file.address: file.sha256 for file in held}
    hashes = {path: sha256_of(path) for path in paths}
    return [(path, str(path)) for path, sha in hashes.items() if sha not in known or latest.get(str(path), sha) != sha]


def find_new(home: Home, origin: str | None, scratch: Path) -> list[tuple[Path, str]]:
    """Local files, each with its address."""
    if origin is None and not home.settings.warehouse:
        raise AirdataError("Give --from: a folder with bookings, hosts and listings, or a DuckDB file of yours.")
    path = Path(origin) if origin else None
    if path and not path.exists():
        raise AirdataError(f"{path} does not exist.")
    if path and not is_duckdb(path):
        return _new_files(home, path, scratch)
    return new_versions(home, path, scratch, _held(home))


def deliver(home: Home, raw: RawPartition, origin: str | None) -> None:
    with home.scratch() as folder, home.lake.lock("bookings-delivery"):
        files = [
            raw.keep(Path(shutil.copyfile(path, folder / "copy")), path.name, address)
            for path, address in find_new(home, origin, folder)
        ]
        if files:
            raw.deliver(str(int(raw.partition)), files)


def requests_for(home: Home, origin: str | None) -> list[DeliveryRequest]:
    """A request for the next delivery, or none if nothing is new."""
    with home.scratch() as folder:
        return [DeliveryRequest(next_partition(home), origin)] if find_new(home, origin, folder) else []
