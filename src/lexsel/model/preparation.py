"""The stages that all methods build on: links, the lexicon and word vectors."""

from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment.aligner import folded
from lexsel.alignment.training import align_corpora
from lexsel.context.training_data import MethodOptions, TrainingData
from lexsel.lexicon.building import LabelledLexicon, build_lexicon
from lexsel.lexicon.linked_text import LinkedText, surest_partners
from lexsel.lexicon.occurrences import label_examples, label_glosses
from lexsel.model.inputs import Inputs, ParallelText
from lexsel.model.stages import Stages
from lexsel.model.vocabularies import add_text, limit_words
from lexsel.text._vocabulary import Vocabulary
from lexsel.text.corpus import Corpus
from lexsel.text.language import LEMMATIZER, Language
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


def prepare(
    inputs: Inputs, settings: Settings, options: MethodOptions, stages: Stages
) -> TrainingData:
    workspace, entries = stages.workspace, list(chain(*inputs.dictionaries))
    # Keys are of the whole text, so that a run with less memory can take up one with more.
    sides_keys = stages.key(inputs.text.source), stages.key(inputs.text.target)
    source_key = stages.key(sides_keys[0], inputs.more_source)
    target_key = stages.key(sides_keys[1], inputs.more_target)

    text = limit_words(inputs.text, entries, workspace)
    linked = _link_words(text, stages, stages.key(sides_keys))
    all_source = add_text(text.source, inputs.more_source, workspace)
    all_target = add_text(text.target, inputs.more_target, workspace)
    source = Language(inputs.languages[0], all_source)
    target = Language(inputs.languages[1], all_target, inputs.lemmas)

    key = stages.key(
        (stages.checksum("links"), source_key, target_key, text.corpus_ends, text.corpus_weights),
        (inputs.languages, inputs.dictionaries, inputs.lemmas, LEMMATIZER),
    )
    build = partial(build_lexicon, linked, source, target, inputs.dictionaries, workspace)
    built = stages.run("lexicon", key, LabelledLexicon, build)
    vectors_of = partial(_word_vectors, settings, stages)
    return TrainingData(
        lexicon=built.lexicon,
        source_language=source,
        target_language=target,
        links=built.links,
        examples=cache(partial(label_examples, built.lexicon, inputs.examples)),
        glosses=cache(partial(label_glosses, built.lexicon, entries)),
        source_vectors=cache(partial(vectors_of, "source-vectors", source_key, all_source)),
        target_vectors=cache(partial(vectors_of, "target-vectors", target_key, all_target)),
        options=options,
        workspace=workspace,
    )


def _link_words(text: ParallelText, stages: Stages, key: str) -> LinkedText:
    """Aligns the text, and keeps each source word's surest link."""
    sides, workspace = (text.source, text.target), stages.workspace

    def link() -> _Partners:
        links = align_corpora(*folded(sides, workspace), workspace)
        return _Partners(surest_partners(text.source, links, workspace))

    partners = stages.run("links", key, _Partners, link)
    return LinkedText(*sides, partners.positions, text.corpus_ends, text.corpus_weights)


def _word_vectors(settings: Settings, stages: Stages, name: str, key: str, text: Corpus) -> Vectors:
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
