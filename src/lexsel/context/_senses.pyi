from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lexsel.context.senses import Rates
from lexsel.context.tables import SparseTable, Window
from lexsel.lexicon.lexicon import Lexicon

LESSON: np.dtype[np.void]

class Learner:
    def __init__(
        self,
        lexicon: Lexicon,
        window: Window,
        words: NDArray[np.float32],
        senses: NDArray[np.float32],
        candidate_rows: NDArray[np.int32],
        sparse: Sequence[SparseTable],
        tokens: NDArray[np.int32],
        group_weights: Sequence[float],
        rates: Rates,
    ) -> None: ...
    def learn(self, lessons: NDArray[np.void], seed: int) -> None: ...
