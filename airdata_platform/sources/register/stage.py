"""Stage a register's numbers."""

from collections.abc import Sequence
from functools import partial

import pyarrow as pa

from airdata_platform.lake.raw import Delivery, RawPartition, blaming
from airdata_platform.pipeline.gate import Stage
from airdata_platform.sources.register.names import city_and_date
from airdata_platform.sources.register.numbers import read_numbers
from airdata_platform.sources.register.tables import NUMBERS


def stage(raw: RawPartition, deliveries: Sequence[Delivery], stage: Stage) -> None:
    """Stage the last delivery alone, since a later file for the same city and date is a correction."""
    delivery = deliveries[-1]
    [file] = delivery.files
    account = stage.account(delivery.subject, file.name, file.sha256, NUMBERS)
    city, day = city_and_date(raw.partition)
    with blaming(delivery, NUMBERS):
        numbers = read_numbers(file.name, partial(raw.open, file), account, day, **delivery.options)
    rows = pa.table({"register_number": list(numbers), "without_check_digits": list(numbers.values())})
    stage[NUMBERS].add(rows, city=city, register_date=day)
