"""The mutual information of neighbouring classes, and the terms that it is a sum of.

With f(n) = n log n, a table of bigram counts with total N holds N times its mutual information as

    f(N) + the sum of f over its cells - the sum of f over its row and column totals.
"""

import math

import numpy as np
from numpy.typing import NDArray

from lexsel.jit import kernel

Counts = NDArray[np.int64]

TABULATED = 4096  # Most counts are smaller, and the table stays in the first-level cache.
_N_LOG_N = np.arange(TABULATED) * np.log(np.maximum(np.arange(TABULATED), 1))


@kernel
def n_log_n(count: int) -> float:
    return _N_LOG_N[count] if count < TABULATED else count * math.log(count)


def mutual_information(bigrams: Counts) -> float:
    """In bits, between the row and the column of a table of counts."""
    rows, columns = np.nonzero(bigrams)
    shares = bigrams / max(bigrams.sum(), 1)
    expected = shares.sum(axis=1)[rows] * shares.sum(axis=0)[columns]
    return float(shares[rows, columns] @ np.log2(shares[rows, columns] / expected))
