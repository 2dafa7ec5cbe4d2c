"""What starts Sensor.Community's runs unattended."""

from datetime import date, timedelta
from pathlib import Path

from airdata_platform.home import Home
from airdata_platform.reading.typed import as_date
from airdata_platform.sources.automation import Inbox, Schedule
from airdata_platform.sources.sensors.fetch import DayRequest
from airdata_platform.sources.sensors.names import FILE_NAME, check_day

LOOK_BACK_DAYS = 7


def _past_week(home: Home, today: date) -> list[str]:
    return [str(today - timedelta(days=back)) for back in range(1, LOOK_BACK_DAYS + 1)]


def _day_of(path: Path) -> str | None:
    found = FILE_NAME.match(path.name)
    return found[1] if found else None


def _dropped(home: Home, inbox: Path, day: str) -> list[DayRequest]:
    return [DayRequest(str(check_day(as_date("A file's day", day))), str(inbox))]


AUTOMATIONS = (
    Schedule(
        "sensors_daily",
        "Loads yesterday with the filters in the settings, and the days of the past week for their late files.",
        "15 6 * * *",
        _past_week,
    ),
)
INBOX = Inbox("The archive's files are named like 2024-06-22_sds011_sensor_123.csv.", _day_of, _dropped)
