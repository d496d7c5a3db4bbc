import numpy as np
from numpy.typing import NDArray

def train(
    weights: NDArray[np.float32],
    scalars: NDArray[np.float32],
    dim: int,
    records: NDArray[np.void],
    mirrored: bool,
    rate: float,
) -> float: ...
