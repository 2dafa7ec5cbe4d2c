"""Values as they are written for other programs."""

import math
import re
from datetime import date
from decimal import Decimal
from typing import Any

FORMULA = r"^[\s]*[=+\-@]|^[\t\r]"
"""Text that a spreadsheet would run. An apostrophe before it keeps it text."""


def csv_cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    return f"'{value}" if isinstance(value, str) and re.search(FORMULA, value) else value


def json_value(column: str, value: Any) -> Any:
    """`value` in a form that JSON can hold. Ids become strings, because JavaScript rounds an integer past 2**53."""
    if isinstance(value, int) and not isinstance(value, bool):
        return str(value) if re.search(r"(^|_)(id|key)$", column) or abs(value) >= 1 << 53 else value
    if isinstance(value, Decimal):
        return json_value(column, int(value) if value.as_tuple().exponent == 0 else float(value))
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, list | tuple):
        return [json_value(column, each) for each in value]
    if isinstance(value, dict):
        return {str(name): json_value(str(name), each) for name, each in value.items()}
    return value.isoformat() if isinstance(value, date) else value
