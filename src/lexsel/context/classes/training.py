"""Learns word classes from text."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexsel.context.classes.exchange import class_bigrams, exchange
from lexsel.context.classes.information import Counts, mutual_information
from lexsel.context.classes.merging import merges
from lexsel.context.classes.word_classes import WordClasses
from lexsel.errors import LexselError, check_integer
from lexsel.files import ENCODING, StrPath
from lexsel.progress import Progress
from lexsel.tally import Tally, count_keys
from lexsel.text.reading import TextReader, TextSource
from lexsel.text.sentences import Sentences
from lexsel.workspace import Workspace

if TYPE_CHECKING:
    from distributed import Client

MAX_CLASSES = 4096  # The time for merging grows with the cube of their number.
# Exchange alone cannot split a class, so it starts with more, and the worst are merged away.
SPARE_CLASSES = 100
BREAK = -1


def train_word_classes(
    text: TextSource,
    classes: int = 100,
    *,
    min_count: int = 5,
    tokenized: bool = False,
    encoding: str = ENCODING,
    threads: int | None = None,
    memory: int | str | None = None,
    work_dir: StrPath | None = None,
    client: "Client | None" = None,
    progress: Progress | None = None,
) -> WordClasses:
    """Groups the words of a file, or of any iterable of sentences, by the words beside them.

    Raw text is tokenized and its case folded. Lists of tokens, and `tokenized` text, stay as they
    are. Words seen under `min_count` times get no class. The result is the same on every run.
    """
    check_integer("classes", classes, 2, MAX_CLASSES)
    check_integer("min_count", min_count, 0, 2**63 - 1)
    workspace = Workspace(threads, memory, work_dir, client, progress)
    corpus = TextReader(workspace, encoding, tokenized).words(text)
    words = corpus.frequent_words(min_count)
    if classes > words:
        raise LexselError(
            f"classes={classes:,} is more than the {words:,} words that occur min_count="
            f"{min_count} times; lower either, or give more text"
        )
    bigrams = count_bigrams(with_breaks(corpus), words, workspace)
    numbers = find_classes(bigrams, classes, workspace)
    table = class_bigrams(bigrams, numbers)
    paths = _paths(table, workspace)
    names = list(islice(corpus.vocabulary, words))
    return WordClasses(
        {name: paths[number] for name, number in zip(names, numbers[:words], strict=True)},
        dict(zip(names, corpus.counts[:words].tolist(), strict=True)),
        mutual_information(table),
    )


def with_breaks(text: Sentences) -> Iterator[NDArray[np.int32]]:
    return (np.insert(shard.tokens.view(np.int32), shard.offsets, BREAK) for shard in text.shards())


def count_bigrams(
    runs: Iterable[NDArray[np.integer]], words: int, workspace: Workspace
) -> csr_array:
    """Counts neighbours in runs of ids, but not across a `BREAK`.

    All ids from `words` up share the last row and column.
    """
    tally = Tally("pairs of neighbouring words", workspace)
    workspace.reduce(_count_run, words, runs, tally.add)
    keys, counts = tally.drain_sorted()
    starts = np.searchsorted(keys, np.arange(words + 2) << 32)
    return csr_array((counts, keys & 0xFFFFFFFF, starts), shape=(words + 1, words + 1))


def _count_run(words: int, run: NDArray[np.integer]) -> NDArray[Any]:
    ids = np.minimum(run, words).astype(np.int64)
    keys = ids[:-1] << 32 | ids[1:]
    return count_keys(keys[keys >= 0])  # A break on either side sets the sign.


def find_classes(bigrams: csr_array, count: int, workspace: Workspace) -> NDArray[np.int64]:
    """A class below `count` for each word, most frequent first; the last word gets `count`."""
    stage = workspace.stage("Finding word classes")
    words = bigrams.shape[0] - 1
    spare = min(SPARE_CLASSES, words - count)
    classes = np.minimum(np.arange(words + 1), count + spare)
    exchange(bigrams, classes, stage)
    for kept, absorbed in islice(merges(class_bigrams(bigrams, classes)), spare):
        classes[classes == absorbed] = kept
    classes = np.unique(classes, return_inverse=True)[1]
    exchange(bigrams, classes, stage)
    return classes


def _paths(table: Counts, workspace: Workspace) -> list[str]:
    """Each class's way down the tree of merges."""
    stage = workspace.stage("Merging word classes", len(table) - 2)
    history = []
    for merge in merges(table):
        history.append(merge)
        stage.advance()
    paths = [""] * (len(table) - 1)
    for kept, absorbed in reversed(history):
        paths[kept], paths[absorbed] = paths[kept] + "0", paths[kept] + "1"
    return paths
