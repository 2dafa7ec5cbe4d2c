"""Time zone, country and currency of a point, from data that ships with the libraries."""

from datetime import date
from functools import cache
from typing import Any

import numpy as np
import pytz
from babel.numbers import get_territory_currencies
from tzfpy import get_tz

_EARTH_DIAMETER_KM = 12742


@cache
def _country_by_zone() -> dict[str, str]:
    return {zone: code for code, zones in pytz.country_timezones.items() for zone in zones}


def km_between(latitude: Any, longitude: Any, other_latitude: Any, other_longitude: Any) -> Any:
    """The distance along the great circle, for numbers or arrays."""
    north, other_north = np.radians(latitude), np.radians(other_latitude)
    east = np.radians(longitude - other_longitude)
    haversine = np.sin((north - other_north) / 2) ** 2 + np.cos(north) * np.cos(other_north) * np.sin(east / 2) ** 2
    return _EARTH_DIAMETER_KM * np.arcsin(np.sqrt(np.minimum(haversine, 1)))


def timezone_at(latitude: float, longitude: float) -> str | None:
    return get_tz(longitude, latitude) or None


def country_at(latitude: float, longitude: float) -> str | None:
    """The ISO 3166 code of the country whose time zone holds the point; None at sea."""
    return _country_by_zone().get(timezone_at(latitude, longitude) or "")


def currency_of(country: str, day: date) -> str | None:
    """The country's legal tender on that day. During a changeover it is the new one."""
    tenders = get_territory_currencies(country, day, include_details=True)
    return max(tenders, key=lambda tender: tender["from"] or date.min)["currency"] if tenders else None
