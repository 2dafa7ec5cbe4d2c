"""Start a Dagster run in this process. Dagster is imported only then, so that a load with nothing new stays quick."""

import gc
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from traceback import format_exception
from types import ModuleType

from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.problems import Problem
from airdata_platform.pipeline.dbt.process import DbtWorker
from airdata_platform.sources.interface import Request, Source

_SAME_PROBLEMS_SHOWN = 5


@contextmanager
def naming_a_full_disk(home: Home) -> Iterator[None]:
    """Turn a full disk into one message. Whichever library was writing reports it, each in a way of its own."""
    try:
        yield
    except Exception as error:
        if re.search("No space left|disk is full|disk I/O error|quota exceeded", "".join(format_exception(error))):
            place = f"{home.path}{', or on the server of AIRDATA_WAREHOUSE' if home.settings.warehouse else ''}"
            raise AirdataError(f"No space left for {place}. Free some, and run the same command again.") from None
        raise


def import_launch() -> ModuleType:
    """The module that launches runs, which imports Dagster."""
    # A third of the time to import it would go on collecting garbage among objects that all stay.
    gc.disable()
    from airdata_platform.defs import launch

    gc.freeze()
    gc.enable()
    return launch


@contextmanager
def dagster_and_dbt(home: Home) -> Iterator[tuple[ModuleType, DbtWorker]]:
    """The module that launches runs, and a dbt process that has been starting while it was imported."""
    with naming_a_full_disk(home), closing(DbtWorker(home.warehouse)) as worker:
        home.create()
        worker.start()
        yield import_launch(), worker


def run_job(
    home: Home,
    source: Source,
    partitions: Sequence[str],
    requests: Sequence[Request] = (),
    *,
    rebuild: bool = False,
    side_by_side: bool = True,
) -> list[Problem]:
    """Run the source's job for these partitions, and return the problems of those that failed."""
    with dagster_and_dbt(home) as (launch, worker):
        problems: list[Problem] = launch.launch(
            home, source.name, worker, partitions, requests, rebuild=rebuild, side_by_side=side_by_side
        )
    return problems


def describe(problems: Sequence[Problem]) -> str:
    """A line for each problem. Many that have the same message, as after a server's refusal, share one."""
    partitions_by_message = defaultdict(list)
    for problem in problems:
        partitions_by_message[problem.message].append(problem.partition)
    lines = []
    for message, partitions in partitions_by_message.items():
        if len(partitions) > _SAME_PROBLEMS_SHOWN:
            partitions = [f"{partitions[0]} and {len(partitions) - 1:,} more, up to {partitions[-1]}"]
        lines += [f"{partition}: {message}" for partition in partitions]
    return "\n".join(lines)
