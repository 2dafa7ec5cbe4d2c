"""Work on one item while the next is produced. Arrow, zlib and NumPy release the interpreter while they work."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def overlapped(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `map`, with `function` in a second thread. Unlike a pool's own, it holds only a few at a time."""
    waiting: deque[Future[R]] = deque()
    with ThreadPoolExecutor(1) as pool:
        for item in items:
            waiting.append(pool.submit(function, item))
            if len(waiting) > 1:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
