"""Skip-gram and CBOW with negative sampling."""

import threading
from functools import partial

import numpy as np
from numpy.typing import NDArray

from lexsel.errors import LexselError
from lexsel.parallel import for_each, spans
from lexsel.progress import Stage
from lexsel.text.corpus import Corpus
from lexsel.vectors import _word2vec
from lexsel.vectors.settings import Settings
from lexsel.vectors.trainer import Trainer, new_weights, weight_bytes

PIECE_TOKENS = 2048  # An epoch takes the pieces in random order, each at one rate.
PRODUCTS_PER_TASK = 1_000_000_000  # Some 100 ms.
NOISE_POWER = 0.75
SMALL_CORPUS = 100_000
MAX_OWN_BYTES = 64_000_000  # For two threads' copies, and what each was when last merged.
MIN_OWN_COUNT = 50


class Word2Vec(Trainer):
    """Threads share the weights without locks, so only one thread repeats its result exactly."""

    def __init__(self, corpus: Corpus, words: int, settings: Settings, threads: int) -> None:
        self._settings = settings
        self._threads = threads
        counts = corpus.counts[:words]
        sampler = _word2vec.Sampler(
            corpus.tokens,
            corpus.offsets,
            keep_chances(counts, settings.sample),
            _word2vec.alias_table(counts**NOISE_POWER),
            settings.window,
            settings.negatives,
        )
        self._pieces = cut_pieces(corpus.offsets)
        self._weights = new_weights(words, settings, random_sides=1, scale=1)
        self.state = {"weights": self._weights}
        self.work_per_epoch = len(self._pieces)
        self._new_worker = partial(
            _word2vec.Worker,
            sampler,
            self._weights,
            settings.dim,
            settings.method == "cbow",
            own_rows(counts, settings, threads),
        )

    def run_epoch(self, epoch: int, stage: Stage) -> float:
        settings = self._settings
        random = settings.random(epoch)
        pieces = random.permutation(self._pieces)
        seeds = random.integers(2**64, size=len(pieces), dtype=np.uint64)
        rates = falling_rates(pieces[:, 1] - pieces[:, 0], epoch, settings)
        totals = np.zeros(2)
        workers: dict[int, _word2vec.Worker] = {}  # Each thread's copies stay in its core's cache.

        def train(span: tuple[int, int]) -> tuple[int, tuple[float, int]]:
            task, thread = slice(*span), threading.get_ident()
            worker = workers[thread] = workers.get(thread) or self._new_worker()
            return len(pieces[task]), worker.train(pieces[task], seeds[task], rates[task])

        def collect(finished: tuple[int, tuple[float, int]]) -> None:
            stage.advance(finished[0])
            totals[:] += finished[1]

        for_each(train, spans(len(pieces), self._pieces_per_task()), self._threads, collect)
        for worker in workers.values():
            worker.merge_all()
        loss, predictions = totals.tolist()
        if not predictions:
            raise LexselError(
                f"epoch {epoch} found no two words in one sentence; "
                "use longer sentences, a lower min_count or a higher sample"
            )
        return float(loss / predictions)

    def _pieces_per_task(self) -> int:
        settings = self._settings
        products = PIECE_TOKENS * settings.window * (settings.negatives + 1) * max(settings.dim, 64)
        return max(1, min(PRODUCTS_PER_TASK // products, len(self._pieces) // (8 * self._threads)))

    def vectors(self, start: int, stop: int) -> NDArray[np.float32]:
        return self._weights[0, start:stop, : self._settings.dim]


def own_rows(counts: NDArray[np.int64], settings: Settings, threads: int) -> int:
    """How many of the most frequent rows each thread copies. The least is one.

    Copies all move the same way, so the sum of more than two overshoots. Averaging them instead
    slows their learning enough to cost quality, so more threads share their rows.
    """
    room = MAX_OWN_BYTES // (4 * weight_bytes(1, settings))
    frequent = np.count_nonzero(counts[:room] >= MIN_OWN_COUNT)
    return max(int(frequent), 1) if threads == 2 else 1


def keep_chances(counts: NDArray[np.int64], sample: float) -> NDArray[np.uint32]:
    """Each word's chance, out of 2^32, to survive subsampling, up to the first that always does."""
    # In a tiny corpus every word has a large share, and the usual rule would drop nearly all.
    ratio = (sample or 1) * max(counts.sum(), SMALL_CORPUS) / counts
    chances = np.sqrt(ratio) + ratio
    return np.asarray(np.append(chances[chances < 1], 1) * (2**32 - 1), np.uint32)


def cut_pieces(offsets: NDArray[np.int64]) -> NDArray[np.int64]:
    """Rows of (start, stop, first sentence) that cover the tokens. Only long sentences are cut."""
    marks = np.arange(0, offsets[-1], PIECE_TOKENS)
    sentence_starts = offsets[np.searchsorted(offsets, marks)]
    cuts = np.where(sentence_starts - marks < PIECE_TOKENS, sentence_starts, marks)
    cuts = np.union1d(cuts, offsets[-1:])
    return np.column_stack([cuts[:-1], cuts[1:], np.searchsorted(offsets, cuts[:-1], "right") - 1])


def falling_rates(sizes: NDArray[np.int64], epoch: int, settings: Settings) -> NDArray[np.float64]:
    """The rate at the middle of each of an epoch's pieces, on a line that ends at zero."""
    share_of_epoch = (np.cumsum(sizes) - sizes / 2) / sizes.sum()
    return np.asarray(settings.rate * (1 - (epoch - 1 + share_of_epoch) / settings.epochs))
