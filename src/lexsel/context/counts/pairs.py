"""The counts as sparse matrices, and the arithmetic that several estimators do with them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from lexsel.context.training_data import TrainingData
from lexsel.jit import kernel
from lexsel.lexicon.lexicon import Lexicon

Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Pairs:
    """Pairs of an entry and a context, with the counts of their translations."""

    entries: Indices
    contexts: Indices
    totals: Indices
    translations: csr_array  # A row for each pair, and a column for each candidate of the lexicon.

    @classmethod
    def of(cls, data: TrainingData) -> "Pairs":
        """All that were seen, sorted by entry and then by context."""
        counts, offsets = data.counts, data.lexicon.candidate_offsets
        entries = counts.pairs.groups()
        candidates = offsets[entries[counts.pairs.item_lists()]] + counts.members
        translations = csr_array(
            (counts.counts.astype(np.int64), candidates, counts.pairs.item_offsets),
            shape=(len(entries), offsets[-1]),
        )
        return cls(entries, counts.pairs.contexts.astype(np.int64), counts.totals(), translations)

    @classmethod
    def of_ambiguous(cls, data: TrainingData) -> "Pairs":
        pairs = cls.of(data)
        return pairs.take(np.flatnonzero(pairs.is_ambiguous(data.lexicon)))

    def is_ambiguous(self, lexicon: Lexicon) -> NDArray[np.bool_]:
        """Whether the entry was seen with several translations. If not, all contexts are alike."""
        is_seen = self.translations.sum(axis=0) > 0
        return np.bincount(lexicon.candidate_entries(), is_seen)[self.entries] > 1

    def take(self, rows: Indices) -> "Pairs":
        columns = self.entries, self.contexts, self.totals, self.translations
        return Pairs(*(column[rows] for column in columns))

    def distributions(self) -> csr_array:
        """P(t | s, c), unsmoothed."""
        return diags_array(1 / self.totals) @ self.translations


def grouping(groups: NDArray[np.integer], count: int) -> csr_array:
    """The matrix that adds up rows by their group, and leaves out those with a negative one."""
    rows = np.flatnonzero(groups >= 0)
    return csr_array((np.ones_like(rows), (groups[rows], rows)), shape=(count, len(groups)))


def flat_arrays(matrix: csr_array, dtype: type[np.number]) -> tuple[Indices, Indices, NDArray[Any]]:
    """A matrix's offsets, columns and values in fixed types, so that a kernel compiles once."""
    matrix = matrix.tocsr().sorted_indices()
    return (
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int64),
        matrix.data.astype(dtype),
    )


class Product:
    """The dot products of one sparse matrix's rows with another's, a few dense rows at a time."""

    def __init__(self, left: csr_array, right: csr_array) -> None:
        self._left = flat_arrays(left, np.float32)
        self._right = flat_arrays(right.T, np.float32)
        self._width = right.shape[0]

    def rows(self, start: int, stop: int) -> NDArray[np.float32]:
        out = np.zeros((stop - start, self._width), np.float32)
        _multiply(start, self._left, self._right, out)
        return out


def highest(scores: NDArray[np.float32], count: int) -> tuple[Indices, Indices]:
    """The rows and columns of each row's `count` highest positive scores, sorted by row."""
    if count >= scores.shape[1]:
        rows, columns = np.nonzero(scores > 0)
        return rows, columns
    top = np.argpartition(-scores, count, axis=1)[:, :count]
    rows, places = np.nonzero(np.take_along_axis(scores, top, axis=1) > 0)
    return rows, top[rows, places]


@kernel
def _multiply(
    start: int,
    left: tuple[Indices, Indices, NDArray[np.float32]],
    right: tuple[Indices, Indices, NDArray[np.float32]],
    out: NDArray[np.float32],
) -> None:
    left_offsets, inners, factors = left
    right_offsets, columns, values = right
    for row in range(len(out)):
        for item in range(left_offsets[start + row], left_offsets[start + row + 1]):
            inner, factor = inners[item], factors[item]
            for other in range(right_offsets[inner], right_offsets[inner + 1]):
                out[row, columns[other]] += factor * values[other]
