"""Runs the shards of a stage on a Dask cluster."""

import pickle
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import dask
import numpy as np
from distributed import Client
from numpy.typing import NDArray

from lexsel.parallel import Item, Result, collect_in_order
from lexsel.workspace import Shared

_QUIET_ABOUT_SIZE = {"distributed.admin.large-graph-warning-threshold": "1 TB"}


def reduce_on(
    client: Client,
    work: Callable[[Shared, Item], Result],
    shared: Shared,
    shards: Iterable[Item],
    collect: Callable[[Result], object],
) -> None:
    """`Workspace.reduce`, with workers that need no access to the caller's files.

    Data travels inside the tasks. Scattered data would be lost with a worker, whereas the scheduler
    can run a task again.
    """
    submit: Callable[..., Any] = partial(client.submit, pure=False)
    threads = sum(client.nthreads().values())  # type: ignore[no-untyped-call]
    with dask.config.set(_QUIET_ABOUT_SIZE):
        job = submit(pickle.loads, _sealed(partial(work, shared)))
        futures = (submit(_run_shard, job, _sealed(shard)) for shard in shards)
        collect_in_order(futures, 2 * threads + 2, collect)


def _sealed(value: object) -> NDArray[np.uint8]:
    """In this form Dask passes it on as it is, and neither unpacks nor searches it on the way."""
    return np.frombuffer(pickle.dumps(value, pickle.HIGHEST_PROTOCOL), np.uint8)


def _run_shard(job: Callable[[Any], Result], shard: NDArray[np.uint8]) -> Result:
    return job(pickle.loads(shard.data))
