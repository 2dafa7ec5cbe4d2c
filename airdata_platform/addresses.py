"""Keep secrets out of the HTTP addresses that are stored with raw files or shown in messages."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from airdata_platform.errors import AirdataError


def is_url(text: str) -> bool:
    """Whether `text` is an HTTP address. Raises for one that is malformed or may hold a secret."""
    if not text.lower().startswith(("http://", "https://")):
        return False
    try:
        address = urlsplit(text)
    except ValueError as error:
        raise AirdataError(f"The address is malformed: {error}.") from None
    if "@" in address.netloc or address.query:
        raise AirdataError("An address is kept with the raw files, so it may hold no password or query. Use ~/.netrc.")
    return True


def plain_address(address: str) -> str:
    """For a setting's validator: the address without a slash at its end. Raises if it could hold a secret."""
    with suppress(AirdataError):
        # A password with a `/` or a `#` would put its `@` outside the host, where `is_url` does not look.
        if is_url(address) and "@" not in address and "?" not in address:
            return address.rstrip("/")
    raise ValueError("give an http or https address with no password or query")


def without_credentials(text: str) -> str:
    """`text` with the user and password cut from any address in it."""
    return re.sub(r"(?<=://)[^/\s]*@", "", text)
