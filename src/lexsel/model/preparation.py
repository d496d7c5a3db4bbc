"""The stages of training that run the aligner and the vector trainer."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment.aligner import folded
from lexsel.alignment.training import align_corpora
from lexsel.lexicon.linked_text import LinkedText, surest_partners
from lexsel.model.inputs import ParallelText
from lexsel.model.stages import Stages
from lexsel.text._vocabulary import Vocabulary
from lexsel.text.corpus import Corpus
from lexsel.vectors.settings import Settings
from lexsel.vectors.training import fit_vectors
from lexsel.vectors.vectors import Vectors
from lexsel.workspace import Workspace

KEPT_VECTORS = 32_000
TRAINED_VECTORS = 100_000  # The rest are contexts for those, and rarer ones would add little.
SMALL_TEXT_TOKENS = 200_000  # Below this, vectors are learned from every token.


@dataclass(frozen=True)
class _Partners:
    positions: NDArray[np.uint16]


@dataclass(frozen=True)
class _FlatVectors:
    words: Vocabulary
    values: NDArray[np.float32]


def link_words(text: ParallelText, stages: Stages, key: str) -> LinkedText:
    """Aligns the text, and keeps each source word's surest link."""
    sides, workspace = (text.source, text.target), stages.workspace

    def link() -> _Partners:
        links = align_corpora(*folded(sides, workspace), workspace)
        return _Partners(surest_partners(text.source, links, workspace))

    partners = stages.run("links", key, _Partners, link)
    return LinkedText(*sides, partners.positions, text.corpus_ends, text.corpus_weights)


def word_vectors(settings: Settings, stages: Stages, name: str, key: str, text: Corpus) -> Vectors:
    """Vectors for the most frequent folded words."""

    def train() -> _FlatVectors:
        folded_text = text.folded(stages.workspace)
        matrix = _train_matrix(folded_text, settings, stages.workspace)[:KEPT_VECTORS]
        return _FlatVectors(folded_text.vocabulary.take(np.arange(len(matrix))), matrix.flatten())

    flat = stages.run(name, stages.key(key, settings), _FlatVectors, train)
    return Vectors(flat.words, flat.values.reshape(-1, settings.dim))


def _train_matrix(text: Corpus, settings: Settings, workspace: Workspace) -> NDArray[np.float32]:
    if all(shard.lengths().max() < 2 for shard in text.shards()):  # A word list has no contexts.
        return np.zeros((len(text.vocabulary), settings.dim), np.float32)
    if len(text.tokens) < SMALL_TEXT_TOKENS:
        settings = replace(settings, min_count=1, sample=0)
    words = min(text.frequent_words(settings.min_count), TRAINED_VECTORS)
    return fit_vectors(text, words, settings, workspace).matrix
