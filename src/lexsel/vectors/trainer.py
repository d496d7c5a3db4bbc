"""What the training methods have in common."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from lexsel.memory import FLOAT_BYTES, aligned_zeros, round_up
from lexsel.progress import Stage
from lexsel.vectors.settings import Settings

LINE_FLOATS = 16


class Trainer(ABC):
    """One method's parameters, and the way it improves them."""

    state: dict[str, NDArray[np.float32]]
    """All that an epoch changes."""

    work_per_epoch: int
    """How far `run_epoch` advances its stage."""

    @abstractmethod
    def run_epoch(self, epoch: int, stage: Stage) -> float:
        """Runs the epoch with this number, counted from 1, and returns its mean loss."""

    @abstractmethod
    def vectors(self, start: int, stop: int) -> NDArray[np.float32]:
        """The vectors of these words, as they stand."""


def weight_bytes(rows: int, settings: Settings) -> int:
    """The size of `new_weights`."""
    return 2 * rows * round_up(settings.dim, LINE_FLOATS) * FLOAT_BYTES


def new_weights(
    rows: int, settings: Settings, random_sides: int, scale: float
) -> NDArray[np.float32]:
    """Two matrices whose rows are padded with zeros to whole cache lines.

    The first `random_sides` are uniform within `scale / dim` of zero, and the rest are zero.
    """
    weights = aligned_zeros((2, rows, round_up(settings.dim, LINE_FLOATS)), np.float32)
    drawn = weights[:random_sides]
    settings.random(0).random(dtype=np.float32, out=drawn)
    drawn -= 0.5
    drawn *= 2 * scale / settings.dim
    drawn[..., settings.dim :] = 0
    return weights
