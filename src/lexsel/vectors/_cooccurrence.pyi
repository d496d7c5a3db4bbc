import numpy as np
from numpy.typing import NDArray

from lexsel.text.corpus import Corpus

RECORD: np.dtype[np.void]

class Counter:
    def __init__(
        self,
        corpus: Corpus,
        rows: NDArray[np.uint32],
        occurrences: NDArray[np.int64],
        blocks: int,
        window: int,
        x_max: float,
    ) -> None: ...
    def count(self, block: int, seed: int) -> list[NDArray[np.void]]: ...
