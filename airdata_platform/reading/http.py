"""A patient HTTP client: it names the product, backs off, and resumes a body that was cut short."""

import json
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import requests
import urllib3
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from airdata_platform import __version__
from airdata_platform.errors import AirdataError, BadInput, PassingFault
from airdata_platform.settings import Settings

ATTEMPTS = 5
MAX_BYTES = 4 << 30
CHUNK = 1 << 16
T = TypeVar("T")


class Absent(AirdataError):
    """The server has no such file. S3 says that with 403."""


class _Interrupted(Exception):
    pass


def is_url(text: str) -> bool:
    if not text.lower().startswith(("http://", "https://")):
        return False
    if "@" in urlsplit(text).netloc or urlsplit(text).query:
        raise AirdataError("An address is kept with the raw files, so it may hold no password or query. Use ~/.netrc.")
    return True


class Client:
    def __init__(self, settings: Settings, *, attempts: int = ATTEMPTS) -> None:
        self._timeout = settings.http_timeout_seconds
        self._attempts = attempts
        self._backoff = settings.http_backoff_seconds
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"airdata/{__version__}"
        retry = urllib3.Retry(
            total=attempts - 1,
            backoff_factor=self._backoff,
            status_forcelist=(408, 429, 500, 502, 503, 504),
            retry_after_max=120,
        )
        adapter = requests.adapters.HTTPAdapter(max_retries=retry)
        self._session.mount("http://", adapter)
        self._session.mount("https://", adapter)

    def read(self, url: str, headers: Mapping[str, str] | None = None, limit: int = 256 << 20) -> bytes:
        """A page or a small file, whole."""

        def attempt() -> bytes:
            body = bytearray()
            with closing(self._open(url, headers or {})) as response:
                for chunk in response.iter_content(CHUNK):
                    body += chunk
                    if len(body) > limit:
                        raise BadInput(f"{url} is larger than the limit of {limit >> 20} MiB.")
            return bytes(body)

        return self._patiently(url, attempt)

    def read_json(self, url: str) -> Any:
        return json.loads(self.read(url))

    def download(self, url: str, target: Path, advance: Callable[[float], None] = lambda _: None) -> None:
        """Stream to `target`. The bytes of an earlier try are kept if the server's file is still the same."""
        part, version = (target.with_name(f"{target.name}.{suffix}") for suffix in ("part", "version"))

        def attempt() -> None:
            headers = {"Accept-Encoding": "identity"}
            if part.exists() and version.exists() and version.read_text():
                headers |= {"Range": f"bytes={part.stat().st_size}-", "If-Range": version.read_text()}
            with closing(self._open(url, headers)) as response:
                if response.status_code == 416:
                    part.unlink()
                    raise _Interrupted("the server refused to resume")
                if int(response.headers.get("Content-Length", 0)) > MAX_BYTES:
                    raise BadInput(f"{url} is larger than the limit of {MAX_BYTES >> 30} GiB.")
                with part.open("ab" if response.status_code == 206 else "wb") as out:
                    # Offsets count encoded bytes, so a body that was decoded on the way cannot be resumed.
                    validator = response.headers.get("ETag") or response.headers.get("Last-Modified", "")
                    version.write_text("" if "Content-Encoding" in response.headers else validator)
                    for chunk in response.iter_content(CHUNK):
                        out.write(chunk)
                        advance(len(chunk))
                        if out.tell() > MAX_BYTES:
                            raise BadInput(f"{url} is larger than the limit of {MAX_BYTES >> 30} GiB.")
            part.replace(target)
            version.unlink()

        self._patiently(url, attempt)

    def _open(self, url: str, headers: Mapping[str, str]) -> requests.Response:
        try:
            response = self._session.get(url, headers=headers, stream=True, timeout=self._timeout)
        except requests.RequestException as error:
            cause = getattr(error.args[0], "reason", error) if error.args else error
            raise PassingFault(f"{url} did not answer ({cause}). Run the same command later.") from None
        if response.ok or response.status_code == 416:
            return response
        response.close()
        kind = Absent if response.status_code in (403, 404, 410) else AirdataError
        raise kind(f"{url} answered {response.status_code} {response.reason}.")

    def _patiently(self, url: str, attempt: Callable[[], T]) -> T:
        """urllib3 retries until the headers arrive; this covers the body."""
        cut = (requests.RequestException, _Interrupted)
        retrying = Retrying(
            retry=retry_if_exception_type(cut),
            stop=stop_after_attempt(self._attempts),
            wait=wait_exponential(self._backoff),
            reraise=True,
        )
        try:
            return retrying(attempt)
        except cut:
            raise PassingFault(f"{url} broke off {self._attempts} times. Run the same command to resume.") from None
