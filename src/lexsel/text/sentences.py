"""Sentences as word ids, and the shards that stages take them in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

TOKENS_PER_SHARD = 500_000

RARE_WORD = "\ufffd"
"""Stands for all the words that a corpus has no room for."""


@dataclass(frozen=True)
class Sentences:
    """Sentence n is `tokens[offsets[n]:offsets[n + 1]]`.

    The arrays may be mapped and larger than memory, so arithmetic on them goes shard by shard.
    """

    tokens: NDArray[np.uint32]
    offsets: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    def part(self, start: int, stop: int) -> "Sentences":
        offsets = self.offsets[start : stop + 1]
        return Sentences(self.tokens[offsets[0] : offsets[-1]], offsets - offsets[0])

    def select(self, is_chosen: NDArray[np.bool_]) -> "Sentences":
        lengths = self.lengths()
        return _of_lengths(self.tokens[is_chosen.repeat(lengths)], lengths[is_chosen])

    def shard_spans(self, size: int = TOKENS_PER_SHARD) -> list[tuple[int, int]]:
        """The (start, stop) of runs of whole sentences, each with about `size` tokens."""
        starts = np.searchsorted(self.offsets, np.arange(0, len(self.tokens), size))
        return list(pairwise(sorted({0, *starts.tolist(), len(self)})))

    def shards(self, size: int = TOKENS_PER_SHARD) -> Iterator["Sentences"]:
        return (self.part(*span) for span in self.shard_spans(size))


def concatenate(parts: Sequence[Sentences]) -> Sentences:
    tokens = np.concatenate([part.tokens for part in parts])
    return _of_lengths(tokens, np.concatenate([part.lengths() for part in parts]))


def _of_lengths(tokens: NDArray[np.uint32], lengths: NDArray[np.int64]) -> Sentences:
    return Sentences(tokens, np.append(0, np.cumsum(lengths)))
