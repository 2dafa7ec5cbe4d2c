"""Keep the hosts and listings that a delivery made in format 1 shares with one that is being withdrawn.

That format left out of a delivery any file that an earlier one had brought, and kept no record of doing so. Later
deliveries repeat such files themselves.
"""

import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

from airdata_platform import progress
from airdata_platform.errors import BadInput
from airdata_platform.home import Home
from airdata_platform.lake.raw import RawFile, RawPartition, sha256_of
from airdata_platform.sources.bookings.deliveries import (
    SOURCE_NAME,
    Offered,
    Recorded,
    next_partition,
    read_receipt,
    record_delivery,
    recorded_deliveries,
)
from airdata_platform.sources.bookings.files import open_file
from airdata_platform.sources.bookings.tables import BOOKINGS
from airdata_platform.tables.declaration import Table


def keep_shared_files(home: Home, withdrawn: Collection[str]) -> list[str]:
    """Copy the files that other deliveries may rely on into a new delivery.

    Returns the partitions of all such deliveries, since an earlier withdrawal may have been cut off.
    """
    active = [recorded for recorded in recorded_deliveries(home.lake) if recorded.is_active]
    staying = [recorded for recorded in active if recorded.raw.partition not in withdrawn]
    without_receipt = [recorded for recorded in staying if read_receipt(recorded.raw) is None]
    kept_elsewhere = {file.sha256 for recorded in staying for file in recorded.delivery.files}
    partitions = [recorded.raw.partition for recorded in staying if _only_repeats(recorded)]
    for leaving in (recorded for recorded in active if recorded.raw.partition in withdrawn):
        later = [recorded for recorded in without_receipt if recorded.number > leaving.number]
        with home.scratch() as scratch:
            shared = [file for file in _shared_files(leaving, later, scratch) if file.sha256 not in kept_elsewhere]
            if shared:
                partitions.append(_deliver_again(home, leaving, shared, scratch))
    return partitions


def _only_repeats(recorded: Recorded) -> bool:
    """Whether the delivery has no file of its own, as is true of those that `_deliver_again` makes."""
    receipt = read_receipt(recorded.raw)
    return receipt is not None and all(file.sha256 in receipt.repeats for file in recorded.delivery.files)


def _tables(recorded: Recorded, scratch: Path) -> dict[RawFile, Table]:
    """The table of each of a delivery's files. A damaged file is passed over, since it must stay withdrawable."""
    tables = {}
    for file in recorded.delivery.files:
        try:
            with recorded.raw.lake.local(recorded.raw.key(file)) as path:
                tables[file] = open_file(file.name, path, scratch, {}, header_only=True)[1].table
        except (BadInput, FileNotFoundError):
            continue
    return tables


def _shared_files(leaving: Recorded, later: Sequence[Recorded], scratch: Path) -> list[RawFile]:
    """The hosts and listings of a full export that a later export's bookings may have come with."""
    if not later:
        return []
    tables = _tables(leaving, scratch)
    if BOOKINGS not in tables.values():
        return []
    later_tables = [_tables(recorded, scratch) for recorded in later]
    return [
        file
        for file, table in tables.items()
        if table is not BOOKINGS and any(_may_rely_on(file, table, files) for files in later_tables)
    ]


def _may_rely_on(file: RawFile, table: Table, later_files: dict[RawFile, Table]) -> bool:
    """Whether a later delivery's bookings may have come with this file of hosts or listings, which it left out."""
    bookings = [other for other, other_table in later_files.items() if other_table is BOOKINGS]
    if not bookings:
        return False
    place, separator, _ = file.address.rpartition("#")
    if separator and bookings[0].address.startswith(f"{place}#"):
        # Upstream tables delivered only their changed rows.
        return True
    if table in later_files.values():
        return False
    # The folder tells, if it is still as it was.
    path = Path(bookings[0].address)
    if not path.is_file() or sha256_of(path) != bookings[0].sha256:
        return True
    same_size = [other for other in path.parent.iterdir() if other.is_file() and other.stat().st_size == file.size]
    return any(sha256_of(other) == file.sha256 for other in same_size)


def _deliver_again(home: Home, leaving: Recorded, files: Sequence[RawFile], scratch: Path) -> str:
    copies = []
    for file in files:
        with home.lake.local(leaving.raw.key(file)) as path:
            copies.append(Offered(shutil.copyfile(path, scratch / file.name), file.address, leaving.number))
    raw = RawPartition(home.lake, SOURCE_NAME, next_partition(home.lake))
    record_delivery(raw, copies, {})
    raw.admit(raw.deliveries()[-1])
    number = int(raw.partition)
    progress.say(
        f"Later bookings may rely on {' and '.join(file.name for file in files)} of delivery {leaving.number}. "
        f"These stay as delivery {number}, which `airdata withdraw bookings {number}` takes out too."
    )
    return raw.partition
