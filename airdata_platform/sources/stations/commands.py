"""The options for files of stations, which monitors and sensors share."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from airdata_platform.errors import AirdataError
from airdata_platform.intake.options import Options, option

if TYPE_CHECKING:
    from airdata_platform.reading.stations.given import Given, Position

_LONGEST_NAME, _LONGEST_CREDIT = 200, 1000


def _one_line(what: str, typed: str | None, longest: int) -> str | None:
    line = " ".join((typed or "").split())
    if typed is not None and not (0 < len(line) <= longest and line.isprintable()):
        raise AirdataError(f"{what} is one line of 1 to {longest:,} characters.")
    return line or None


@dataclass(frozen=True)
class StationOptions(Options):
    path: str | None = option("A network's file, or a folder of them.", "--from", metavar="PATH", is_path=True)
    name: str | None = option("The station's name. Default: as the file says or is named.")
    at: str | None = option("Where the station stands.", metavar="LAT,LON")
    timezone: str | None = option("The zone of the file's times: UTC, UTC+1, Europe/London.", metavar="ZONE")
    hours: str | None = option("Whether a row's time ends or begins its period.", choices=("ending", "beginning"))
    stations: str | None = option("A list of id,lat,lon, and for sensors perhaps indoor.", metavar="CSV", is_path=True)
    columns: list[str] = option("Such as time=When or pm2_5=Fine. May be repeated.", "--column", metavar="WHAT=HEADING")
    units: list[str] = option("Such as no2=ug/m3 or o3=ppb. May be repeated.", "--unit", metavar="QUANTITY=UNIT")
    credit: str | None = option("Whom citations, exports and the report credit for the data.", metavar="TEXT")

    def given_name(self) -> str | None:
        return _one_line("A station's name", self.name, _LONGEST_NAME)

    def given_credit(self) -> str | None:
        return _one_line("A credit", self.credit, _LONGEST_CREDIT)

    def how(self) -> "Given":
        """How the files are to be read."""
        from airdata_platform.reading.stations.given import Given, as_columns, as_units, zone_name

        timezone = zone_name(self.timezone) if self.timezone else None
        return Given(timezone, self.hours, as_columns(self.columns), as_units(self.units))

    def position(self) -> "Position | None":
        from airdata_platform.reading.stations.given import as_position

        return as_position(self.at) if self.at else None
