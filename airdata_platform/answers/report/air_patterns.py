"""The report's patterns by hour, weekday and wind: for all days and, if there are several years, for each."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import date
from functools import cache
from itertools import accumulate
from typing import Any

from airdata_platform.answers.queries import find_query
from airdata_platform.answers.report import air_sql
from airdata_platform.answers.report.packing import Row, Rows, pack_by
from airdata_platform.answers.report.reader import Reader
from airdata_platform.sources.sensors.parameters import basis_of_pattern

_WHOLE_PLACE = ""
_MOST_WINDS = 20
_MOST_WIND_DAYS = 4000
"""Each year's wind, and each station's, takes a query that pairs all its hours. So only the first few get one."""
_PATTERNS = {
    "hours": ("diurnal", "local_hour", air_sql.STATION_HOURS),
    "weekdays": ("weekly", "day_of_week", air_sql.STATION_WEEKDAYS),
}
_WIND_COLUMNS = ("sector", "speed", "mean", "hours", "hours_pct", "basis", "wind_from", "wind_km")

Bases = Mapping[tuple[str, int | None], str | None]
"""By station and year, the basis of its patterns. The year None stands for all days."""


def _bases(years: Rows) -> Bases:
    """As the named queries choose them, from rows of `place_annual`."""
    has_several = len({row["year"] for row in years}) > 1
    days: dict[tuple[str, int | None], Counter[str]] = defaultdict(Counter)
    for row in years:
        for year in (None, row["year"]) if has_several else (None,):
            days[row["station"], year][row["basis"]] += row["days"]
    return {key: basis_of_pattern(counts) for key, counts in days.items()}


@cache
def _named_sql(name: str) -> str:
    return find_query(f"sensors/{name}").rendered(None)


def _ask(reader: Reader, name: str, year: int | None, **given: Any) -> Rows:
    """The rows of a named query, for one year or for all."""
    anywhere = dict.fromkeys(("city", "state", "country", "location", "monitor"))
    span = {"start": date(year or 1900, 1, 1), "end": date(year or 2199, 12, 31)}
    return reader.session.records(_named_sql(name), anywhere | span | given)


def _station_patterns(reader: Reader, sql: str, pollutant: str, bases: Bases) -> list[Row]:
    """Each station's rows, on its own basis. Hours are many, so only the bases that it needs are read."""
    rows: list[Row] = []
    for basis in sorted({basis for basis in bases.values() if basis}):
        # A number is quicker to group by than a text, so a location goes by its key.
        key, prefix, as_id = ("monitor_id", "monitor:", str) if basis == "official" else ("location_key", "", int)
        stations = sorted({station for (station, _), needed in bases.items() if station and needed == basis})
        if ids := {f"id_{number}": as_id(station.removeprefix(prefix)) for number, station in enumerate(stations)}:
            for row in reader.records(sql, ids, pollutant=pollutant, basis=basis, key=key, ids=f":{', :'.join(ids)}"):
                station = f"{prefix}{row.pop('id')}"
                if bases.get((station, row["year"])) == basis:
                    rows.append(row | {"station": station, "basis": basis})
    return rows


def _first_few(days: Mapping[Any, int]) -> list[Any]:
    """The first keys, as far as their days are within the limits on the wind."""
    totals = zip(days, accumulate(days.values()), strict=True)
    return [key for key, total in totals if total <= _MOST_WIND_DAYS][:_MOST_WINDS]


def _winds(reader: Reader, city: Row, stations: Rows, years: Rows, bases: Bases) -> list[Row]:
    """The city's wind over all days and in its last years, and that of its first `stations` over all days."""
    if not reader.has("dim_monitor") or not reader.session.rows("select 1 from dim_monitor where wind_hours > 0"):
        return []

    def wind(station: str, year: int | None, **given: Any) -> list[Row]:
        rows = _ask(reader, "wind", year, basis=bases[station, year], **given)
        return [
            {"station": station, "year": year} | {name: row[name] for name in _WIND_COLUMNS}
            for row in rows
            if row["hours"]
        ]

    days_of_year: Counter[int] = Counter()
    days_of_station: Counter[str] = Counter()
    for row in (row for row in years if row["station"]):
        if row["basis"] == bases.get((_WHOLE_PLACE, row["year"])):
            days_of_year[row["year"]] += row["days"]
        if row["basis"] == bases[row["station"], None]:
            days_of_station[row["station"]] += row["days"]

    rows = wind(_WHOLE_PLACE, None, **city) if (_WHOLE_PLACE, None) in bases else []
    if rows:
        for year in _first_few(dict(sorted(days_of_year.items(), reverse=True))):
            rows += wind(_WHOLE_PLACE, year, **city)
    elif city["city"]:
        return []
    # The query knows a location by its id, which a station that has moved shares with another.
    ids = Counter(station.get("location_id") for station in stations)
    askable = {each["id"]: each for each in stations if "monitor_id" in each or ids[each["location_id"]] == 1}
    for key in _first_few({key: days_of_station[key] for key in askable if key in days_of_station}):
        station = askable[key]
        if "monitor_id" in station:
            rows += wind(station["id"], None, pollutant=city["pollutant"], monitor=station["monitor_id"])
        else:
            rows += wind(station["id"], None, **city, location=int(station["location_id"]))
    return rows


def read_patterns(reader: Reader, place: Row, pollutant: str, years: Rows, stations: Rows) -> dict[str, Any]:
    """The tables `hours`, `weekdays` and `wind`, each packed by station, and the `vanes` that gave the wind.

    `years` are the rows of `place_annual`.
    """
    bases = _bases(years)
    city = {name: place[name] or None for name in ("city", "state", "country")} | {"pollutant": pollutant}
    winds = _winds(reader, city, stations, years, bases)
    tables: dict[str, Any] = {"wind": pack_by(winds, "station"), "vanes": sorted({row["wind_from"] for row in winds})}
    for pattern, (name, step, of_stations) in _PATTERNS.items():
        rows = _station_patterns(reader, of_stations, pollutant, bases)
        for (station, year), basis in bases.items():
            if station == _WHOLE_PLACE:
                rows += (
                    {"station": station, "year": year, "step": row[step]}
                    | {column: row[column] for column in ("basis", "mean", "low", "high", "days")}
                    for row in _ask(reader, name, year, **city, basis=basis)
                )
        tables[pattern] = pack_by(rows, "station")
    return tables
