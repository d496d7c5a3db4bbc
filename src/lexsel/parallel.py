"""Runs GIL-free chunks of work on ordinary Python threads.

Chunks of some 50 ms keep Ctrl-C, progress and exceptions prompt. No thread outlives a call, so a
forked child inherits none.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from lexsel.errors import check_integer

if TYPE_CHECKING:
    from concurrent.futures import Future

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

    from concurrent.futures import ThreadPoolExecutor  # Too slow for every start-up.

    pool = ThreadPoolExecutor(threads, thread_name_prefix="lexsel")
    try:
        collect_in_order((pool.submit(work, item) for item in items), 2 * threads, collect)
    finally:
        pool.shutdown(cancel_futures=True)


def collect_in_order(
    futures: Iterable["Future[Result]"], ahead: int, collect: Callable[[Result], object]
) -> None:
    """Draws on `futures` only so far `ahead` of the one that it waits for, which bounds memory."""
    pending: deque[Future[Result]] = deque()
    for future in futures:
        pending.append(future)
        if len(pending) > ahead:
            collect(pending.popleft().result())
    while pending:
        collect(pending.popleft().result())
