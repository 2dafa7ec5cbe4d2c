"""Turn what the user asked for into offers: snapshots, and where their files are."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from airdata_platform import progress
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.reading.http import Client, is_url
from airdata_platform.sources.airbnb import folders
from airdata_platform.sources.airbnb.cities import listed_city
from airdata_platform.sources.airbnb.names import check_date, city_slug, date_in
from airdata_platform.sources.airbnb.offers import Offer
from airdata_platform.sources.airbnb.settings import DEFAULT_ROOTS, airbnb_settings
from airdata_platform.sources.airbnb.site import Listed, NoIndex, encoded, read_index


@dataclass
class Plan:
    home: Home
    origin: str | None = None
    months: tuple[str, str] | None = None
    day: date | None = None

    def offers(self, cities: Sequence[str]) -> list[Offer]:
        local = self.origin is not None and "://" not in self.origin
        found = [offer for city in cities for offer in (self._local if local else self._remote)(city_slug(city))]
        found = [offer for offer in found if self._wanted(check_date(offer.date))]
        places = {(offer.city, offer.files or offer.folder) for offer in found}
        if len({place for _, place in places}) < len(places):
            raise AirdataError(f"{self.origin} holds one city's files, so load one city from it.")
        return found

    def _wanted(self, day: date) -> bool:
        in_months = not self.months or self.months[0] <= f"{day:%Y-%m}" <= self.months[1]
        return in_months and self.day in (None, day)

    def _none_of(self, city: str, days: Sequence[date]) -> None:
        there = f"Its dates are {', '.join(map(str, days))}."
        if self.day:
            raise AirdataError(f"{city} has no snapshot of {self.day}. {there}")
        progress.say(f"{city} has no snapshot in those months. {there}")

    def _local(self, city: str) -> list[Offer]:
        root = Path(str(self.origin)).expanduser().resolve()
        if not root.exists():
            raise AirdataError(f"{root} does not exist.")
        root = folders.city_folder(root, city) or root
        if dated := folders.dated_folders(root):
            found = [(day, folders.files_of(folder)) for day, folder in dated if self._wanted(day)]
        else:
            files = folders.files_of(root)
            found = [(self.day or folders.own_date(root, files), files)]
        if not any(self._wanted(day) for day, _ in found):
            self._none_of(city, [day for day, _ in dated or found])
        return [Offer(city, day, files=tuple(map(str, files))) for day, files in found]

    @cached_property
    def _index(self) -> list[Listed]:
        site = self.origin or airbnb_settings(self.home).site
        return read_index(Client(self.home.settings), site)

    def _remote(self, city: str) -> list[Offer]:
        if self.origin and not is_url(self.origin):
            raise AirdataError("--from takes a folder, or an address that starts with http:// or https://.")
        mirror = encoded(self.origin) if self.origin else ""
        path = urlsplit(mirror).path
        if named := date_in(path.rpartition("/")[2]):
            return [Offer(city, self.day or named, folder=mirror)]
        try:
            index = self._index
        except NoIndex:
            if not (self.day and mirror):
                raise
            root = f"{mirror}/{DEFAULT_ROOTS[city]}" if not path and city in DEFAULT_ROOTS else mirror
            return [Offer(city, self.day, folder=f"{root}/{self.day}")]
        slug = listed_city(city, index)
        listed = [entry for entry in index if entry.slug == slug]
        chosen = [entry for entry in listed if self._wanted(entry.date)] if self.months or self.day else listed[-1:]
        if self.day and not chosen:
            # The site lists a year of dates, and sometimes still serves one that the user knows of.
            return [Offer(listed[0].slug, self.day, folder=f"{listed[-1].root}/{self.day}", facts=listed[-1].facts)]
        if not chosen:
            self._none_of(city, [entry.date for entry in listed])
        return list(map(Offer.listed, chosen))
