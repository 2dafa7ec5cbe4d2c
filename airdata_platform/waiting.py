"""Tell the user why a command stands still."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

SECONDS = 2


@contextmanager
def announced_wait(what: str) -> Iterator[None]:
    """If the block takes more than a moment, say that another run is using `what`."""
    message = f"Waiting for another airdata run that is using {what}."
    timer = threading.Timer(SECONDS, lambda: print(message, file=sys.stderr, flush=True))
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
