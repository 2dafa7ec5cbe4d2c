"""Work on several partitions side by side, in worker processes.

Threads would not do, because most of the work on a file holds Python's interpreter lock.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TypeVar

from pydantic import ByteSize, TypeAdapter

from airdata_platform import progress
from airdata_platform.errors import AirdataError
from airdata_platform.garbage import collect_seldom
from airdata_platform.settings import Settings

Item = TypeVar("Item")
Result = TypeVar("Result")

BYTES_PER_WORKER = 750_000_000
"""About the most that a worker needs for the largest partitions, since sources stream their files."""
_MOST_WORKERS = 8
_ITEMS_AHEAD_PER_WORKER = 2
_CONTAINER_MEMORY = Path("/sys/fs/cgroup/memory.max")


def _memory_for_workers(settings: Settings) -> int:
    """`memory_limit`. If the user has not set it, a quarter of the machine's or the container's memory may be more."""
    limit = int(TypeAdapter(ByteSize).validate_python(settings.memory_limit))
    if "memory_limit" in settings.model_fields_set:
        return limit
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):
        memory = min(memory, int(_CONTAINER_MEMORY.read_text()))
    return max(limit, memory // 4)


def worker_count(settings: Settings, items: int, *, is_much_work: bool) -> int:
    """How many processes to use for `items` pieces of work. One means this process alone.

    A worker takes a second or two to start, which only much work repays. The setting `workers` overrides all that.
    """
    if multiprocessing.current_process().daemon:
        return 1  # Such a process, as Celery's are, may start no other.
    if settings.workers or not is_much_work:
        return max(1, min(settings.workers or 1, items))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(items, cores, _memory_for_workers(settings) // BYTES_PER_WORKER, _MOST_WORKERS))


def _start_worker(lifeline: Connection) -> None:
    """Make the worker quiet, and let it end as soon as the command closes `lifeline` or is killed."""

    def end_with_command() -> None:
        lifeline.poll(None)
        os._exit(1)

    threading.Thread(target=end_with_command, daemon=True).start()
    progress.hide_tasks()
    collect_seldom()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Processes that start in the block never see Ctrl-C, so only the command reacts to it."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def working_ahead(
    function: Callable[[Item], Result], items: Sequence[Item], workers: int
) -> Iterator[list[Callable[[], Result]]]:
    """Gives a call of `function` for each of the items. Make the calls in their order, at most once each.

    While the caller uses one result, the workers compute the next few. An item's error is raised by its own call.
    The function, the items, the results and the errors must survive pickling.
    """
    if workers == 1:
        yield [partial(function, item) for item in items]
        return
    context = multiprocessing.get_context("spawn")
    lifeline, own_end = context.Pipe(duplex=False)
    futures: dict[int, Future[Result]] = {}

    def result_of(number: int) -> Result:
        with _deaf_to_ctrl_c():
            for coming in range(len(items))[number : number + workers * _ITEMS_AHEAD_PER_WORKER]:
                if coming not in futures:
                    futures[coming] = pool.submit(function, items[coming])
        return futures.pop(number).result()

    with lifeline, ProcessPoolExecutor(workers, context, _start_worker, (lifeline,)) as pool, closing(own_end):
        try:
            yield [partial(result_of, number) for number in range(len(items))]
        except BrokenProcessPool:
            # That is no fault of one item, so it ends all the work.
            raise AirdataError(
                "A worker process was killed, perhaps for lack of memory. Run the same command again. "
                "With AIRDATA_WORKERS=1 it needs the least memory."
            ) from None
