"""The `[airbnb]` table of the settings."""

from datetime import date

from pydantic import BaseModel, ConfigDict, Field, field_validator
from pydantic_settings import SettingsConfigDict

from airdata_platform.addresses import plain_address
from airdata_platform.home import Home
from airdata_platform.settings import Section

DEFAULT_ROOTS = {
    "boston": "united-states/ma/boston",
    "new-york-city": "united-states/ny/new-york-city",
    "seattle": "united-states/wa/seattle",
}


class Rules(BaseModel):
    """Facts about one city. They win over the site's, and are never guessed."""

    model_config = ConfigDict(extra="forbid")

    stay_nights: float | None = Field(None, gt=0, le=365)
    short_term_nights: int | None = Field(None, gt=0, le=9999)
    requires_license: bool | None = None
    looks_partial: dict[date, bool] = Field(default_factory=dict)
    """By a snapshot's date, whether it missed listings. This overrules the evidence."""

    def for_models(self) -> dict[str, str]:
        """The rules that are set, under the names by which the model `int_snapshots` reads them."""
        values = self.model_dump(exclude_none=True, exclude={"looks_partial"})
        values |= {f"looks_partial {day}": is_partial for day, is_partial in self.looks_partial.items()}
        return {name: str(value).lower() for name, value in values.items()}


class AirbnbSettings(Section):
    model_config = SettingsConfigDict(env_prefix="AIRDATA_AIRBNB_")

    cities: list[str] = Field(default_factory=lambda: list(DEFAULT_ROOTS))
    site: str = "https://insideairbnb.com"
    rules: dict[str, Rules] = Field(default_factory=dict)

    @field_validator("site")
    @classmethod
    def _is_a_plain_address(cls, site: str) -> str:
        return plain_address(site)


def airbnb_settings(home: Home) -> AirbnbSettings:
    return home.section("airbnb", AirbnbSettings)
