"""Work on one item while the next is produced. Arrow, zlib and NumPy release the interpreter while they work."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def overlapped(function: Callable[[T], R], items: Iterable[T], threads: int = 1) -> Iterator[R]:
    """Like `map`, with `function` in other threads. Unlike a pool's own, it holds only a few at a time."""
    waiting: deque[Future[R]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            waiting.append(pool.submit(function, item))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def in_lots(items: Iterable[T], size_of: Callable[[T], int], size: int) -> Iterator[list[T]]:
    """The items in lists, each of which ends once it has this size. A small item is not worth a thread's turn."""
    lot: list[T] = []
    filled = 0
    for item in items:
        lot.append(item)
        filled += size_of(item)
        if filled >= size:
            yield lot
            lot, filled = [], 0
    if lot:
        yield lot
