"""Run a source's job in this process, for any number of partitions."""

import json
from collections.abc import Sequence
from dataclasses import asdict

import dagster as dg

from airdata_platform.defs.graph import definitions
from airdata_platform.defs.instance import open_instance
from airdata_platform.defs.keys import job_name
from airdata_platform.defs.partitions import add_partitions
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.problems import Problem, read_problems
from airdata_platform.pipeline.dbt.process import Dbt
from airdata_platform.pipeline.steps import pending
from airdata_platform.sources.interface import Request, Source


def _cause(result: dg.ExecuteInProcessResult) -> str:
    for event in result.all_events:
        if error := getattr(event.event_specific_data, "error", None):
            while error.cause and error.cls_name != "Failure":
                error = error.cause
            if error.cls_name == "KeyboardInterrupt" or "Interrupted" in (error.cls_name or ""):
                raise KeyboardInterrupt
            message: str = error.message.strip()
            if error.cls_name == "Failure":
                return message.partition(": ")[2]
            return f"{message}\nRun {result.run_id} has the details in `airdata ui`."
    return f"Run {result.run_id} failed. `airdata ui` has the details."


def launch(
    home: Home,
    source: Source,
    dbt: Dbt,
    partitions: Sequence[str],
    requests: Sequence[Request],
    *,
    force: bool = False,
) -> list[Problem]:
    """Returns the partitions that failed. All others are published."""
    problems: list[Problem] = []
    with open_instance(home) as instance:
        job = definitions(home, [source.name], dbt).resolve_job_def(job_name(source))
        add_partitions(instance, source.partitioning, partitions)
        while partitions:
            work = {
                "partitions": list(partitions),
                "requests": json.dumps([asdict(request) for request in requests]),
                "force": force,
            }
            result = job.execute_in_process(
                run_config={
                    "resources": {"work": {"config": work | {"attended": True}}},
                    "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
                },
                instance=instance,
                partition_key=partitions[0] if job.partitions_def else None,
                tags={"airdata/partitions": str(len(partitions))},
                raise_on_error=False,
            )
            if result.success:
                break
            found = [problem for problem in read_problems(home.lake, source.name) if problem.run_id == result.run_id]
            if not found:
                raise AirdataError("\n".join([*(f"{p.partition}: {p.message}" for p in problems), _cause(result)]))
            problems += found
            salvaged = pending(home, source, [problem.partition for problem in found if problem.rest_can_land])
            dropped = {problem.partition for problem in found}.difference(salvaged)
            partitions, requests = [key for key in partitions if key not in dropped], []
    return problems
