"""Parallel text as the native passes read it, cut into chunks of similar cost."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment._lattice import MAX_LENGTH, Lattice, Tables, Text
from lexsel.errors import LexselError
from lexsel.text._encoder import count
from lexsel.text.corpus import Corpus

# A word costs about as much as this many cells of the trellis, and a chunk takes some 30 ms.
CELLS_PER_WORD = 30
CELLS_PER_CHUNK = 8_000_000


@dataclass(frozen=True)
class Side:
    """Sentences, and a `WORD` for each word of their vocabulary."""

    corpus: Corpus
    words: NDArray[Any]


class Bitext:
    """Two sides with equally many sentences. Only the `alignable` pairs reach native code."""

    def __init__(self, source: Side, target: Side) -> None:
        if len(source.corpus) != len(target.corpus):
            raise LexselError(
                f"the source text has {len(source.corpus):,} sentences but the target text has "
                f"{len(target.corpus):,}; parallel text needs one translation for each"
            )
        self.sides = (source, target)
        self.lengths = np.stack([np.diff(side.corpus.offsets) for side in self.sides])
        has_words = self.lengths.min(axis=0) > 0
        self.alignable = np.flatnonzero(has_words & (self.lengths.max(axis=0) <= MAX_LENGTH))
        self._texts = [Text(s.words, s.corpus.tokens, s.corpus.offsets) for s in self.sides]

    def __len__(self) -> int:
        return len(self.sides[0].corpus)

    def word_counts(self, pairs: NDArray[np.int64]) -> list[NDArray[np.int64]]:
        """How often each word of each side occurs in these pairs."""
        is_chosen = np.zeros(len(self), bool)
        is_chosen[pairs] = True
        return [
            count(side.corpus.tokens[is_chosen.repeat(lengths)], len(side.words))
            for side, lengths in zip(self.sides, self.lengths, strict=True)
        ]

    def costs(self, pairs: NDArray[np.int64]) -> NDArray[np.int64]:
        source, target = self.lengths[:, pairs]
        costs: NDArray[np.int64] = source * target + CELLS_PER_WORD * (source + target)
        return costs

    def chunks(self, pairs: NDArray[np.int64]) -> list[NDArray[np.int64]]:
        chunk_of_pair = np.cumsum(self.costs(pairs)) // CELLS_PER_CHUNK
        return np.split(pairs, np.flatnonzero(np.diff(chunk_of_pair)) + 1) if len(pairs) else []

    def lattice(self, tables: Tables, pairs: NDArray[np.int64]) -> Lattice:
        """Working memory that is large enough for these pairs."""
        source, target = self._texts
        return Lattice(tables, source, target, self.lengths[:, pairs].max())
