"""GloVe's co-occurrence matrix, cut into tiles that threads can train without meeting."""

import math

import numpy as np
from numpy.typing import NDArray

from lexsel.memory import round_up
from lexsel.parallel import for_each
from lexsel.progress import Progress, Stage
from lexsel.text.corpus import Corpus
from lexsel.vectors._cooccurrence import Counter
from lexsel.vectors.settings import Settings

TOKENS_PER_TILE = 16_384
MAX_BLOCKS = 256


class Cooccurrences:
    """Words are dealt to blocks like cards, so that all blocks have like frequencies.

    Word w has the row `rows[w]`, and the rows of one block lie together. The matrix is symmetric,
    so only the tiles on and above its diagonal are held.
    """

    def __init__(
        self,
        corpus: Corpus,
        words: int,
        settings: Settings,
        threads: int,
        progress: Progress | None,
    ) -> None:
        side = math.isqrt(len(corpus.tokens) // TOKENS_PER_TILE)
        self.blocks = min(round_up(max(side, 1), 4), MAX_BLOCKS)
        self.row_count = round_up(words, self.blocks)
        rank_in_block, block = np.divmod(np.arange(words), self.blocks)
        self.rows = (block * (self.row_count // self.blocks) + rank_in_block).astype(np.uint32)
        occurrences = np.zeros(self.row_count, np.int64)
        occurrences[self.rows] = corpus.counts[:words]

        stage = Stage(progress, "Counting", self.blocks)
        counter = Counter(
            corpus, self.rows, occurrences, self.blocks, settings.window, settings.x_max
        )
        seeds = settings.random(0).integers(2**63, size=self.blocks).tolist()
        self._tiles: list[list[NDArray[np.void]]] = []

        def collect(tiles: list[NDArray[np.void]]) -> None:
            self._tiles.append(tiles)
            stage.advance()

        for_each(lambda job: counter.count(*job), enumerate(seeds), threads, collect)

    def __len__(self) -> int:
        """The number of cells that are not zero."""
        return sum(2 * sum(map(len, tiles)) - len(tiles[0]) for tiles in self._tiles)

    def tile(self, word_block: int, context_block: int) -> tuple[NDArray[np.void], bool]:
        """A tile's records, and whether they are mirrored: contexts as rows, words as columns."""
        low, high = sorted((word_block, context_block))
        return self._tiles[low][high - low], word_block > context_block
