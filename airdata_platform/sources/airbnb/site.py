"""The places and dates that Inside Airbnb's site lists. Its index is no promised API, so its shape is checked."""

from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from slugify import slugify

from airdata_platform.errors import AirdataError
from airdata_platform.reading.http import Absent, Client

DATA_HOST = "https://data.insideairbnb.com"


class NoIndex(AirdataError):
    pass


@dataclass(frozen=True)
class Listed:
    slug: str
    city: str
    region: str
    country: str
    date: date
    root: str
    """The address under which its dated folders are, without a closing slash."""
    facts: str


def encoded(url: str) -> str:
    """A root arrives raw or already percent-encoded."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}{quote(unquote(parts.path))}".rstrip("/")


def _listed(entry: dict[str, Any], site: str, mirror: bool) -> Listed:
    root, link = encoded(entry["dataRoot"]), entry["link"].strip("/")
    if mirror and urlsplit(root).netloc != urlsplit(site).netloc:
        root = site + urlsplit(root).path
    city, region, country = (str(entry.get(name) or "") for name in ("city", "region", "country"))
    day = date.fromisoformat(entry["publishDate"][:10])
    return Listed(
        slugify(unquote(link)), city, region, country, day, root, encoded(f"{site}/page-data/{link}/page-data.json")
    )


def read_index(client: Client, site: str, *, mirror: bool = False) -> list[Listed]:
    """A mirror's copy of the index may still name the publisher's host, so its roots are moved onto the mirror."""
    site = encoded(site)
    try:
        for query in client.read_json(f"{site}/page-data/get-the-data/page-data.json")["staticQueryHashes"]:
            data = client.read_json(f"{site}/page-data/sq/d/{quote(str(query), safe='')}.json").get("data") or {}
            if "allData" in data:
                entries = [entry for entry in data["allData"]["datasets"] if entry["publishDate"] and entry["dataRoot"]]
                return sorted({_listed(entry, site, mirror) for entry in entries}, key=lambda x: (x.slug, x.date))
        cause = "no list of datasets"
    except Absent as error:
        cause = str(error)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = repr(error)
    raise NoIndex(
        f"The index at {site} is missing or has changed shape ({cause}). Name the snapshot yourself: "
        f"--from {DATA_HOST}/COUNTRY/REGION/CITY --date YYYY-MM-DD"
    )
