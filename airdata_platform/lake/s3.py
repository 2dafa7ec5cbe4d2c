"""The lake in an S3 bucket. Credentials and region come from the usual AWS chain."""

import io
import math
import random
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from aiohttp import ClientError as TransferError
from botocore.exceptions import BotoCoreError, HTTPClientError
from botocore.exceptions import ConnectionError as BotoConnectionError
from fsspec.asyn import sync
from s3fs import S3FileSystem

from airdata_platform.addresses import without_credentials
from airdata_platform.errors import AirdataError, PassingFault
from airdata_platform.lake.base import Busy, Lake, Scratch, checked_key, is_document
from airdata_platform.lake.s3_documents import REQUESTS_AT_ONCE, Copy, Documents, Listed, Listing, summary_key
from airdata_platform.lake.s3_lease import Lease, error_code
from airdata_platform.lake.s3_snapshot import S3Snapshot
from airdata_platform.settings import Settings
from airdata_platform.waiting import announced_wait

_URL = re.compile(r"s3://([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])((?:/[\w=+-][\w.=+-]*)*)/?", re.ASCII)
_PART_BYTES = 16 << 20
_SMALL_BLOCK_BYTES = 64 << 10
_PASSING = ("InternalError", "RequestTimeout", "ServiceUnavailable", "SlowDown", "500", "502", "503", "504")


