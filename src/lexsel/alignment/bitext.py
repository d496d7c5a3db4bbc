"""Parallel text as the native passes read it, cut into chunks of similar cost."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment._lattice import MAX_LENGTH, Lattice, Tables, Text
from lexsel.errors import LexselError
from lexsel.parallel import spans
from lexsel.text.sentences import Sentences, concatenate

# A word costs about as much as this many cells of the trellis, and a million take some 4 ms.
CELLS_PER_WORD = 30
LEAST_CHUNK_CELLS, MOST_CHUNK_CELLS = 2_000_000, 40_000_000
LEAST_CHUNKS = 16
PAIRS_PER_BLOCK = 200_000

EMPTY, TOO_LONG = "a side is empty", f"a side has over {MAX_LENGTH:,} tokens"

Words: TypeAlias = tuple[NDArray[Any], NDArray[Any]]
"""For each side, a `WORD` for each word id."""


class Skipped(NamedTuple):
    pairs: int
    first_line: int


@dataclass(frozen=True)
class Bitext:
    """Two sides with equally many sentences. Only the alignable pairs reach native code."""

    source: Sentences
    target: Sentences

    def __post_init__(self) -> None:
        if len(self.source) != len(self.target):
            raise LexselError(
                f"the source text has {len(self.source):,} sentences but the target text has "
                f"{len(self.target):,}; parallel text needs one translation for each"
            )

    def __len__(self) -> int:
        return len(self.source)

    def part(self, start: int, stop: int) -> "Bitext":
        return Bitext(self.source.part(start, stop), self.target.part(start, stop))

    def chunks(self) -> Iterator["Bitext"]:
        """Runs of pairs that cover the text, and depend on nothing else."""
        cells = min(max(self._total_cost() / LEAST_CHUNKS, LEAST_CHUNK_CELLS), MOST_CHUNK_CELLS)
        for _, block in self._blocks():
            spent = np.cumsum(block._costs())
            marks = np.linspace(0, spent[-1], round(spent[-1] / cells), endpoint=False)
            cuts = {0, *np.searchsorted(spent, marks).tolist(), len(block)}
            for span in pairwise(sorted(cuts)):
                yield block.part(*span)

    def sample(self, cells: int) -> "Bitext":
        """Pairs from all over the text that together cost about so many cells."""
        share = cells / max(self._total_cost(), 1)
        if share >= 1:
            return self
        sources, targets = [], []
        for start, block in self._blocks():
            # Multiples of the golden ratio spread evenly, yet fall in step with no pattern.
            is_chosen = np.arange(start, start + len(block)) * (5**0.5 - 1) / 2 % 1 < share
            sources.append(block.source.select(is_chosen))
            targets.append(block.target.select(is_chosen))
        return Bitext(concatenate(sources), concatenate(targets))

    def skipped(self) -> dict[str, Skipped]:
        """The pairs that cannot be aligned, by reason."""
        found: dict[str, Skipped] = {}
        for start, block in self._blocks():
            for reason, is_skipped in block._faults().items():
                if is_skipped.any():
                    count, first = found.get(reason, (0, start + int(is_skipped.argmax()) + 1))
                    found[reason] = Skipped(count + int(is_skipped.sum()), first)
        return found

    def is_alignable(self) -> NDArray[np.bool_]:
        is_empty, is_long = self._faults().values()
        return ~(is_empty | is_long)

    def lattice(self, tables: Tables, words: Words) -> tuple[Lattice, NDArray[np.int64]]:
        """The alignable pairs, after working memory that is large enough for them."""
        pairs = np.flatnonzero(self.is_alignable())
        source = Text(words[0], self.source.tokens, self.source.offsets)
        target = Text(words[1], self.target.tokens, self.target.offsets)
        return Lattice(tables, source, target, self._lengths()[:, pairs].max(initial=0)), pairs

    def _blocks(self) -> Iterator[tuple[int, "Bitext"]]:
        return ((span[0], self.part(*span)) for span in spans(len(self), PAIRS_PER_BLOCK))

    def _lengths(self) -> NDArray[np.int64]:
        return np.stack([self.source.lengths(), self.target.lengths()])

    def _faults(self) -> dict[str, NDArray[np.bool_]]:
        lengths = self._lengths()
        is_empty = lengths.min(axis=0) == 0
        return {EMPTY: is_empty, TOO_LONG: ~is_empty & (lengths.max(axis=0) > MAX_LENGTH)}

    def _costs(self) -> NDArray[np.int64]:
        source, target = self._lengths() * self.is_alignable()
        return np.asarray(source * target + CELLS_PER_WORD * (source + target))

    def _total_cost(self) -> int:
        return sum(int(block._costs().sum()) for _, block in self._blocks())
