"""The `[sensors]` table of the settings."""

from pydantic import Field
from pydantic_settings import SettingsConfigDict

from airdata_platform.home import Home
from airdata_platform.settings import Section


class SensorSettings(Section):
    model_config = SettingsConfigDict(env_prefix="AIRDATA_SENSORS_")

    archive: str = "https://archive.sensor.community"
    nominatim: str | None = None
    """The address of a Nominatim server. Unset, none is asked."""
    # What runs from the UI and the schedule fetch. With none of these, they fetch the whole world.
    ids: list[int] = Field(default_factory=list)
    types: list[str] = Field(default_factory=list)
    country: str | None = None
    city: str | None = None
    near: str | None = None


def sensor_settings(home: Home) -> SensorSettings:
    settings = home.section("sensors", SensorSettings)
    # The demo is offline.
    return settings.model_copy(update={"nominatim": None}) if home.is_demo else settings
