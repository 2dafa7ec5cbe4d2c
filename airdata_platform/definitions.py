"""What `dagster dev`, `airdata ui` and the workers load."""

import dagster as dg

from airdata_platform.home import Home
from airdata_platform.orchestration.graph import definitions
from airdata_platform.sharing.assets import report_definitions


@dg.definitions
def defs() -> dg.Definitions:
    home = Home()
    return dg.Definitions.merge(definitions(home), report_definitions(home))
