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
    """The site has no index, or one that cannot be read."""


@dataclass(frozen=True)
class Listed:
    """One snapshot in the index."""

    slug: str
    city: str
    region: str
    country: str
    date: date
    root: str
    """The address under which its dated folders are, without a closing slash."""
    facts: str
    """The address of the site's page about the city."""


def encoded(url: str) -> str:
    """The address percent-encoded once, whether it came raw or already encoded, and without a closing slash."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}{quote(unquote(parts.path))}".rstrip("/")


def is_publishers(address: str) -> bool:
    """Whether the address is Inside Airbnb's own, and not a mirror's or a local file's."""
    return address.startswith("http") and f".{urlsplit(address).hostname}".endswith(".insideairbnb.com")


def _listed(entry: dict[str, Any], site: str) -> Listed:
    root = encoded(entry["dataRoot"])
    # A mirror's copy of the index may still name the publisher's host.
    if not is_publishers(site) and urlsplit(root).netloc != urlsplit(site).netloc:
        root = site + urlsplit(root).path
    link = entry["link"].strip("/")
    city, region, country = (str(entry.get(name) or "") for name in ("city", "region", "country"))
    day = date.fromisoformat(entry["publishDate"][:10])
    facts = encoded(f"{site}/page-data/{link}/page-data.json")
    return Listed(slugify(unquote(link)), city, region, country, day, root, facts)


def _datasets(client: Client, site: str) -> list[dict[str, Any]]:
    """The site is a Gatsby build, in which one of a page's static queries holds the datasets."""
    for query in client.read_json(f"{site}/page-data/get-the-data/page-data.json")["staticQueryHashes"]:
        data = client.read_json(f"{site}/page-data/sq/d/{quote(str(query), safe='')}.json").get("data") or {}
        if "allData" in data:
            return [entry for entry in data["allData"]["datasets"] if entry["publishDate"] and entry["dataRoot"]]
    raise Absent("no list of datasets")


def read_index(client: Client, site: str) -> list[Listed]:
    """Every listed snapshot, by city and date. Those of a mirror have their files on that mirror."""
    site = encoded(site)
    try:
        index = {_listed(entry, site) for entry in _datasets(client, site)}
        return sorted(index, key=lambda entry: (entry.slug, entry.date))
    except Absent as error:
        cause = str(error)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = repr(error)
    fault = f"The index at {site} is missing or has changed shape ({cause})."
    raise NoIndex(
        f"{fault} Name the snapshot yourself: --from {DATA_HOST}/COUNTRY/REGION/CITY --date YYYY-MM-DD",
        in_ui=f"{fault} Check the setting airbnb.site, or put the snapshot's files into inbox/airbnb/CITY/DATE/.",
    )
