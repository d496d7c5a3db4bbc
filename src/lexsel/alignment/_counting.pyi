from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment._lattice import Lattice

ONE: int
PAIR: np.dtype[Any]

def expected_counts(
    lattice: Lattice, pairs: NDArray[np.int64], is_hmm: bool
) -> tuple[NDArray[Any], NDArray[np.int64]]: ...
