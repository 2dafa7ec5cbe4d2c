"""What `booking_amount` means: the remembered choice."""

from airdata_platform.lake.base import Lake, read_json, write_json

_CHOICE = "raw/bookings/amount-is.json"


def chosen(lake: Lake) -> str | None:
    choice: str | None = read_json(lake, _CHOICE)
    return choice


def remember(lake: Lake, choice: str) -> None:
    """Beside the raw files, since a rebuild needs it."""
    write_json(lake, _CHOICE, choice)
