"""Time zones as users type them: a name such as Europe/London, or a fixed offset such as UTC+1."""

import re
from datetime import timedelta, timezone, tzinfo

import pytz

from airdata_platform.errors import AirdataError

_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?", re.IGNORECASE)
_EXAMPLES = "Give a place's zone, such as Europe/London, for a clock with summer time, or an offset such as UTC+1."


def zone_name(typed: str) -> str:
    """The one spelling of a zone. An abbreviation such as CET is refused: agencies use it with and without summer."""
    text = typed.strip()
    if text.upper() in ("UTC", "GMT", "Z", "ETC/UTC"):
        return "UTC"
    if offset := _OFFSET.fullmatch(text):
        hours, minutes = int(offset[2]), int(offset[3] or 0)
        return f"UTC{offset[1]}{hours:02}:{minutes:02}" if hours or minutes else "UTC"
    names = {name.lower(): name for name in pytz.all_timezones if "/" in name}
    if name := names.get(text.lower().replace(" ", "_")):
        return name
    if re.fullmatch("[A-Za-z]{2,3}T", text):
        raise AirdataError(f"The time zone {text} does not say whether the clock changes in summer. {_EXAMPLES}")
    raise AirdataError(f"There is no time zone {typed!r}. {_EXAMPLES}")


def zone_of(name: str) -> tzinfo:
    """The zone that `zone_name` has spelled."""
    if offset := _OFFSET.fullmatch(name):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3]))
        return timezone(ahead if offset[1] == "+" else -ahead)
    return pytz.timezone(name)
