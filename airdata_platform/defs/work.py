"""What one run is to do, and how its steps go through their partitions.

A run from the UI has one partition. A run from the CLI is keyed to its first and carries the rest in its config,
because a run per partition costs more than a small partition does. A step in which a partition fails finishes the
others and then fails; the CLI repeats the run without the failed ones.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import dagster as dg

from airdata_platform import progress
from airdata_platform.defs.events import Reporter
from airdata_platform.errors import AirdataError, BadInput, PassingFault, explain
from airdata_platform.home import Home
from airdata_platform.lake.problems import Problem, record_problem
from airdata_platform.lake.staged import Staged
from airdata_platform.sources.interface import Loader, Request

RETRIES = 3

Alive = dg.ResourceParam[None]
"""Every step asks for this resource, which holds the lock that shows its run to be alive."""


class Work(dg.ConfigurableResource):
    """Left as it is, it loads the run's own partition as the settings say."""

    partitions: list[str] | None = None
    requests: str | None = None
    """JSON: what to fetch, by partition. A partition that it does not name fetches nothing."""
    force: bool = False
    """Stage and commit again what is up to date."""
    attended: bool = False
    """Someone is waiting at a terminal, so faults are not retried."""

    def requested(self) -> list[dict[str, Any]] | None:
        return None if self.requests is None else json.loads(self.requests)


def run_request(request: Request, *, partitioned: bool) -> dg.RunRequest:
    partition = request.partition
    work = {"partitions": [partition], "requests": json.dumps([asdict(request)])}
    return dg.RunRequest(
        partition_key=partition if partitioned else None, run_config={"resources": {"work": {"config": work}}}
    )


def fail(home: Home, work: Work, errors: Sequence[Exception], message: str) -> Exception:
    """The exception that ends a step: a request to retry, where that may help."""
    if not work.attended and any(isinstance(error, PassingFault) for error in errors):
        retry = dg.RetryRequested(RETRIES, home.settings.retry_wait_seconds)
        retry.__cause__ = AirdataError(message)
        return retry
    return dg.Failure(message, allow_retries=False)


@dataclass
class Batch:
    """The value that a step hands to its IO manager, which fills `done`."""

    home: Home
    source: Loader
    work: Work
    report: Reporter
    partitions: Sequence[str]
    done: dict[str, Staged] = field(default_factory=dict)

    def each(self, verb: str, action: Callable[[str], Any], *, fetching: bool = False) -> Iterator[tuple[str, Any]]:
        errors: dict[str, AirdataError | OSError] = {}
        several = len(self.partitions) > 1
        what = f"{len(self.partitions):,} partitions" if several else ", ".join(self.partitions) or "nothing"
        progress.say(f"{verb} {what}.")
        with progress.task(verb, len(self.partitions), "partitions") as advance:
            for partition in self.partitions:
                try:
                    result = action(partition)
                except (AirdataError, OSError) as error:
                    errors[partition] = error
                    self._record(partition, error, fetching)
                else:
                    yield partition, result
                advance(1)
        if errors:
            message = "\n".join(f"{partition}: {explain(error)}" for partition, error in errors.items())
            raise fail(self.home, self.work, list(errors.values()), message)

    def _record(self, partition: str, error: AirdataError | OSError, fetching: bool) -> None:
        refused = isinstance(error, BadInput) and error.delivery is not None
        problem = Problem(partition, self.report.run_id, explain(error), fetching or refused)
        record_problem(self.home.lake, self.source.name, problem)
        self.report.failed(partition, problem.message, check=isinstance(error, BadInput))
