"""A list of stations with where they stand: the user's `id,lat,lon,indoor`, PurpleAir's, or the EEA's."""

import re
from collections import defaultdict

import numpy as np

from airdata_platform.errors import AirdataError, BadInput
from airdata_platform.reading.stations.cells import Cells
from airdata_platform.reading.stations.given import position_in
from airdata_platform.reading.stations.headings import key, meaning
from airdata_platform.reading.stations.indoors import indoor_by_cells, names_indoors
from airdata_platform.reading.stations.preamble import Station, find_header
from airdata_platform.reading.stations.quantities import QUANTITIES
from airdata_platform.reading.streams import Opener

_HEADINGS = {
    "id": "samplingpointid id (site|station|monitor|location|sensor|kit)(id|code|number|index) code site|station name",
    "latitude": "lat(itude)?",
    "longitude": "lon(gitude)?|lng|long",
    "name": "airqualitystationname (site|station|monitor|location|sensor)?name",
    "code": "airqualitystationeoicode",
    "pollutant": "airpollutant",
}
"""As in a layout: of patterns with a space between, the first to fit holds."""
EEA_POLLUTANTS = ("PM10", "PM2.5", "NO2", "O3")
_COUNTRY_OF_CODE = {"UK": "GB", "EL": "GR"}

Stations = dict[str, Station]
"""By what files call them. The EEA's call a sampling point `MT/SPO-MT00005_00005_100`."""


def _eea_country(code: str) -> str:
    """The ISO code of the country of a station with this European code."""
    return _COUNTRY_OF_CODE.get(code[:2], code[:2])


def _indoors(name: str, heading: str, cells: list[str]) -> dict[str, bool]:
    """A word that is not understood is refused, or its sensor would count as outdoors."""
    said = indoor_by_cells(heading, cells)
    unknown = {cell for cell in cells if cell not in said and key(cell) not in ("", "na", "null", "unknown")}
    if unknown and names_indoors(heading):
        raise BadInput(f"{name} has {min(unknown)[:60]!r} under {heading}. Write yes or no there, or nothing.")
    return said


def read_list(name: str, opener: Opener, *, is_meant: bool = False) -> Stations | None:
    """The stations that have a position, or are said to be indoors or outdoors. None if the file is something else.

    Unless it `is_meant` as a list, a file with a time, a quantity or a repeated id is taken to hold readings.
    """
    try:
        file, _ = find_header(name, opener, ())
    except AirdataError:
        if is_meant:
            raise
        return None
    keys, columns = list(map(key, file.header)), {}
    for role, patterns in _HEADINGS.items():
        fits = [index for pattern in patterns.split() for index, each in enumerate(keys) if re.fullmatch(pattern, each)]
        if fits:
            columns[role] = fits[0]
    meanings = list(map(meaning, file.header))
    if "indoor" in meanings:
        columns["indoor"] = meanings.index("indoor")
    is_eea = "samplingpointid" in keys and "code" in columns
    has_readings = any(each in (*QUANTITIES, "time", "value") for each in meanings)
    tells_where = {"latitude", "longitude"} <= columns.keys() or "indoor" in columns
    if not ("id" in columns and tells_where) or (has_readings and not (is_eea or is_meant)):
        return None
    cells = Cells(file, sorted(set(columns.values())))
    rows = np.arange(len(cells.lines))
    if not (is_eea or is_meant) and len(np.unique(cells[columns["id"]].codes)) < len(rows):
        return None
    if is_eea and "pollutant" in columns:
        rows = rows[cells[columns["pollutant"]].test(EEA_POLLUTANTS.__contains__, rows)]
    stations: Stations = {}
    texts = {role: cells[index].cells.take(rows).to_pylist() for role, index in columns.items()}
    indoors = _indoors(name, file.header[columns["indoor"]], texts["indoor"]) if "indoor" in columns else {}
    for line, *values in zip(cells.lines[rows], *texts.values(), strict=True):
        row: dict[str, str] = defaultdict(str, zip(columns, values, strict=True))
        code, position = row.get("code", row["id"]), position_in(row["latitude"], row["longitude"])
        station = Station(code, (row.get("name") or code)[:200], position, indoors.get(row["indoor"]))
        is_placed = row["latitude"] or row["longitude"]
        if is_eea and position:
            stations[f"{_eea_country(code)}/{row['id']}"] = station
        elif is_eea or (not is_placed and station.is_indoor is None):
            continue
        elif (is_placed and not position) or line in cells.ragged:
            raise BadInput(f"{name}, line {line:,}: {code} has no position in degrees, such as 57.1339,-2.0942.")
        elif stations.setdefault(code, station)._replace(name=station.name) != station:
            raise BadInput(f"{name}, line {line:,}: {code} has another position in an earlier line. Remove one.")
    return stations
