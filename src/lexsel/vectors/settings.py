"""Everything that decides which vectors a corpus yields."""

from dataclasses import dataclass

import numpy as np

from lexsel.errors import check_choice, check_integer, check_number
from lexsel.vectors._word2vec import MAX_DIM, MAX_WINDOW

METHODS = ("skipgram", "cbow", "glove")


@dataclass(kw_only=True)
class Settings:
    """The options of `train_vectors`, checked on creation."""

    method: str = "skipgram"
    dim: int = 100
    window: int = 5
    epochs: int = 5
    min_count: int = 5
    rate: float = 0.025
    negatives: int = 5
    sample: float = 1e-3
    x_max: float = 10.0
    seed: int = 1

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        self.dim = check_integer("dim", self.dim, 1, MAX_DIM)
        self.window = check_integer("window", self.window, 1, MAX_WINDOW)
        self.epochs = check_integer("epochs", self.epochs, 1, 100_000)
        self.min_count = check_integer("min_count", self.min_count, 0, 2**63 - 1)
        self.rate = check_number("rate", self.rate, 1e-9, 1e9)
        self.negatives = check_integer("negatives", self.negatives, 1, 1000)
        self.sample = check_number("sample", self.sample, 0, 1)
        self.x_max = check_number("x_max", self.x_max, 1e-3, 1e9)
        self.seed = check_integer("seed", self.seed, 0, 2**64 - 1)

    def random(self, epoch: int) -> np.random.Generator:
        """An epoch's own stream, so that a resumed run draws the same. Epoch 0 is the set-up."""
        return np.random.default_rng([self.seed, epoch])
