"""Keeps the words of a model in training within the memory budget."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lexsel.model.inputs import ParallelText
from lexsel.parallel import spans
from lexsel.text._tokenizer import fold, tokenize
from lexsel.text.corpus import Corpus, CorpusBuilder, count_words
from lexsel.text.dictionaries import DictionaryRow
from lexsel.text.sentences import TOKENS_PER_SHARD
from lexsel.workspace import Workspace

# A word's spelling, lemma, candidates and units in the aligner take a few kilobytes in all.
BUDGET_PER_WORD = 8192
LEAST_WORDS = 50_000
EXTRA_SHARE = 0.5  # Of that room, for the further words of monolingual text.


def limit_words(
    text: ParallelText, dictionary: list[DictionaryRow], workspace: Workspace
) -> ParallelText:
    """The text with only the words that there is room for, and those of the dictionary."""
    source = _limit_side(text, text.source, (row.source for row in dictionary), workspace)
    target = _limit_side(text, text.target, (row.target for row in dictionary), workspace)
    return replace(text, source=source, target=target)


def add_text(parallel: Corpus, extra: Corpus, workspace: Workspace) -> Corpus:
    """One side of the parallel text with all its words, followed by more of its language."""
    if not len(extra):
        return parallel
    is_kept = parallel.vocabulary.find_all(extra.vocabulary) >= 0
    room = int(EXTRA_SHARE * _room(workspace))
    is_kept[np.flatnonzero(~is_kept)[:room]] = True
    if not is_kept.all():
        workspace.report_loss("the rarest words of the monolingual text count as unknown")
        extra = extra.limited(is_kept, workspace)
    builder = CorpusBuilder(workspace)
    for text in parallel, extra:
        builder.add(text, text.vocabulary)
    return builder.build()


def _room(workspace: Workspace) -> int:
    return max(workspace.memory // BUDGET_PER_WORD, LEAST_WORDS)


def _limit_side(
    text: ParallelText, side: Corpus, terms: Iterable[str], workspace: Workspace
) -> Corpus:
    room = _room(workspace)
    if len(side.vocabulary) <= room:
        return side
    workspace.report_loss(f"a language's words beyond the first {room:,} get no translations")
    listed = {word for term in terms for word in tokenize(term)}
    is_kept = np.fromiter((fold(word) in listed for word in side.vocabulary), bool)
    is_kept[np.argsort(-_importance(text, side), kind="stable")[:room]] = True
    return side.limited(is_kept, workspace)


def _importance(text: ParallelText, side: Corpus) -> NDArray[np.float64]:
    """Weighted counts, damped so that a huge corpus cannot crowd out a small one."""
    importance = np.zeros(len(side.vocabulary))
    for span, weight in zip(pairwise([0, *text.corpus_ends]), text.corpus_weights, strict=True):
        tokens = side.tokens[slice(*side.offsets[list(span)])]
        runs = (tokens[start:stop] for start, stop in spans(len(tokens), TOKENS_PER_SHARD))
        importance += weight * count_words(runs, len(importance)) / len(tokens) ** 0.5
    return importance
