"""Keep a file in raw, and turn raw files into rows."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from airdata_platform.home import Home
from airdata_platform.lake.raw import Delivery, RawPartition, blaming
from airdata_platform.pipeline.gate import Stage
from airdata_platform.reading.header import open_csv
from airdata_platform.reading.rows import RowReader
from airdata_platform.sources.interface import Loader, Request
from airdata_rents.source import RENTS, Rents


@dataclass(frozen=True)
class FileRequest(Request):
    path: str


class RentsLoader(Rents, Loader):
    request_type = FileRequest

    def fetch_requested(self, home: Home, raw: RawPartition, requests: Sequence[FileRequest]) -> str | None:
        for request in requests:
            path = Path(request.path)
            with home.scratch() as folder:
                file = raw.keep(shutil.copyfile(path, folder / "copy"), path.name, str(path))
            active = raw.active()
            is_loaded_already = active and active[-1].files[0].sha256 == file.sha256
            if not is_loaded_already:
                raw.deliver(str(len(raw.deliveries()) + 1), [file])
        return None

    def stage(self, raw: RawPartition, deliveries: Sequence[Delivery], stage: Stage) -> None:
        """Turn the files into rows. The gate keeps the first row of each key, so the newest file goes first."""
        columns = {column.name: column for column in RENTS.columns}
        for delivery in reversed(deliveries):
            [file] = delivery.files
            with blaming(delivery, RENTS):
                account = stage.account(delivery.subject, file.name, file.sha256, RENTS)
                csv = open_csv(file.name, partial(raw.open, file), columns)
                for rows in RowReader(csv, columns, account, strict=True):
                    stage[RENTS].add(rows, account)


LOADER = RentsLoader()
