"""Run an `airdata` command for a caller in Python.

It gets a process of its own, because Dagster and dbt set signal handlers, logging and the garbage collector as they
please, and keep their memory. That also makes it safe in a notebook's event loop and in a thread.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from airdata_platform.errors import AirdataError

_ERROR = "Error: "
_USAGE = ("Usage: airdata ", "Try 'airdata ")
_SECONDS_TO_STOP = 10
# Jupyter asks for colours, which would turn progress lines into a terminal's live bars.
_PLAIN_TEXT = {"PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1", "TTY_COMPATIBLE": "0", "FORCE_COLOR": ""}


def run_command(home: Path, words: Sequence[str], *, show_output: bool = True) -> None:
    """Run `airdata WORDS`, and pass its progress on to standard error. Raises with its message if it fails."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "airdata_platform", f"--home={home}", *words],
        env=os.environ | _PLAIN_TEXT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE if show_output else subprocess.DEVNULL,
        stderr=subprocess.STDOUT if show_output else subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            message = _relay(process.stdout or process.stderr or ())
            status = process.wait()
        except BaseException:
            _stop(process)
            raise
    if status:
        ending = f"was ended by signal {-status}" if status < 0 else f"stopped with status {status}"
        raise AirdataError(message.removeprefix(_ERROR).strip() or f"airdata {ending}. Run the same call again.")
    print(message, end="", file=sys.stderr)


def _relay(lines: Iterable[str]) -> str:
    """Print the lines as they come, up to an error message, which is returned instead."""
    message = ""
    for line in lines:
        if message or line.startswith(_ERROR):
            message += line
        elif line.strip() and not line.startswith(_USAGE):
            print(line, end="", file=sys.stderr, flush=True)
    return message


def _stop(process: subprocess.Popen[str]) -> None:
    """End the command as Ctrl-C does, or by force if that takes too long. Either leaves the last good data."""
    try:
        process.send_signal(signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=_SECONDS_TO_STOP)
    finally:
        process.kill()
        process.wait()
