from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment.parameters import Parameters

JUMPS: int
MAX_LENGTH: int

class Tables:
    def __init__(self, parameters: Parameters) -> None: ...

class Text:
    def __init__(
        self, words: NDArray[Any], tokens: NDArray[np.uint32], offsets: NDArray[np.int64]
    ) -> None: ...

class Lattice:
    def __init__(self, tables: Tables, source: Text, target: Text, longest: int) -> None: ...
