"""Which files of a day are wanted. Filters of different kinds must all hold."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from airdata_platform.errors import AirdataError
from airdata_platform.reading.geography import km_between
from airdata_platform.reading.typed import as_number
from airdata_platform.sources.sensors.gazetteer import city_names, country_code, place_at
from airdata_platform.sources.sensors.names import FileName, Position


@dataclass(frozen=True)
class Selection:
    ids: list[int] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    country: str | None = None
    cities: list[str] = field(default_factory=list)
    near: list[float] = field(default_factory=list)

    @classmethod
    def typed(
        cls, ids: Iterable[int], types: Iterable[str], country: str | None, city: str | None, near: str | None
    ) -> Self:
        code, cities, circle = None, [], []
        if country or city:
            code, cities = country_code(country) if country else None, city_names(city) if city else []
        if near:
            if len(parts := near.split(",")) != 3:
                raise AirdataError(f"--near takes LAT,LON,KM, such as 57.15,-2.11,10, not {near!r}.")
            limits = (("The latitude", -90, 90), ("The longitude", -180, 180), ("The distance in km", 0, 20_000))
            circle = [as_number(what, part, low, high) for part, (what, low, high) in zip(parts, limits, strict=True)]
        return cls(sorted(set(ids)), sorted({name.strip().lower() for name in types}), code, cities, circle)

    @property
    def by_place(self) -> bool:
        return bool(self.country or self.cities or self.near)

    def takes_name(self, name: FileName) -> bool:
        return (not self.ids or name.sensor in self.ids) and (not self.types or name.type in self.types)

    def takes_position(self, position: Position | None) -> bool:
        if not self.by_place or position is None:
            return not self.by_place
        if self.near and km_between(*position, self.near[0], self.near[1]) > self.near[2]:
            return False
        if not (self.country or self.cities):
            return True
        place = place_at(*position)
        return self.country in (None, place.country_code) and (not self.cities or place.city in self.cities)

    def __str__(self) -> str:
        kinds = ("sensor", "type", "country", "city", "near")
        lists = (self.ids, self.types, [self.country] if self.country else [], self.cities, self.near)
        words = (",".join(map(str, values)) for values in lists)
        return " ".join(f"{kind} {word}" for kind, word in zip(kinds, words, strict=True) if word)
