"""Progress on standard error: a live bar on a terminal, plain lines in a log."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

LOG_EVERY_SECONDS = 15
_UPDATE_EVERY_SECONDS = 0.05

_tasks_hidden = threading.Event()


@cache
def _console() -> "Console":
    from rich.console import Console

    return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def hide_tasks() -> None:
    """Show no task's progress from now on. The bars of worker processes would overwrite the command's own."""
    _tasks_hidden.set()


def say(text: str) -> None:
    _console().print(text)


@contextmanager
def task(label: str, total: float | None = None, unit: str = "") -> Iterator[Callable[[float], None]]:
    """Show a task's progress during the block. Yields a function to call with each amount that has been done."""
    if _tasks_hidden.is_set():
        yield lambda amount: None
        return
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = _console()
    done, last_update, last_line = 0.0, 0.0, time.monotonic()
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        bar_id = bar.add_task(label, total=total)

        def advance(amount: float) -> None:
            nonlocal done, last_line, last_update
            done += amount
            if time.monotonic() - last_update < _UPDATE_EVERY_SECONDS:
                return
            last_update = time.monotonic()
            text = f"{label}: {done:,.0f}{f' of {total:,.0f}' if total else ''} {unit}"
            bar.update(bar_id, completed=done, description=text)
            if not console.is_terminal and time.monotonic() - last_line > LOG_EVERY_SECONDS:
                last_line = time.monotonic()
                say(text)

        yield advance
