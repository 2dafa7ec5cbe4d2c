"""The report as a Dagster asset."""

from typing import Any

import dagster as dg

from airdata_platform.answers.report.page import write_report
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home

_READS = (["airbnb", "neighbourhood_market"], ["air", "city_daily"], ["air", "neighbourhood_air"], ["gold", "fact"])


def report_definitions(home: Home) -> dg.Definitions:
    @dg.asset(deps=_READS, group_name="sharing", kinds={"html"})
    def report() -> dg.MaterializeResult[Any]:
        """One HTML file with maps and trends, written to `report.html` in the home."""
        try:
            path = write_report(home)
        except AirdataError as error:
            raise dg.Failure(str(error)) from None
        return dg.MaterializeResult(metadata={"path": dg.MetadataValue.path(path), "bytes": path.stat().st_size})

    return dg.Definitions([report])
