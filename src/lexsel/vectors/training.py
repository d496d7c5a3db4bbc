"""Trains word vectors: from text to a corpus, then epoch by epoch."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from lexsel.budget import spell_size
from lexsel.errors import LexselError
from lexsel.files import ENCODING, StrPath, check_writable
from lexsel.parallel import spans
from lexsel.progress import Progress
from lexsel.text.corpus import Corpus
from lexsel.text.reading import TextReader, TextSource
from lexsel.vectors.checkpoint import Checkpoint
from lexsel.vectors.cooccurrence import Cooccurrences
from lexsel.vectors.glove import Glove
from lexsel.vectors.settings import Settings
from lexsel.vectors.trainer import Trainer, weight_bytes
from lexsel.vectors.vectors import Vectors
from lexsel.vectors.word2vec import Word2Vec
from lexsel.workspace import LARGE_SHARE, Workspace

if TYPE_CHECKING:
    from distributed import Client

WEIGHTS_SHARE = 0.7  # Of the memory budget.
SMALL_WEIGHTS = 100_000_000  # Bytes that any budget allows, as it does those of Python itself.
ROWS_PER_BLOCK = 4096

EpochReport: TypeAlias = Callable[[int, float], None]
"""Called with an epoch's number, counted from 1, and its mean loss."""


def train_vectors(
    text: TextSource,
    method: str = "skipgram",
    *,
    dim: int = 100,
    window: int | None = None,
    epochs: int | None = None,
    min_count: int = 5,
    rate: float | None = None,
    negatives: int = 5,
    sample: float = 1e-3,
    x_max: float = 10.0,
    seed: int = 1,
    tokenized: bool = False,
    encoding: str = ENCODING,
    threads: int | None = None,
    memory: int | str | None = None,
    work_dir: StrPath | None = None,
    client: "Client | None" = None,
    checkpoint: StrPath | None = None,
    progress: Progress | None = None,
    on_epoch: EpochReport | None = None,
) -> Vectors:
    """Trains "skipgram", "cbow" or "glove" vectors on a file, or on any iterable of sentences.

    Raw text is tokenized and its case folded. Lists of tokens, and `tokenized` text, stay as they
    are. `window`, `epochs` and `rate` default to 5, 5 and 0.025 for skip-gram, to 5, 5 and 0.05 for
    CBOW, and to 10, 15 and 0.05 for GloVe. `negatives` and `sample` are word2vec's, and `x_max` is
    GloVe's. A `checkpoint` file is written after each epoch, and resumed if it exists.
    docs/scaling.md describes `memory`, `work_dir` and `client`.
    """
    usual_window, usual_epochs = (10, 15) if method == "glove" else (5, 5)
    usual_rate = 0.025 if method == "skipgram" else 0.05
    settings = Settings(
        method=method,
        dim=dim,
        window=usual_window if window is None else window,
        epochs=usual_epochs if epochs is None else epochs,
        min_count=min_count,
        rate=usual_rate if rate is None else rate,
        negatives=negatives,
        sample=sample,
        x_max=x_max,
        seed=seed,
    )
    if checkpoint is not None:
        check_writable(checkpoint)
    workspace = Workspace(threads, memory, work_dir, client, progress)
    corpus = TextReader(workspace, encoding, tokenized).words(text)
    words = corpus.frequent_words(settings.min_count)
    _check_room(words, settings, workspace)
    return fit_vectors(corpus, words, settings, workspace, checkpoint, on_epoch)


def fit_vectors(
    corpus: Corpus,
    words: int,
    settings: Settings,
    workspace: Workspace,
    checkpoint: StrPath | None = None,
    on_epoch: EpochReport | None = None,
) -> Vectors:
    """Trains vectors for the first `words` of an encoded corpus, in their order."""
    trainer = _new_trainer(corpus, words, settings, workspace)
    saved = None if checkpoint is None else Checkpoint(checkpoint, corpus, settings)
    losses = saved.restore(trainer) if saved else []

    stage = workspace.stage("Training vectors", settings.epochs * trainer.work_per_epoch)
    stage.advance(len(losses) * trainer.work_per_epoch)
    for epoch in range(len(losses) + 1, settings.epochs + 1):
        losses.append(trainer.run_epoch(epoch, stage))
        if not _is_finite(trainer, losses[-1]):
            raise LexselError(
                f"training diverged in epoch {epoch}; lower the rate from {settings.rate:g}"
            )
        if saved:
            saved.save(trainer, losses)
        if on_epoch is not None:
            on_epoch(epoch, losses[-1])

    blocks = (trainer.vectors(*span) for span in spans(words, ROWS_PER_BLOCK))
    matrix = workspace.join(np.float32, blocks, LARGE_SHARE).reshape(words, settings.dim)
    vectors = Vectors(corpus.vocabulary.take(np.arange(words)), matrix)
    vectors.losses = tuple(losses)
    return vectors


def _check_room(words: int, settings: Settings, workspace: Workspace) -> None:
    """Weights are read at random, so they cannot spill."""
    needed = weight_bytes(words, settings)
    if needed > max(WEIGHTS_SHARE * workspace.memory, SMALL_WEIGHTS):
        raise LexselError(
            f"{words:,} vectors of {settings.dim} dimensions need about memory="
            f"{spell_size(1.1 * needed / WEIGHTS_SHARE)}, not {spell_size(workspace.memory)}; "
            "raise memory or min_count, or lower dim"
        )


def _new_trainer(corpus: Corpus, words: int, settings: Settings, workspace: Workspace) -> Trainer:
    if settings.method == "glove":
        return Glove(Cooccurrences(corpus, words, settings, workspace), settings, workspace.threads)
    return Word2Vec(corpus, words, settings, workspace.threads)


def _is_finite(trainer: Trainer, loss: float) -> bool:
    # A sum of squares also overflows while the numbers are finite but their products are not.
    squares = [np.einsum("ijk,ijk", array, array) for array in trainer.state.values()]
    return all(map(math.isfinite, [loss, *squares]))
