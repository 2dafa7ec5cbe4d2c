"""Stage one delivery. These are a business's own records, so the first fault refuses all of it."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from airdata_platform.errors import BadInput
from airdata_platform.lake.raw import Delivery, RawPartition, blaming
from airdata_platform.pipeline.gate import Stage
from airdata_platform.reading.header import CsvFile
from airdata_platform.reading.rows import RowReader
from airdata_platform.sources.bookings.files import open_file
from airdata_platform.sources.bookings.tables import sent_columns
from airdata_platform.tables.account import Account
from airdata_platform.tables.declaration import Table

_RULES = {"booking_id": lambda ids: pc.match_substring_regex(ids, r"^\s*$|^\d\.\d+[eE]\+\d+$")}


def _write(stage: Stage, table: Table, file: CsvFile, account: Account) -> None:
    columns, writer = sent_columns(table), stage[table]
    if missing := [name for name in columns if name not in file.header]:
        raise BadInput(f"{file.name}, line {file.header_line}: the header has no column {', '.join(missing)}.")
    if extra := [name for name in file.header if name not in columns and name and not name.startswith("unnamed")]:
        account.notes.append(f"new columns, not loaded: {', '.join(extra)}")
    rules = {name: rule for name, rule in _RULES.items() if name in columns}
    for rows in RowReader(file, columns, account, strict=True, rules=rules):
        trimmed = {
            name: pc.utf8_trim_whitespace(values) if pa.types.is_string(values.type) else values
            for name, values in zip(rows.column_names, rows.columns, strict=True)
        }
        places = np.arange(writer.rows + 1, writer.rows + 1 + len(rows))
        writer.add(pa.table(trimmed | {"row_in_delivery": places}), account, delivery=int(stage.partition))


def stage_delivery(raw: RawPartition, deliveries: Sequence[Delivery], stage: Stage) -> None:
    for delivery in deliveries:
        for held in delivery.files:
            with blaming(delivery), raw.lake.local(raw.key(held)) as path:
                table, file = open_file(held.name, path, stage.folder)
                _write(stage, table, file, stage.account(delivery.subject, held.name, held.sha256, table))
