"""GloVe's co-occurrence matrix, cut into tiles that threads can train without meeting."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lexsel.memory import round_up
from lexsel.parallel import for_each, spans
from lexsel.progress import Stage
from lexsel.text._encoder import renumber
from lexsel.text.corpus import Corpus
from lexsel.text.sentences import Sentences
from lexsel.vectors._cooccurrence import CELL, RECORD, count_shard, merge_block
from lexsel.vectors.settings import Settings
from lexsel.workspace import LARGE_SHARE, Workspace

TOKENS_PER_TILE = 16_384
MAX_BLOCKS = 256
PAIRS_PER_SHARD = 20_000_000  # Its tokens times the window.
BYTES_PER_PAIR = 4  # While a shard of running text is counted.
BREAK, NO_ROW = -1, -2

Runs: TypeAlias = tuple[NDArray[np.void], NDArray[np.int64]]
"""Records, and where each run of them starts."""


class Cooccurrences:
    """Words are dealt to blocks like cards, so that all blocks have like frequencies.

    Word w has the row `rows[w]`, and the rows of one block lie together. The matrix is symmetric,
    so only the tiles on and above its diagonal are held.
    """

    def __init__(
        self, corpus: Corpus, words: int, settings: Settings, workspace: Workspace
    ) -> None:
        side = math.isqrt(len(corpus.tokens) // TOKENS_PER_TILE)
        self.blocks = min(round_up(max(side, 1), 4), MAX_BLOCKS)
        self.row_count = round_up(words, self.blocks)
        self._block_size = self.row_count // self.blocks
        rank_in_block, block = np.divmod(np.arange(words), self.blocks)
        self.rows = (block * self._block_size + rank_in_block).astype(np.uint32)
        shards = self._count_shards(corpus, settings.window, workspace)
        self._records, self._tile_starts = self._merge(shards, settings, workspace)

    def __len__(self) -> int:
        """The number of cells that are not zero."""
        return 2 * len(self._records) - int(np.diff(self._tile_starts).trace())

    def tile(self, word_block: int, context_block: int) -> tuple[NDArray[np.void], bool]:
        """A tile's records, and whether they are mirrored: contexts as rows, words as columns."""
        low, high = sorted((word_block, context_block))
        start, stop = self._tile_starts[low, high : high + 2].tolist()
        return self._records[start:stop], word_block > context_block

    def _count_shards(self, corpus: Corpus, window: int, workspace: Workspace) -> Runs:
        """Shards overlap by a window, so that a sentence of any length can be cut."""
        text = self._rows_and_breaks(corpus, window, workspace)
        length = len(text) - 2 * window
        count = round_up(math.ceil(length * window / PAIRS_PER_SHARD), 4)
        size = math.ceil(length / count)
        shards = [text[start : stop + 2 * window] for start, stop in spans(length, size)]
        cells = _RunWriter(CELL, workspace, workspace.stage("Counting", len(shards)))
        layout = self.blocks, self._block_size, window
        workspace.reduce(_count, layout, shards, cells.add, size * window * BYTES_PER_PAIR)
        return cells.finish()

    def _rows_and_breaks(
        self, corpus: Corpus, margin: int, workspace: Workspace
    ) -> NDArray[np.uint32]:
        rows = np.full(len(corpus.vocabulary), NO_ROW, np.int32)
        rows[: len(self.rows)] = self.rows

        def rewrite(shard: Sentences) -> NDArray[np.int32]:
            part = np.insert(renumber(shard.tokens, rows).view(np.int32), shard.offsets[1:], BREAK)
            return np.asarray(part[part != NO_ROW])

        text = workspace.column(np.int32)
        text.extend(np.full(margin, BREAK))
        for_each(rewrite, corpus.shards(), workspace.threads_for(), text.extend)
        text.extend(np.full(margin, BREAK))
        return text.finish().view(np.uint32)

    def _merge(self, shards: Runs, settings: Settings, workspace: Workspace) -> Runs:
        seeds = settings.random(0).integers(2**63, size=self.blocks).tolist()
        records = _RunWriter(RECORD, workspace, workspace.stage("Adding up counts", self.blocks))
        most_bytes = int(np.diff(shards[1]).sum(axis=0).max()) * RECORD.itemsize

        def merge(block: int) -> Runs:
            return merge_block(*shards, block, self._block_size, settings.x_max, seeds[block])

        for_each(merge, range(self.blocks), workspace.threads_for(most_bytes), records.add)
        return records.finish()


class _RunWriter:
    """Joins records, with a row of starts for each part."""

    def __init__(self, dtype: np.dtype[np.void], workspace: Workspace, stage: Stage) -> None:
        self._records = workspace.column(dtype, LARGE_SHARE)
        self._starts: list[NDArray[np.int64]] = []
        self._stage = stage

    def add(self, part: Runs) -> None:
        self._starts.append(len(self._records) + part[1])
        self._records.extend(part[0])
        self._stage.advance()

    def finish(self) -> Runs:
        return self._records.finish(), np.array(self._starts)


def _count(layout: tuple[int, int, int], text: NDArray[np.uint32]) -> Runs:
    return count_shard(text, *layout)
