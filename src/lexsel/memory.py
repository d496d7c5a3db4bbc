"""Arrays laid out for the vector kernels."""

import math
import mmap
from contextlib import suppress
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

HUGE_PAGE = 2 << 20
FLOAT_BYTES = 4

Scalar = TypeVar("Scalar", bound=np.generic)


def round_up(value: int, multiple: int) -> int:
    return -(-value // multiple) * multiple


def aligned_zeros(shape: tuple[int, ...], dtype: type[Scalar]) -> NDArray[Scalar]:
    """Zeros that start on a page, and sit on huge pages where the system has them.

    Training reads rows at random, and on small pages nearly every row would miss the TLB.
    """
    count = math.prod(shape)
    size = count * np.dtype(dtype).itemsize
    is_large = size >= HUGE_PAGE // 2
    length = round_up(size, HUGE_PAGE) + HUGE_PAGE if is_large else size + 1
    pages = mmap.mmap(-1, length, flags=mmap.MAP_PRIVATE)
    offset = 0
    if is_large and hasattr(mmap, "MADV_HUGEPAGE"):
        offset = -np.frombuffer(pages, np.uint8).ctypes.data % HUGE_PAGE
        with suppress(OSError):  # A kernel built without huge pages refuses the advice.
            pages.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(pages, dtype, count, offset).reshape(shape)
