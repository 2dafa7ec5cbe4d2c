"""The URL in AIRDATA_WAREHOUSE. No error quotes it, since any part of a mistyped one may be the password."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import parse_qsl, unquote

from airdata_platform.errors import AirdataError

# The password runs to the last `@`, so that one pasted without escaping is not taken for a host.
_URL = re.compile(
    r"(?P<scheme>\w+)://(?P<user>[^:@/]+)(:(?P<password>.*))?@(?P<host>[\w.-]+|\[[\da-fA-F:]+\])(:(?P<port>\d{1,5}))?"
    r"/(?P<database>[\w$-]+)/?(\?(?P<options>[^@]*))?",
    re.ASCII,
)


@dataclass(frozen=True)
class Address:
    scheme: str
    user: str
    password: str = field(repr=False)
    host: str
    port: int | None
    database: str
    options: Mapping[str, str] = field(repr=False)

    @classmethod
    def parse(cls, url: str, password: str | None = None) -> Self:
        if not (found := _URL.fullmatch(url.strip())):
            raise AirdataError(
                "AIRDATA_WAREHOUSE must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
                "redshift://USER:PASSWORD@HOST:PORT/DATABASE or snowflake://USER@ACCOUNT/DATABASE?warehouse=NAME. "
                "Leave it unset for DuckDB."
            )
        return cls(
            found["scheme"].lower(),
            unquote(found["user"]),
            password or unquote(found["password"] or ""),
            found["host"].strip("[]"),
            int(found["port"]) if found["port"] else None,
            found["database"],
            dict(parse_qsl(found["options"] or "")),
        )

    def allow(self, options: Collection[str]) -> None:
        if not set(self.options) <= set(options):
            raise AirdataError(f"After its `?`, a {self.scheme} AIRDATA_WAREHOUSE takes only {', '.join(options)}.")

    def __str__(self) -> str:
        return f"{self.scheme}://{self.host}{f':{self.port}' if self.port else ''}/{self.database}"
