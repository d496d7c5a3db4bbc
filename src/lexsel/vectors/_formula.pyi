import numpy as np
from numpy.typing import NDArray

def prepare_matrix(
    matrix: NDArray[np.float32],
) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...
