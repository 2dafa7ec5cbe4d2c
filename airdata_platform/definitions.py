"""What `dagster dev`, `airdata ui` and the workers load."""

import dagster as dg

from airdata_platform.defs.graph import definitions
from airdata_platform.defs.mine.definitions import with_user_definitions
from airdata_platform.defs.report import report_definitions
from airdata_platform.home import Home


@dg.definitions
def defs() -> dg.Definitions:
    home = Home()
    return with_user_definitions(home, dg.Definitions.merge(definitions(home), report_definitions(home)))
