"""Learns word classes from text."""

from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexsel.context.classes.exchange import class_bigrams, exchange
from lexsel.context.classes.information import Counts, mutual_information
from lexsel.context.classes.merging import merges
from lexsel.context.classes.word_classes import WordClasses
from lexsel.errors import LexselError, check_integer
from lexsel.files import ENCODING
from lexsel.parallel import spans
from lexsel.progress import Progress, Stage
from lexsel.text.reading import TextSource, read_words

MAX_CLASSES = 4096  # The time for merging grows with the cube of their number.
# Exchange alone cannot split a class, so it starts with more, and the worst are merged away.
SPARE_CLASSES = 100
TOKENS_PER_CHUNK = 4_000_000


def train_word_classes(
    text: TextSource,
    classes: int = 100,
    *,
    min_count: int = 5,
    tokenized: bool = False,
    encoding: str = ENCODING,
    threads: int | None = None,
    progress: Progress | None = None,
) -> WordClasses:
    """Groups the words of a file, or of any iterable of sentences, by the words beside them.

    Raw text is tokenized and its case folded. Lists of tokens, and `tokenized` text, stay as they
    are. Words seen under `min_count` times get no class. The result is the same on every run.
    """
    check_integer("classes", classes, 2, MAX_CLASSES)
    check_integer("min_count", min_count, 0, 2**63 - 1)
    corpus = read_words(text, tokenized, encoding, threads, progress)
    words = corpus.frequent_words(min_count)
    if classes > words:
        raise LexselError(
            f"classes={classes:,} is more than the {words:,} words that occur min_count="
            f"{min_count} times; lower either, or give more text"
        )
    bigrams = count_bigrams(corpus.tokens, corpus.offsets, words)
    numbers = find_classes(bigrams, classes, progress)
    table = class_bigrams(bigrams, numbers)
    paths = _paths(table, progress)
    names = list(islice(corpus.vocabulary, words))
    return WordClasses(
        {name: paths[number] for name, number in zip(names, numbers[:words], strict=True)},
        dict(zip(names, corpus.counts[:words].tolist(), strict=True)),
        mutual_information(table),
    )


def count_bigrams(
    tokens: NDArray[np.integer], sentence_starts: NDArray[np.int64], words: int
) -> csr_array:
    """Counts pairs within sentences. All ids from `words` up share the last row and column."""
    is_inner = np.ones(len(tokens) + 1, bool)
    is_inner[sentence_starts] = False
    bigrams = csr_array((words + 1, words + 1), dtype=np.int64)
    for start, stop in spans(len(tokens) - 1, TOKENS_PER_CHUNK):
        ids = np.minimum(tokens[start : stop + 1], words).astype(np.int64)
        keys = (ids[:-1] << 32 | ids[1:])[is_inner[start + 1 : stop + 1]]
        keys, counts = np.unique(keys, return_counts=True)
        bigrams += csr_array((counts, (keys >> 32, keys & 0xFFFFFFFF)), shape=bigrams.shape)
    return bigrams


def find_classes(bigrams: csr_array, count: int, progress: Progress | None) -> NDArray[np.int64]:
    """A class below `count` for each word, most frequent first; the last word gets `count`."""
    stage = Stage(progress, "Finding word classes")
    words = bigrams.shape[0] - 1
    spare = min(SPARE_CLASSES, words - count)
    classes = np.minimum(np.arange(words + 1), count + spare)
    exchange(bigrams, classes, stage)
    for kept, absorbed in islice(merges(class_bigrams(bigrams, classes)), spare):
        classes[classes == absorbed] = kept
    classes = np.unique(classes, return_inverse=True)[1]
    exchange(bigrams, classes, stage)
    return classes


def _paths(table: Counts, progress: Progress | None) -> list[str]:
    """Each class's way down the tree of merges."""
    stage = Stage(progress, "Merging word classes", len(table) - 2)
    history = []
    for merge in merges(table):
        history.append(merge)
        stage.advance()
    paths = [""] * (len(table) - 1)
    for kept, absorbed in reversed(history):
        paths[kept], paths[absorbed] = paths[kept] + "0", paths[kept] + "1"
    return paths
