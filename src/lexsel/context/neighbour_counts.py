"""Counts how often each candidate stands beside each lemma."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexsel.context.tables import SparseTable
from lexsel.lexicon.lexicon import Lexicon, offsets_of
from lexsel.lexicon.occurrences import Occurrences
from lexsel.text._word_index import EDGE


@dataclass(frozen=True)
class NeighbourCounts:
    """One record for each (entry, context, candidate) that was seen, sorted in that order."""

    side: int
    entries: NDArray[np.int32]
    contexts: NDArray[np.int32]
    members: NDArray[np.uint8]
    counts: NDArray[np.int64]

    def table(self, weights: NDArray[np.float32], keep: NDArray[np.bool_]) -> SparseTable:
        """A table with the records to keep, given a weight for every record."""
        entries = self.entries[keep]
        offsets = offsets_of(entries, int(entries.max(initial=-1)) + 1)
        return SparseTable(
            self.side, offsets, self.contexts[keep], self.members[keep], weights[keep]
        )


def count_neighbours(lexicon: Lexicon, occurrences: Occurrences, side: int) -> NeighbourCounts:
    """Counts by the word before, if `side` is -1, or by the word after."""
    tokens = occurrences.tokens[occurrences.positions + side]
    contexts = np.where(tokens >= 0, lexicon.source.lemmas[tokens >> 1], tokens).astype(np.int64)
    entries = lexicon.candidate_entries()[occurrences.candidates].astype(np.int64)
    members = occurrences.candidates - lexicon.candidate_offsets[entries]
    span = lexicon.source.lemma_count - EDGE
    keys, counts = np.unique((entries * span + contexts - EDGE) << 8 | members, return_counts=True)
    entries, contexts = np.divmod(keys >> 8, span)
    return NeighbourCounts(
        side,
        entries.astype(np.int32),
        (contexts + EDGE).astype(np.int32),
        keys.astype(np.uint8),
        counts,
    )
