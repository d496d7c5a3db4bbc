"""Counts how often each candidate stands beside each lemma."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsel.context.tables import SparseTable
from lexsel.lexicon.lexicon import Lexicon, offsets_of
from lexsel.lexicon.occurrences import SHARD_BYTES, Occurrences
from lexsel.parallel import for_each
from lexsel.tally import Tally, count_keys
from lexsel.text._word_index import EDGE
from lexsel.workspace import Workspace


@dataclass(frozen=True)
class NeighbourCounts:
    """One record for each (entry, context, candidate) that was seen, sorted in that order."""

    side: int
    entries: NDArray[np.int32]
    contexts: NDArray[np.int32]
    members: NDArray[np.uint8]
    counts: NDArray[np.int64]

    def table(self, weights: NDArray[np.float32], least: float = 0) -> SparseTable:
        """A table of the records whose weight is at `least` so far from zero."""
        keep = np.abs(weights) >= least
        entries = self.entries[keep]
        offsets = offsets_of(entries, int(entries.max(initial=-1)) + 1)
        return SparseTable(
            self.side, offsets, self.contexts[keep], self.members[keep], weights[keep]
        )


def count_neighbours(
    lexicon: Lexicon, occurrences: Occurrences, side: int, workspace: Workspace, least: int = 1
) -> NeighbourCounts:
    """Counts by the word before, if `side` is -1, or by the word after; from `least` up."""
    candidate_entries = lexicon.candidate_entries().astype(np.int64)
    span = lexicon.source.lemma_count - EDGE

    def count(shard: Occurrences) -> NDArray[Any]:
        tokens = shard.tokens[shard.positions + side]
        contexts = np.where(tokens >= 0, lexicon.source.lemmas[tokens >> 1], tokens)
        entries = candidate_entries[shard.candidates]
        members = shard.candidates - lexicon.candidate_offsets[entries]
        return count_keys((entries * span + contexts - EDGE) << 8 | members)

    tally = Tally("neighbours of linked words", workspace)
    for_each(count, occurrences.shards(), workspace.threads_for(SHARD_BYTES), tally.add)
    keys, counts = tally.drain_sorted()
    keys, counts = keys[counts >= least], counts[counts >= least]
    entries, contexts = np.divmod(keys >> 8, span)
    return NeighbourCounts(
        side,
        entries.astype(np.int32),
        (contexts + EDGE).astype(np.int32),
        keys.astype(np.uint8),
        counts,
    )
