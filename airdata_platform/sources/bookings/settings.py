"""The `[bookings]` table of the settings."""

from pydantic import Field
from pydantic_settings import SettingsConfigDict

from airdata_platform.home import Home
from airdata_platform.settings import Section


class BookingSettings(Section):
    model_config = SettingsConfigDict(env_prefix="AIRDATA_BOOKINGS_")

    path: str | None = None
    """What `--from` is when it is not given, and in runs from the UI."""
    upstream_schema: str = Field("staging", pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")


def booking_settings(home: Home) -> BookingSettings:
    return home.section("bookings", BookingSettings)
