"""GloVe, fitted by AdaGrad."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from lexsel.errors import LexselError
from lexsel.parallel import for_each
from lexsel.progress import Stage
from lexsel.vectors import _glove
from lexsel.vectors.cooccurrence import Cooccurrences
from lexsel.vectors.settings import Settings
from lexsel.vectors.trainer import Trainer, new_weights


class Glove(Trainer):
    """A round trains tiles that share no word and no context, so threads change nothing."""

    def __init__(self, counts: Cooccurrences, settings: Settings, threads: int) -> None:
        if not len(counts):
            raise LexselError(
                "counting found no two words in one sentence; "
                "use longer sentences or a lower min_count"
            )
        self._counts = counts
        self._settings = settings
        self._threads = min(threads, counts.blocks)
        self._weights = new_weights(counts.row_count, settings, random_sides=2, scale=0.5)
        # A bias and two sums of squares, which start at one to make the first step the rate.
        self._scalars = np.tile(np.array([0, 1, 1], np.float32), (2, counts.row_count, 1))
        self.state = {"weights": self._weights, "scalars": self._scalars}
        self.work_per_epoch = counts.blocks

    def run_epoch(self, epoch: int, stage: Stage) -> float:
        losses: list[float] = []
        for shift in self._settings.random(epoch).permutation(self._counts.blocks).tolist():
            # The threads draw on one iterator, so that none waits long for the others to finish.
            blocks = [iter(range(self._counts.blocks))] * self._threads
            for_each(partial(self._train_share, shift), blocks, self._threads, losses.extend)
            stage.advance()
        return math.fsum(losses) / len(self._counts)  # An exact sum, the same in any order.

    def _train_share(self, shift: int, word_blocks: Iterator[int]) -> list[float]:
        """Trains one thread's tiles of a diagonal, and returns their losses."""
        blocks, dim, rate = self._counts.blocks, self._settings.dim, self._settings.rate
        losses = []
        for block in word_blocks:
            records, mirrored = self._counts.tile(block, (block + shift) % blocks)
            losses.append(_glove.train(self._weights, self._scalars, dim, records, mirrored, rate))
        return losses

    def vectors(self, start: int, stop: int) -> NDArray[np.float32]:
        words, contexts = self._weights[:, self._counts.rows[start:stop], : self._settings.dim]
        return np.asarray(words + contexts)
