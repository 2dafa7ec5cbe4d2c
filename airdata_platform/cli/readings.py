"""`airdata readings`."""

from typing import Annotated

import typer

from airdata_platform.cli.query import Format, print_answer
from airdata_platform.sources.terminal import HomeOption


def readings(
    context: typer.Context,
    sensor: Annotated[int, typer.Option(metavar="ID", help="Sensor.Community's id of the sensor.")],
    start: Annotated[str, typer.Option(metavar="YYYY[-MM[-DD]]", help="The first UTC day, month or year.")],
    end: Annotated[str | None, typer.Option(metavar="YYYY[-MM[-DD]]", help="The last. Default: the first.")] = None,
    output: Annotated[Format, typer.Option("--format")] = Format.table,
    home: HomeOption = None,
) -> None:
    """Show one sensor's raw readings, from the files that have been loaded."""
    from airdata_platform.answers.queries import Answer
    from airdata_platform.sources.sensors.one_sensor import sensor_readings
    from airdata_platform.sources.sensors.readings import QUANTITIES
    from airdata_platform.warehouse.base import Result

    batches = sensor_readings(context.obj.open_home(home).lake, sensor, start, end)
    rows = (row for batch in batches for row in zip(*batch.to_pydict().values(), strict=True))
    print_answer(Answer(Result(batches.schema.names, rows), frozenset(QUANTITIES.values())), output)
