"""What a long job may use: threads or a cluster, memory, and a folder."""

import warnings
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from numpy.typing import DTypeLike, NDArray

from lexsel.budget import memory_budget, spell_size
from lexsel.column import Column
from lexsel.errors import LexselError
from lexsel.files import StrPath, check_writable
from lexsel.parallel import Item, Result, for_each, thread_count
from lexsel.progress import Progress, Stage

if TYPE_CHECKING:
    from distributed import Client

COLUMN_SHARE = 1 / 64  # Of the budget. A job has up to about a dozen columns at once.
LARGE_SHARE = 1 / 8  # For the one or two arrays that a job reads most.
TASKS_PER_THREAD = 8  # A thread has two or three, so that all fill about a third of the budget.
USUAL_TASK_BYTES = 20_000_000

Shared = TypeVar("Shared")


class Workspace:
    """Made from the options that all training calls share, and handed to every stage."""

    def __init__(
        self,
        threads: int | None = None,
        memory: int | str | None = None,
        work_dir: StrPath | None = None,
        client: "Client | None" = None,
        progress: Progress | None = None,
    ) -> None:
        if client is not None and not hasattr(client, "nthreads"):
            raise LexselError(f"client must be a distributed.Client, not {client!r:.80}")
        self.threads = thread_count(threads)
        self.memory = memory_budget(memory)
        self.folder = None if work_dir is None else Path(work_dir).expanduser().resolve()
        self.losses: list[str] = []
        """What has been given up so far, to stay within the budget."""
        self._client = client
        self._progress = progress
        if self.folder:
            if not self.folder.exists():
                self.folder.mkdir(parents=True, exist_ok=True)
            check_writable(self.folder / "spill")  # Also says if it is not a folder.

    def stage(self, name: str, total: int | None = None) -> Stage:
        return Stage(self._progress, name, total)

    def column(self, dtype: DTypeLike, share: float = COLUMN_SHARE) -> Column:
        """An array that spills when it outgrows this share of the budget."""
        return Column(dtype, int(share * self.memory), self.folder)

    def join(
        self, dtype: DTypeLike, parts: Iterable[NDArray[Any]], share: float = COLUMN_SHARE
    ) -> NDArray[Any]:
        """The parts end to end, in one flat array that may be mapped."""
        column = self.column(dtype, share)
        for part in parts:
            column.extend(part)
        return column.finish()

    def threads_for(self, task_bytes: int = USUAL_TASK_BYTES) -> int:
        """As many threads as the budget allows if each task holds this much; any allows two."""
        return min(self.threads, max(self.memory // max(TASKS_PER_THREAD * task_bytes, 1), 2))

    def reduce(
        self,
        work: Callable[[Shared, Item], Result],
        shared: Shared,
        shards: Iterable[Item],
        collect: Callable[[Result], object],
        task_bytes: int = USUAL_TASK_BYTES,
    ) -> None:
        """Hands `work(shared, shard)` to `collect` in the shards' order, from threads or a cluster.

        `work` may run twice or on another machine, so it must change nothing, and it must pickle,
        as must what it takes and gives.
        """
        if self._client is None:
            for_each(partial(work, shared), shards, self.threads_for(task_bytes), collect)
        else:
            from lexsel.cluster import reduce_on

            reduce_on(self._client, work, shared, shards, collect)

    def report_loss(self, loss: str) -> None:
        """Warns, once, that the budget has changed the result."""
        if loss not in self.losses:
            self.losses.append(loss)
            budget = spell_size(self.memory)
            warnings.warn(f"{loss}, to stay within memory={budget}", stacklevel=2)
