"""What dbt reports. Quick commands read this, so it imports no data library."""

from typing import NamedTuple


class NodeResult(NamedTuple):
    """What dbt made of one model or test."""

    status: str
    failing_rows: int | None = None
    message: str = ""

    @property
    def failed(self) -> bool:
        return self.status in ("error", "fail")
