import numpy as np
from numpy.typing import NDArray

RECORD: np.dtype[np.void]
CELL: np.dtype[np.void]

def count_shard(
    text: NDArray[np.uint32], blocks: int, block_size: int, window: int
) -> tuple[NDArray[np.void], NDArray[np.int64]]: ...
def merge_block(
    cells: NDArray[np.void],
    block_starts: NDArray[np.int64],
    block: int,
    block_size: int,
    x_max: float,
    seed: int,
) -> tuple[NDArray[np.void], NDArray[np.int64]]: ...
