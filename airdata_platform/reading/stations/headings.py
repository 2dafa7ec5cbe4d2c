"""What a heading means in any publisher's file: a quantity, or a role such as the time or the station."""

import re
from functools import lru_cache

from airdata_platform.reading.stations.quantities import POLLUTANTS, QUANTITIES, plain

_WHOSE = "((site|station|location|sensor|geo|gps) )?"
ROLES = {
    "status": r".*\b(status|flags?|qc|validity|valid|validité)\b.*",
    "verified": r".*\b(verification|ratified)\b.*",
    "unit": r".*\b(units?|einheit|unité|eenheid|unidad)\b.*",
    "period": r"(sample )?duration|averaging (time|period)|agg ?type|art der auswertung|type de valeur",
    "station": r"(site|station|monitor|location)s?( ?(id|code|number|no))?|code (site|station)",
    "name": r"(site|station|monitor|location)s? ?name|nom (site|station)",
    "latitude": rf"{_WHOSE}lat(itude)?( y| deg\w*)?",
    "longitude": rf"{_WHOSE}(lon(gitude)?|lng|long)( x| deg\w*)?",
    "parameter": r"(parameter|param|pollutant|species|component|variable)( ?name)?|schadstoff|polluant|formula",
    "value": r"value|concentration|conc|measurement|messwert|wert|valeur|valor|waarde",
    "instrument": r"(sensor|device|kit|datasource)s? ?(id|index|name)|sn|serial( number)?",
    "indoor": r"(is )?(indoors?|inside)|(indoors? outdoors?|inside outside)|(device )?location ?type|placement",
}
"""Patterns for all the words of a heading. The first that fits holds."""
TIME = "time"
DATE_WORD = re.compile(r"\b(date|\w*datetime\w*|timestamp|datum|fecha|day|zeitpunkt|zeitstempel)\b")
TIME_WORD = re.compile(r"\b(time|hour|uhrzeit|zeit|stunde|heure|hora)\b(?! ?zone)")
BEGINS = re.compile(r"\b(start|starting|begin|beginning|from|début)\b")
ENDS = re.compile(r"\b(end|ending|to|fin)\b")
UTC = re.compile(r"\b(utc|gmt)\b")

RUNNING, LONG = "a running mean", "a mean over a day or more"
_SPANS = {
    RUNNING: r"running|rolling|moving|floating|gleitend\w*|glissante?|now ?cast|8 ?h\w*",
    LONG: r"daily|days?|24 ?h\w*|week(ly)?|month(ly)?|year(ly)?|annual|tages\w*|journali\w*",
}
_SOMETHING_ELSE = re.compile(
    r"volatile|\b(in pm|n?v ?pm|pm ?10 2 5|carbon|sul(f|ph)ate|nitrate|oxides|nox as|"
    r"(?<!\d )min(imum)?\b|max|gust|dew|absolute)"
)


@lru_cache(maxsize=4096)
def words(heading: str) -> str:
    """In lower case, with a space between them, also where the heading has only a capital."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?:(?<=[A-Z]{3})|(?<=\d))(?=[A-Z][a-z]{2})", " ", heading)
    return re.sub(r"[\W_]+", " ", plain(spaced)).strip()


def key(heading: str) -> str:
    """The heading as layouts spell it. PM1.0 must not become PM10."""
    return re.sub(r"\bpm ?1 0\b", "pm1", words(heading)).replace(" ", "")


@lru_cache(maxsize=4096)
def quantities_in(text: str) -> tuple[str, ...]:
    return tuple(name for name, each in QUANTITIES.items() if re.search(rf"\b(?:{each.called})\b", words(text)))


@lru_cache(maxsize=4096)
def span_in(text: str) -> str | None:
    """`RUNNING` or `LONG`, if the text says that values are such means."""
    return next((span for span, pattern in _SPANS.items() if re.search(rf"\b(?:{pattern})\b", words(text))), None)


def quantity_of(text: str) -> str | None:
    """The quantity that a heading or a parameter names, unless it is a part of it, an extreme or a model's."""
    named = quantities_in(text)
    if len(named) != 1 or _SOMETHING_ELSE.search(words(text)):
        return None
    return None if named[0] in POLLUTANTS and re.search(r"\bmodell?ed", words(text)) else named[0]


@lru_cache(maxsize=4096)
def meaning(heading: str) -> str | None:
    """One of `ROLES`, `TIME`, or the name of a quantity."""
    text = words(heading)
    if role := next((role for role, pattern in ROLES.items() if re.fullmatch(pattern, text)), None):
        return role
    if quantities_in(heading):
        return quantity_of(heading)
    is_only_an_end = bool(text) and all(
        any(each.match(word) for each in (BEGINS, ENDS, UTC)) for word in text.replace(" of period", "").split()
    )
    return TIME if len(text) <= 40 and (DATE_WORD.search(text) or TIME_WORD.search(text) or is_only_an_end) else None
