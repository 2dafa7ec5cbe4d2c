"""What a listing's licence field says. Hosts type it, and nothing here checks it against a register."""

import re
import unicodedata

_NO_NUMBER = ("exempt", "pending")


def license_status(text: str) -> str:
    return next((word for word in _NO_NUMBER if word in text.lower()), "given")


def license_number(text: str) -> str | None:
    """A field may hold several labelled parts. Wording such as "30 day minimum" has too few digits to count."""
    for part in re.split(r"<br ?/?>", unicodedata.normalize("NFKC", text)):
        number = re.sub(r"[\W_]+", "", re.split("[:|]", part)[-1]).upper()
        if license_status(part) == "given" and len(re.findall(r"\d", number)) >= 3 and number.strip("0"):
            return number
    return None
