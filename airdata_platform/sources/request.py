"""What a command or an inbox asks a source to fetch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Request:
    """Something to fetch into one partition.

    Each source adds fields of its own. They become Dagster's run config, so they are text, numbers and lists of those.
    """

    partition: str