class S3Lake:
    def __init__(self, settings: Settings, scratch: Scratch) -> None:
        if not (found := _URL.fullmatch(settings.lake or "")):
            raise AirdataError(
                "AIRDATA_LAKE must look like s3://bucket/prefix, with letters, digits and . _ - = + in the prefix. "
                "Credentials go in AWS's own variables or profile."
            )
        self._settings, self._scratch = settings, scratch
        self._bucket, self._root = found[1], found[1] + found[2]
        self._leases: set[Lease] = set()
        self._store_has_locks = False
        self._documents = Documents(self._fetch)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Turn S3's errors into messages. As an OSError, a fault of the network would be taken for a damaged file."""
        try:
            yield
        except (OSError, BotoCoreError, TransferError) as error:
            code = error_code(error)
            if isinstance(error, OSError) and not code and error.filename:
                raise  # This machine's disk.
            if isinstance(error, FileNotFoundError) and code != "NoSuchBucket":
                raise
            where = f"AIRDATA_LAKE (s3://{self._root})"
            if code == "NoSuchBucket":
                raise AirdataError(f"The bucket of {where} does not exist. Create it, or correct the name.") from None
            lost = isinstance(error, OSError | BotoConnectionError | HTTPClientError | TransferError)
            if code in _PASSING or (lost and not code):
                via = " Check AIRDATA_S3_ENDPOINT." if self._settings.s3_endpoint else ""
                cause = without_credentials(str(error))
                raise PassingFault(f"{where} cannot be reached: {cause}.{via} Run the same command again.") from None
            # Only the code: botocore's text can quote what a credential helper printed.
            raise AirdataError(
                f"{where} cannot be used ({code or type(error).__name__}). Check the AWS credentials "
                "(AWS_PROFILE, AWS_ACCESS_KEY_ID or the machine's role) and their rights to the bucket."
            ) from None

    @cached_property
    def _files(self) -> S3FileSystem:
        files = S3FileSystem(
            endpoint_url=self._settings.s3_endpoint,
            use_listings_cache=False,
            skip_instance_cache=True,
            max_concurrency=4,
            config_kwargs={
                "retries": {"mode": "standard", "total_max_attempts": 2},
                "max_pool_connections": REQUESTS_AT_ONCE,
            },
        )
        files.retries = 2
        # s3fs takes a missing bucket for an empty one.
        files.call_s3("list_objects_v2", Bucket=self._bucket, Prefix=self._key("raw/"), MaxKeys=1)
        return files

    def _path(self, key: str) -> str:
        return f"{self._root}/{checked_key(key)}"

    def _key(self, key: str) -> str:
        return self._path(key).partition("/")[2]

    def address(self, key: str) -> str:
        return f"s3://{self._path(key)}"

    def put(self, local: Path, key: str) -> None:
        self.confirm_locks()
        with self._explained():
            self._files.put_file(str(local), self._path(key), chunksize=_PART_BYTES)
        local.unlink()

    def write(self, key: str, data: bytes) -> None:
        self.confirm_locks()
        with self._explained():
            written = self._files.call_s3("put_object", Bucket=self._bucket, Key=self._key(key), Body=data)
        if is_document(key):
            self._documents.remember(key, Copy(written["ETag"], data))

    def _get(self, key: str, *, most_bytes: float = math.inf, retry: bool = True) -> Copy | None:
        """A whole object in one request, so that its content and its ETag belong together. None if it is too large."""
        answer = self._files.call_s3("get_object", Bucket=self._bucket, Key=self._key(key))
        try:
            with closing(answer["Body"]) as body:
                if answer["ContentLength"] > most_bytes:
                    return None
                return Copy(answer["ETag"], sync(self._files.loop, body.read))
        except (OSError, BotoCoreError, TransferError):
            # botocore repeats a request that fails, but not one whose answer breaks off.
            if not retry:
                raise
            return self._get(key, most_bytes=most_bytes, retry=False)

    def _fetch(self, key: str) -> Copy | None:
        try:
            with self._explained():
                return self._get(key)
        except FileNotFoundError:
            return None

    def open(self, key: str, *, read_ahead: bool = True) -> IO[bytes]:
        with self._explained():
            # A document comes in one request whatever its size, because another run may replace it at any moment.
            most_bytes = math.inf if is_document(key) else _PART_BYTES
            if read_ahead and (whole := self._get(key, most_bytes=most_bytes)):
                return io.BufferedReader(io.BytesIO(whole.data))
            block_size = _PART_BYTES if read_ahead else _SMALL_BLOCK_BYTES
            return io.BufferedReader(_Download(self, self._files.open(self._path(key), block_size=block_size)))

    @contextmanager
    def local(self, key: str) -> Iterator[Path]:
        with self._scratch() as folder:
            path = folder / key.rpartition("/")[2]
            with self.open(key) as stream, path.open("wb") as copy:
                shutil.copyfileobj(stream, copy, _PART_BYTES)
            yield path

    def _list(self, folder: str) -> Listing:
        listing = {}
        root, request = self._key(""), {"Prefix": self._key(f"{folder}/")}
        with self._explained():
            while True:
                page = self._files.call_s3("list_objects_v2", Bucket=self._bucket, **request)
                for entry in page.get("Contents", ()):
                    name = entry["Key"].rpartition("/")[2]
                    # Left out: the console's folder markers, and drafts that came with a copied folder.
                    if name and not name.startswith("."):
                        listing[entry["Key"].removeprefix(root)] = Listed(entry["Size"], entry["ETag"])
                if not page["IsTruncated"]:
                    return listing
                request["ContinuationToken"] = page["NextContinuationToken"]

    def _list_documents(self, folder: str) -> Listing:
        return {key: listed for key, listed in self._list(folder).items() if is_document(key)}

    def sizes(self, folder: str) -> dict[str, int]:
        return {key: listed.size for key, listed in self._list(folder).items()}

    def documents(self, folder: str) -> dict[str, bytes]:
        return self._documents.read(self._list_documents(folder))

    def snapshot(self, *folders: str) -> Lake:
        return S3Snapshot(self, self._list, self._fetch, self._documents).snapshot(*folders)

    def summarise(self, folder: str) -> None:
        if summary := self._documents.new_summary(folder, self._list_documents(folder)):
            self.write(summary_key(folder), summary)

    def remove(self, key: str) -> None:
        self.confirm_locks()
        with self._explained():
            self._files.rm_file(self._path(key))

    @contextmanager
    def lock(self, name: str, *, wait: bool = True) -> Iterator[None]:
        with self._explained(), announced_wait(name):
            lease = Lease(self._files, self._bucket, self._key(f"locks/{name}"), self._settings.lock_seconds)
            while not lease.take():
                # Also for those who do not wait: they ask again at once, and each request is paid for.
                time.sleep(random.uniform(0.1, 1 if wait else 0.3))
                if not wait:
                    raise Busy(name)
        self._leases.add(lease)
        try:
            with self._explained():
                self._store_has_locks = self._store_has_locks or lease.is_exclusive()
            if not self._store_has_locks:
                raise AirdataError(
                    "The store at AIRDATA_S3_ENDPOINT ignores conditional writes (If-None-Match, If-Match), "
                    "which keep two loads from overwriting each other. Use one that honours them."
                )
            yield
        finally:
            self._leases.remove(lease)
            lease.release()

    def clear_locks(self) -> None:
        for key in self._list("locks"):
            with self._explained():
                lease = Lease(self._files, self._bucket, self._key(key), self._settings.lock_seconds)
                if lease.take():
                    lease.release()

    def locks_last_until(self) -> float:
        return min((lease.lasts_until() for lease in list(self._leases)), default=float("inf"))

    def confirm_locks(self) -> None:
        with self._explained():
            still_ours = all(lease.is_held() for lease in list(self._leases))
        if not still_ours:
            raise PassingFault(
                "This run was out of touch with AIRDATA_LAKE for longer than AIRDATA_LOCK_SECONDS, "
                "and another has taken over its lock. Run the same command again."
            )


class _Download(io.RawIOBase):
    """An open S3 object whose read errors are explained like the lake's others."""

    def __init__(self, lake: S3Lake, file: Any) -> None:
        self._lake, self._file = lake, file

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return int(self._file.seek(offset, whence))

    def readinto(self, buffer: Any) -> int:
        with self._lake._explained():
            return int(self._file.readinto(buffer))

    def close(self) -> None:
        self._file.close()
        super().close()
