"""Where and how to log in to Snowflake. airdata's own sessions and dbt's get the same account, host and key."""

import base64
import re
from dataclasses import dataclass, field
from typing import Self

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes
from snowflake.connector.util_text import construct_hostname

from airdata_platform.errors import AirdataError
from airdata_platform.paths import expanded
from airdata_platform.settings import Settings
from airdata_platform.warehouse.address import Address

KEY_VARIABLE = "AIRDATA_SNOWFLAKE_PRIVATE_KEY"
_PEM = re.compile(r"-----BEGIN[A-Z ]* PRIVATE KEY-----(?P<body>.*?)-----END[A-Z ]* PRIVATE KEY-----", re.DOTALL)
_ENCODED_PEM_START = base64.b64encode(b"-----BEGI").decode()


@dataclass(frozen=True)
class Login:
    """It has a key or else a password, which may be a programmatic access token."""

    account: str
    host: str
    key: bytes | None = field(repr=False)
    """PKCS #8 in DER, not encrypted."""
    password: str = field(repr=False)

    @classmethod
    def of(cls, address: Address, settings: Settings) -> Self:
        name = re.sub(r"\.snowflakecomputing\.(com|cn)$", "", address.host, flags=re.IGNORECASE)
        # As dbt does. An account answers under both spellings, and certificates do not cover an underscore.
        account = name.replace("_", "-")
        # A private link has only the names that its owner put in their own DNS.
        is_private = name.lower().endswith(".privatelink")
        host = address.options.get("host") or construct_hostname(None, name if is_private else account)
        key = _configured_key(address, settings)
        return cls(account, host, key, "" if key else address.password)

    @property
    def advice(self) -> str:
        """What to try when Snowflake refuses this login."""
        if self.key:
            return "Check the user and account in AIRDATA_WAREHOUSE, and that the user has this key's public key."
        return (
            "Snowflake no longer takes a password alone, except in trial and reader accounts. "
            f"Put a private key in {KEY_VARIABLE}, or a programmatic access token in AIRDATA_WAREHOUSE_PASSWORD. "
            "If that is a token already, check its expiry, the user's network policy and AIRDATA_WAREHOUSE."
        )


def _configured_key(address: Address, settings: Settings) -> bytes | None:
    """The key in the setting, or else the one in the URL's file. With a key, the password is its passphrase."""
    if "PRIVATE KEY-----" in address.password:
        raise AirdataError(f"AIRDATA_WAREHOUSE_PASSWORD holds a private key. Put it in {KEY_VARIABLE}.")
    if settings.snowflake_private_key:
        return read_key(settings.snowflake_private_key.get_secret_value(), address.password, KEY_VARIABLE)
    if not (path := address.options.get("private_key_file")):
        return None
    origin = "The private_key_file of AIRDATA_WAREHOUSE"
    try:
        text = expanded(path).read_text(errors="replace")
    except OSError as error:
        raise AirdataError(f"{origin} cannot be read: {error.strerror}.") from None
    return read_key(text, address.password, origin)


def read_key(text: str, passphrase: str, origin: str) -> bytes:
    """A private key as `Login.key` has it. `origin` names the text in messages, which never quote it."""
    try:
        key = _load(text, None)
    except TypeError:  # The library's way to say that the key is encrypted.
        try:
            key = _load(text, passphrase.encode())
        except (TypeError, ValueError, UnsupportedAlgorithm):
            raise AirdataError(
                f"{origin} is an encrypted key, and AIRDATA_WAREHOUSE_PASSWORD is not its passphrase."
            ) from None
    except (ValueError, UnsupportedAlgorithm):
        raise AirdataError(
            f"{origin} does not hold a whole private key. It needs the content of the .p8 file, "
            "from -----BEGIN to the end of the last line, and not its path or the public key."
        ) from None
    return key.private_bytes(
        serialization.Encoding.DER, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


def _load(text: str, passphrase: bytes | None) -> PrivateKeyTypes:
    """Read PEM that may have lost its line breaks or its first and last lines, or been encoded in base64 again."""
    text = re.sub(r"\\+[rn]", "\n", text).strip(" \t\r\n\"'")
    if text.startswith(_ENCODED_PEM_START):
        text = base64.b64decode(text).decode()
    pem = _PEM.search(text)
    if pem and "DEK-Info:" in pem["body"]:
        # OpenSSL's older form of encryption, which is described in the PEM's own headers.
        return serialization.load_pem_private_key(pem[0].encode(), passphrase)
    return serialization.load_der_private_key(base64.b64decode(pem["body"] if pem else text), passphrase)
