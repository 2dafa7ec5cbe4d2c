"""Run a source's job in this process, for any number of partitions."""

from collections.abc import Sequence

import dagster as dg

from airdata_platform.defs.graph import definitions
from airdata_platform.defs.instance import open_instance
from airdata_platform.defs.keys import job_name
from airdata_platform.defs.mine.models import JOB
from airdata_platform.defs.partitions import add_partitions
from airdata_platform.defs.run_config import Batch, run_config
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.problems import MODELS, Problem, read_problems
from airdata_platform.pipeline.dbt.process import DbtWorker
from airdata_platform.pipeline.dbt.project import SHARED
from airdata_platform.pipeline.state import pending
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Request

_SILENT = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def _cause(result: dg.ExecuteInProcessResult) -> str:
    """Why a run failed. If the user interrupted it, that is raised again."""
    for event in result.all_events:
        if error := getattr(event.event_specific_data, "error", None):
            while error.cause and error.cls_name != "Failure":
                error = error.cause
            if "Interrupt" in (error.cls_name or ""):
                raise KeyboardInterrupt
            message: str = error.message.strip()
            if error.cls_name in ("Failure", "AirdataError", "PassingFault"):
                return message.partition(": ")[2]
            return f"{message}\nRun {result.run_id} has the details in `airdata ui`."
    return f"Run {result.run_id} failed. `airdata ui` has the details."


def _problems_of(home: Home, owner: str, result: dg.ExecuteInProcessResult) -> list[Problem]:
    return [problem for problem in read_problems(home.lake, owner) if problem.run_id == result.run_id]


def launch(
    home: Home,
    name: str,
    worker: DbtWorker,
    partitions: Sequence[str],
    requests: Sequence[Request],
    *,
    rebuild: bool,
    side_by_side: bool,
) -> list[Problem]:
    """Load these partitions of a source. Returns the problems of those that failed; all others are published.

    A run in which a partition fails stops before dbt, so it is repeated without that partition.
    """
    source = registry.loader(name)
    problems: list[Problem] = []
    with open_instance(home) as instance:
        job = definitions(home, [name], worker).resolve_job_def(job_name(source))
        add_partitions(instance, source.partitioning, partitions)
        while partitions:
            batch = Batch(partitions=list(partitions), rebuild=rebuild, attended=True, side_by_side=side_by_side)
            result = job.execute_in_process(
                run_config=run_config(batch, source, requests) | _SILENT,
                instance=instance,
                partition_key=partitions[-1] if source.partitioning else None,
                tags={"airdata/partitions": str(len(partitions))},
                raise_on_error=False,
            )
            found = _problems_of(home, name, result)
            if result.success:
                return problems + found
            failed = {problem.partition for problem in found}.intersection(partitions)
            if not failed or any(problem.partition == MODELS for problem in found):
                lines = [f"{problem.partition}: {problem.message}" for problem in problems]
                raise AirdataError("\n".join([*lines, _cause(result)]))
            # A partition whose fault lay in one delivery is tried again, unless it fails in the same way twice.
            seen = {(problem.partition, problem.message) for problem in problems}
            new = [problem for problem in found if (problem.partition, problem.message) not in seen]
            problems += new
            salvageable = [problem.partition for problem in new if problem.rest_can_land]
            failed.difference_update(pending(home.lake, home.warehouse, source, salvageable))
            partitions, requests = [partition for partition in partitions if partition not in failed], []
    return problems


def launch_models(home: Home, owner: str, worker: DbtWorker, key: str | None) -> list[Problem]:
    """Run only the dbt step of an outdated source, or of the shared models.

    That step loads again whatever an earlier release had loaded. `key` is one of the source's partitions, since
    Dagster needs one. Returns the problems of the partitions that could not be loaded again.
    """
    with open_instance(home) as instance:
        defs = definitions(home, [owner], worker)
        models = [
            spec.key for spec in defs.resolve_all_asset_specs() if spec.group_name == owner and "dbt" in spec.kinds
        ]
        partitioning = registry.get(owner).partitioning if owner != SHARED else None
        add_partitions(instance, partitioning, [key] if key else [])
        job = defs.resolve_implicit_global_asset_job_def()
        result = job.execute_in_process(
            run_config=run_config(Batch(partitions=[], attended=True)) | _SILENT,
            instance=instance,
            asset_selection=models,
            partition_key=key if partitioning else None,
            raise_on_error=False,
        )
    if not result.success:
        raise AirdataError(_cause(result))
    return _problems_of(home, owner, result)


def launch_mine(home: Home, *, afresh: bool) -> None:
    """Build those of the user's models that are out of date or, with `afresh`, all of them from nothing."""
    with open_instance(home) as instance:
        job = definitions(home, []).resolve_job_def(JOB)
        config = run_config(Batch(rebuild=afresh, attended=True)) | _SILENT
        result = job.execute_in_process(run_config=config, instance=instance, raise_on_error=False)
    if not result.success:
        raise AirdataError(_cause(result))
