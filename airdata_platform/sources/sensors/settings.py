"""The `[sensors]` table of the settings."""

from pydantic import Field, field_validator
from pydantic_settings import SettingsConfigDict

from airdata_platform.home import Home
from airdata_platform.reading.http import is_plain_url
from airdata_platform.settings import Section, plain_address


class SensorSettings(Section):
    model_config = SettingsConfigDict(env_prefix="AIRDATA_SENSORS_")

    archive: str = "https://archive.sensor.community"
    """The address of the archive or a mirror, or a folder."""
    nominatim: str | None = None
    """The address of a Nominatim server. Unset, none is asked."""
    # What runs from the UI and the schedule fetch. With none of these, they fetch the whole world.
    ids: list[int] = Field(default_factory=list)
    types: list[str] = Field(default_factory=list)
    country: str | None = None
    city: str | None = None
    near: str | None = None

    @field_validator("archive")
    @classmethod
    def _is_a_folder_or_a_plain_address(cls, archive: str) -> str:
        if "://" in archive and not is_plain_url(archive):
            raise ValueError("give an http or https address with no password or query")
        return archive

    @field_validator("nominatim")
    @classmethod
    def _is_a_plain_address(cls, address: str | None) -> str | None:
        return address and plain_address(address)


def sensor_settings(home: Home) -> SensorSettings:
    settings = home.section("sensors", SensorSettings)
    # The demo is offline.
    return settings.model_copy(update={"nominatim": None}) if home.is_demo else settings
