import numpy as np
from numpy.typing import NDArray

MAX_DIM: int
MAX_WINDOW: int

def alias_table(weights: NDArray[np.floating]) -> NDArray[np.uint32]: ...

class Sampler:
    def __init__(
        self,
        tokens: NDArray[np.uint32],
        offsets: NDArray[np.int64],
        keep: NDArray[np.uint32],
        noise: NDArray[np.uint32],
        window: int,
        negatives: int,
    ) -> None: ...
    def draw(
        self, piece: NDArray[np.int64], seed: int
    ) -> tuple[NDArray[np.uint32], NDArray[np.int32], NDArray[np.uint32]]: ...

class Worker:
    def __init__(
        self,
        sampler: Sampler,
        weights: NDArray[np.float32],
        dim: int,
        cbow: bool,
        own_rows: int,
    ) -> None: ...
    def train(
        self, pieces: NDArray[np.int64], seeds: NDArray[np.uint64], rates: NDArray[np.float64]
    ) -> tuple[float, int]: ...
    def merge_all(self) -> None: ...
