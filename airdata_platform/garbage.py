"""Keep Python's garbage collector from slowing a program down."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def making_what_stays() -> Iterator[None]:
    """For large imports and the like. A third of their time would go on looking for garbage among their objects."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def collect_seldom() -> None:
    """For airdata's own processes, which by default would spend up to a tenth of their time looking for garbage."""
    gc.set_threshold(100_000)
