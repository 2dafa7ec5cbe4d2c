"""Cities, dates and months as users and folders spell them."""

import re
from datetime import UTC, date, datetime, timedelta

from slugify import slugify

from airdata_platform.errors import AirdataError

FIRST_MONTH = "2015-01"
_DATED = re.compile(r"(?<!\d)(20\d\d)([-_.]?)(\d\d)\2(\d\d)(?!\d)")


def city_slug(name: str) -> str:
    if not (slug := slugify(name)) or len(slug) > 80 or re.search(r"[/\\]", name):
        raise AirdataError(f"{name!r} is not a city's name. A folder or an address goes after --from.")
    return slug


def partition_of(city: str, day: date) -> str:
    return f"{city}|{day:%Y-%m}"


def date_in(name: str) -> date | None:
    if not (found := _DATED.search(name)):
        return None
    try:
        return date(int(found[1]), int(found[3]), int(found[4]))
    except ValueError:
        raise AirdataError(f"{name} is not named after a real date. Rename it, or give --date.") from None


def check_date(day: date) -> date:
    # It is already tomorrow in Auckland for half of the UTC day.
    if day > (datetime.now(UTC) + timedelta(hours=14)).date():
        raise AirdataError(f"The snapshot's date, {day}, is in the future.")
    if f"{day:%Y-%m}" < FIRST_MONTH:
        raise AirdataError(f"The snapshot's date, {day}, is before Inside Airbnb began in {FIRST_MONTH}.")
    return day


def month_range(text: str) -> tuple[str, str]:
    found = [re.fullmatch(r"(\d{4})[-/.](0?[1-9]|1[0-2])", part.strip()) for part in text.split(":")]
    months = [f"{match[1]}-{int(match[2]):02}" for match in found if match]
    if len(months) != len(found) or len(months) > 2 or months[0] > months[-1]:
        raise AirdataError(f"--month takes 2024-06 or a range such as 2024-06:2025-03, not {text!r}.")
    return months[0], months[-1]
