"""What `airdata load monitors` does."""

from pathlib import Path

from airdata_platform import progress
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.sources.interface import Load, RunLoad
from airdata_platform.sources.monitors.facts import Given
from airdata_platform.sources.monitors.from_disk import plan_path
from airdata_platform.sources.monitors.plan import Plan
from airdata_platform.sources.monitors.source import SOURCE

_LINES_SHOWN = 10


def report(plan: Plan) -> None:
    """Say what became of the files. Raises if none of them can be loaded."""
    left_out = plan.left_out[:_LINES_SHOWN]
    if more := len(plan.left_out) - len(left_out):
        left_out.append(f"{more:,} more files have no hourly particles.")
    if not (plan.monitors or plan.faults):
        raise AirdataError("\n".join(left_out))
    for line in (*plan.remarks, *(f"Left out: {reason}" for reason in left_out)):
        progress.say(line)
    if not plan.monitors:
        plan.raise_faults()


def carry_out(home: Home, plan: Plan, run: RunLoad) -> None:
    """Load the sound files, and then raise for any others."""
    report(plan)
    run(home, SOURCE, Load(sorted(plan.monitors), plan.requests, "airdata query monitors"))
    plan.raise_faults()


def load_path(home: Home, origin: str, given: Given, run: RunLoad) -> None:
    carry_out(home, plan_path(home, Path(origin).expanduser().resolve(), given), run)
