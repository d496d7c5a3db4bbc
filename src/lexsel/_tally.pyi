from typing import Any

import numpy as np
from numpy.typing import NDArray

COUNT: np.dtype[Any]

class KeyCounts:
    def __len__(self) -> int: ...
    def add(self, counts: NDArray[Any]) -> None: ...
    def to_array(self) -> NDArray[Any]: ...
