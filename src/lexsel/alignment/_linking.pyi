from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment._lattice import Lattice

LINK: np.dtype[Any]

def find_links(
    lattice: Lattice, pairs: NDArray[np.int64], method: int, threshold: float, attach: bool
) -> tuple[NDArray[Any], NDArray[np.int64]]: ...
def format_links(
    offsets: NDArray[np.int64],
    source: NDArray[np.uint16],
    target: NDArray[np.uint16],
    probability: NDArray[np.float32] | None,
) -> bytearray: ...
