"""Start the `airdata` command in such a way that Ctrl-C prints no traceback, however early it comes."""

import signal

# Dagster needs SQLite. Conda's cannot be imported once DuckDB has loaded the system's older C++ library.
import sqlite3  # noqa: F401
import sys

from airdata_platform.garbage import collect_seldom, making_what_stays


def main() -> None:
    was_interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal was_interrupted
        was_interrupted = True
        raise KeyboardInterrupt

    # A shell's background job ignores the signal, and goes on doing so.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    try:
        with making_what_stays():
            from airdata_platform.cli import main as command  # noqa: PLC0415

        collect_seldom()
        command.main()
    except (KeyboardInterrupt, Exception):
        # A library that is interrupted while it is imported may raise an error of its own instead.
        if not was_interrupted:
            raise
        sys.exit(128 + signal.SIGINT)


if __name__ == "__main__":
    main()
