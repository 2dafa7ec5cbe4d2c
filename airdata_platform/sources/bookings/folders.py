"""Choose the files of an operator's folder that make the next delivery."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from airdata_platform.errors import AirdataError, BadInput
from airdata_platform.lake.raw import sha256_of
from airdata_platform.reading.streams import is_litter
from airdata_platform.sources.bookings.deliveries import Offered, Recorded, first_delivery
from airdata_platform.sources.bookings.files import MAPPING_ADVICE, open_file
from airdata_platform.sources.bookings.layouts import Layout
from airdata_platform.sources.bookings.tables import BY_NAME

_SUFFIXES = (".csv", ".tsv", ".txt", ".gz", ".zip", ".parquet", ".xlsx")
_TELLING_NAMES = (*BY_NAME, "reservations")


@dataclass(frozen=True)
class DataFile:
    path: Path
    sha256: str
    layout: Layout | None
    """None if the header is not recognised. Staging will say why."""

    @property
    def table_name(self) -> str | None:
        return self.layout.table.name if self.layout else None


@dataclass
class Survey:
    """What a file or a folder holds."""

    files: list[DataFile] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """A sentence about each other entry."""


def recognised_layout(path: Path, scratch: Path, mapping: Mapping[str, str]) -> Layout:
    """The layout of a file of bookings, hosts or listings. Raises `BadInput` for any other file."""
    _, layout = open_file(path.name, path, scratch, mapping, header_only=True)
    if not layout.is_recognised:
        raise BadInput(f"{path.name} is not a table of bookings, hosts or listings. {MAPPING_ADVICE}")
    return layout


def survey(origin: Path, scratch: Path, mapping: Mapping[str, str]) -> Survey:
    """Sort a folder's entries into data files and others.

    A file is taken if its header is a table's. One that was asked for by its path, or is named after a table, is
    taken in any case, so that it is refused with its fault and not passed over.
    """
    result = Survey()
    for path in [origin] if origin.is_file() else sorted(origin.iterdir()):
        name = path.name.lower()
        if path != origin:
            if is_litter(name):
                continue
            if not path.is_file() or not name.endswith(_SUFFIXES):
                result.left_out.append(f"{path.name} is {'a folder' if path.is_dir() else 'not CSV or Parquet'}.")
                continue
        try:
            layout = recognised_layout(path, scratch, mapping)
        except BadInput as error:
            named_after_a_table = name.startswith(_TELLING_NAMES) and not name.endswith(".xlsx")
            if path != origin and not named_after_a_table:
                result.left_out.append(str(error))
                continue
            layout = None
        result.files.append(DataFile(path, sha256_of(path), layout))
    if not result.files:
        raise AirdataError(
            "\n".join([f"{origin} holds no bookings, hosts or listings as CSV or Parquet.", *result.left_out])
        )
    return result


def next_delivery(files: Sequence[DataFile], loaded: Sequence[Recorded]) -> list[Offered]:
    """The files of the next delivery, or none if none is new.

    A file is new unless its bytes are loaded. They count as new again if its path has held others since, which is a
    change back. The files that are not new are repeated, so that the delivery stays whole when an earlier one is
    withdrawn. Only a folder that collects several files of one table does not repeat those that it has delivered.
    """
    holders = {file.sha256: recorded for recorded in loaded for file in recorded.delivery.files}
    last_at_address = {file.address: file.sha256 for recorded in loaded for file in recorded.delivery.files}
    files_per_table = Counter(file.table_name for file in files)
    offered = []
    for file in files:
        address = str(file.path)
        is_changed = last_at_address.get(address, file.sha256) != file.sha256
        if is_changed or file.sha256 not in holders:
            offered.append(Offered(file.path, address))
        elif address not in last_at_address or files_per_table[file.table_name] == 1:
            offered.append(Offered(file.path, address, first_delivery(holders[file.sha256].raw, file.sha256)))
    return offered if any(file.repeats is None for file in offered) else []
