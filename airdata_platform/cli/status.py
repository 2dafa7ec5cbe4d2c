"""Print the status as JSON, or as text that fits a screen.

What is held gives way first. After that, problems of one kind are counted instead of listed, so none goes unmentioned.
"""

import json
import math
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import NamedTuple

from airdata_platform.answers.spreadsheet import json_value
from airdata_platform.answers.status import Finding, SourceStatus, Status
from airdata_platform.cli.output import printable

SCREEN_ROWS, SCREEN_COLUMNS = 40, 100
_HEADING_ROWS = 3
"""Kept for the home's and the warehouse's addresses, so that their length does not decide what else is shown."""
_COUNTED_AT_A_GLANCE = 5
_LOSSES = {"rows_duplicate": "duplicate", "rows_rejected": "rejected", "values_nulled": "unreadable values"}
_LISTED_TOGETHER = ("unpublished", "not_in_raw")
"""Kinds of problem that have one message for all their partitions."""
_COUNTED_AS = {"inbox": "in the inbox", "to_check": "to check", "warn": "warnings", "fail": "failed", "error": "errors"}


class _Limits(NamedTuple):
    """How much is shown. None stands for all."""

    held: int | None = None
    """The lines of each source's summary."""
    problems: int | None = None
    """The problems of each kind, in each section."""
    rows: int | None = None
    """The rows of the screen that one problem may fill."""


_EVER_SHORTER = (
    _Limits(),
    *(_Limits(held) for held in (25, 20, 15, 12, 9, 6, 4, 3)),
    *(_Limits(held, problems, 4) for held, problems in ((6, 8), (4, 5), (3, 3), (2, 2), (2, 1))),
    _Limits(1, 1, 2),
    _Limits(1, 1, 1),
    _Limits(1, 0, 1),
)


def as_json(status: Status) -> str:
    record = asdict(status) | {"checks": [check._asdict() for check in status.checks]}
    for source, fields in zip(status.sources, record["sources"], strict=True):
        del fields["summary"]
        fields["totals"] = source.totals
    return json.dumps(json_value("", record | {"next_steps": status.next_steps}), indent=1, default=str)


def _line(problem: Finding) -> str:
    if problem.kind == "ignored":
        return f"ignored, since {problem.message}: {problem.subject}"
    label = problem.kind if problem.kind in ("refused", "withdrawn") else None
    if problem.at:
        label = f"failed at {problem.at:%Y-%m-%d %H:%M UTC}"
    return ": ".join(filter(None, (label, problem.subject, problem.message)))


def _problem_lines(problems: Sequence[Finding]) -> dict[str, list[str]]:
    """By their kind."""
    lines = {}
    for kind in dict.fromkeys(problem.kind for problem in problems):
        alike = [problem for problem in problems if problem.kind == kind]
        if kind in _LISTED_TOGETHER:
            count = f" ({len(alike):,})" if len(alike) > _COUNTED_AT_A_GLANCE else ""
            lines[kind] = [f"{alike[0].message}{count}: {', '.join(str(problem.subject) for problem in alike)}"]
        else:
            lines[kind] = list(map(_line, alike))
    return lines


def _cut(line: str, limits: _Limits) -> str:
    if limits.rows is None:
        return line
    one_line, width = " ".join(line.split()), limits.rows * SCREEN_COLUMNS - 2
    return one_line if len(one_line) <= width else f"{one_line[: width - 1]}…"


def _within(lines_by_kind: dict[str, list[str]], limits: _Limits) -> Iterator[str]:
    """The last lines of each kind, which are the newest, and a count of the others."""
    counts = []
    for kind, lines in lines_by_kind.items():
        shown = len(lines) if limits.problems is None or kind in _LISTED_TOGETHER else limits.problems
        left_out = max(0, len(lines) - shown)
        yield from (_cut(line, limits) for line in lines[left_out:])
        if left_out:
            counts.append(f"{left_out:,} {_COUNTED_AS.get(kind, kind.replace('_', ' '))}")
    if counts:
        yield f"{'and ' if limits.problems else ''}not listed here: {', '.join(counts)}"


def _section(title: str, lines: Sequence[str], limits: _Limits) -> Iterator[str]:
    if limits.held is None:
        yield ""
    yield title
    yield from (textwrap.indent(line, "  ") for line in lines)


def _source_lines(source: SourceStatus, limits: _Limits) -> Iterator[str]:
    totals = source.totals
    heading = "nothing loaded"
    if source.subjects:
        heading = (
            f"{totals['files']:,} {'file' if totals['files'] == 1 else 'files'}, {totals['rows_kept']:,} rows kept"
        )
        for name, words in _LOSSES.items():
            heading += f", {totals[name]:,} {words}" if totals[name] else ""
    held = source.coverage
    if limits.held is not None:
        held = [_cut(line, limits) for line in source.summary[: limits.held]]
        if (more := len(source.summary) - limits.held) > 0 and limits.held > 1:
            held[-1] = f"and {more + 1:,} more lines"
    yield from _section(
        f"{source.title}: {heading}", [*held, *_within(_problem_lines(source.problems), limits)], limits
    )


def _check_lines(status: Status, limits: _Limits) -> Iterator[str]:
    lines = _problem_lines(status.shared_problems)
    for check in status.checks:
        if check.status != "pass":
            line = f"{check.status}: {check.name} ({check.rows:,} rows). {check.description}".strip()
            lines.setdefault(check.status, []).append(line)
    passed = sum(check.status == "pass" for check in status.checks)
    yield from _section(f"Checks: {passed} dbt tests passed", list(_within(lines, limits)), limits)


def _size(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.1f} MB"


def _lines(status: Status, limits: _Limits) -> Iterator[str]:
    for source in status.sources:
        yield from _source_lines(source, limits)
    if status.own_problems:
        own_lines = list(_within(_problem_lines(status.own_problems), limits))
        yield from _section("Your own models and queries", own_lines, limits)
    yield from _check_lines(status, limits)
    sizes = (f"{name} {_size(size)}" for name, size in status.disk_bytes.items() if size or name == "raw")
    yield ""
    yield f"Disk: {', '.join(sizes)}"
    if limits != _Limits():
        yield "This is shortened to fit a screen. `airdata status --all` shows every line."
    yield from (f"Next: {step}" for step in status.next_steps)


def rows_filled(text: str) -> int:
    """The rows that a terminal needs. Lines are left for it to wrap, so that a command in one can be copied."""
    return sum(max(1, math.ceil(len(line) / SCREEN_COLUMNS)) for line in text.splitlines())


def as_text(status: Status, *, everything: bool = False) -> str:
    """The fullest form that fits a screen."""
    for limits in _EVER_SHORTER:
        text = "\n".join(_lines(status, limits))
        if everything or rows_filled(text) <= SCREEN_ROWS - _HEADING_ROWS:
            break
    home = f"Home: {status.home}{' (generated demo data)' if status.is_generated else ''}"
    return printable(f"{home}\nWarehouse: {status.warehouse}\n{text}")
