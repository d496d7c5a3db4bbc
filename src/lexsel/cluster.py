"""Runs the shards of a stage on a Dask cluster."""

import logging
import pickle
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from functools import partial
from typing import Any

import dask
import numpy as np
from distributed import Client, KilledWorker
from numpy.typing import NDArray

from lexsel import __version__
from lexsel.errors import LexselError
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
    if client.status != "running":
        raise LexselError(f"the Dask client is {client.status}")
    submit: Callable[..., Any] = partial(client.submit, pure=False)
    try:
        threads = _wait_for_threads(client)
        with dask.config.set(_QUIET_ABOUT_SIZE):
            job = submit(_open_job, __version__, _sealed(partial(work, shared)))
            futures = (submit(_run_shard, job, _sealed(shard)) for shard in shards)
            collect_in_order(futures, 2 * threads + 2, collect)
    except Exception as error:  # A lost connection shows in many ways.
        if client.status != "running" or isinstance(error, CancelledError | KilledWorker):
            raise ConnectionError(f"the Dask cluster could not finish: {error}") from error
        raise


def _wait_for_threads(client: Any) -> int:
    if not client.nthreads():
        logging.getLogger("lexsel").info("waiting for a Dask worker")
        client.wait_for_workers(1)
    return sum(client.nthreads().values())


def _open_job(version: str, job: NDArray[np.uint8]) -> Any:
    if version != __version__:
        raise LexselError(f"a Dask worker has lexsel {__version__}, and the caller {version}")
    return pickle.loads(job.data)


def _sealed(value: object) -> NDArray[np.uint8]:
    """In this form Dask passes it on as it is, and neither unpacks nor searches it on the way."""
    return np.frombuffer(pickle.dumps(value, pickle.HIGHEST_PROTOCOL), np.uint8)


def _run_shard(job: Callable[[Any], Result], shard: NDArray[np.uint8]) -> Result:
    return job(pickle.loads(shard.data))
