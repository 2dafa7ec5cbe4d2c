"""The schedule that loads Sensor.Community's recent days."""

from datetime import date, timedelta

from airdata_platform.home import Home
from airdata_platform.sources.automation import Schedule

LOOK_BACK_DAYS = 7


def _past_week(home: Home, today: date) -> list[str]:
    return [str(today - timedelta(days=back)) for back in range(1, LOOK_BACK_DAYS + 1)]


AUTOMATIONS = (
    Schedule(
        "sensors_daily",
        "Loads yesterday with the filters in the settings, and the days of the past week for their late files.",
        "15 6 * * *",
        _past_week,
    ),
)
