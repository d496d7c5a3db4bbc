"""Runs GIL-free chunks of work on ordinary Python threads.

Chunks of some 50 ms keep Ctrl-C, progress and exceptions prompt. No thread outlives a call, so a
forked child inherits none.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

from lexsel.errors import check_integer

MAX_THREADS = 1024

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count(threads: int | None) -> int:
    """The threads to use: as many as asked for, or one for each core that this process may use."""
    if threads is not None:
        return check_integer("threads", threads, 1, MAX_THREADS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def spans(total: int, size: int) -> list[tuple[int, int]]:
    """Cuts `range(total)` into (start, stop) pairs of at most `size`."""
    return [(start, min(start + size, total)) for start in range(0, total, size)]


def for_each(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    threads: int,
    collect: Callable[[Result], object],
) -> None:
    """Runs `work` on each item, and hands the results to `collect` in the items' order.

    `items` and `collect` run on the calling thread, and only a few items are taken ahead.
    """
    if threads == 1:
        for item in items:
            collect(work(item))
        return

    from concurrent.futures import Future, ThreadPoolExecutor  # Too slow for every start-up.

    pool = ThreadPoolExecutor(threads, thread_name_prefix="lexsel")
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * threads:
                collect(pending.popleft().result())
        while pending:
            collect(pending.popleft().result())
    finally:
        pool.shutdown(cancel_futures=True)
