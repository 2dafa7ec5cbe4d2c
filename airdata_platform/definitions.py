"""What `dagster dev`, `airdata ui` and the workers load."""

import dagster as dg

from airdata_platform.home import Home
from airdata_platform.orchestration.graph import definitions


@dg.definitions
def defs() -> dg.Definitions:
    return definitions(Home())
