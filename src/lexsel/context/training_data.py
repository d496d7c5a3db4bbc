"""What a method is given to learn from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lexsel.context._tables import NO_ROW
from lexsel.context.counts.options import CountOptions
from lexsel.context.counts.tables import Counts
from lexsel.context.neighbour_counts import count_neighbours
from lexsel.lexicon.lexicon import Lexicon
from lexsel.lexicon.occurrences import Occurrences
from lexsel.text._word_index import EDGE
from lexsel.text.language import Language
from lexsel.text.word_index import WordIndex
from lexsel.vectors.vectors import Vectors
from lexsel.workspace import Workspace


@dataclass(frozen=True)
class MethodOptions:
    max_rows: int  # The most sense vectors that a method may store.
    temperature: float  # Divides the scores of `senses`.
    seed: int
    counts: CountOptions


@dataclass(frozen=True)
class TrainingData:
    """The costly parts are made when a method first asks for them, and then shared."""

    lexicon: Lexicon
    source_language: Language
    target_language: Language
    links: Occurrences  # From the aligned text, with one translation each.
    examples: Callable[[], Occurrences]
    glosses: Callable[[], Occurrences]
    source_vectors: Callable[[], Vectors]  # Of folded words, most frequent first.
    target_vectors: Callable[[], Vectors]
    options: MethodOptions
    workspace: Workspace

    @cached_property
    def counts(self) -> Counts:
        """The links by the word before. A model file keeps them once for all methods."""
        seen = count_neighbours(self.lexicon, self.links, -1, self.workspace)
        return Counts.of_records(seen.entries, seen.contexts - EDGE, seen.members, seen.counts)


def unit_vectors(matrix: NDArray[np.float32]) -> NDArray[np.float32]:
    """Rows centred and scaled to length one; skip-gram's share a direction that says nothing."""
    centred = matrix - matrix.mean(axis=0)
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    return np.asarray(centred / np.maximum(lengths, 1e-12), np.float32)


def rows_of_forms(index: WordIndex, words: list[str]) -> NDArray[np.int32]:
    """Each form's place in `words`, or that of the first word with its lemma, or NO_ROW."""
    forms = index.forms.find_all(words)
    rows = np.flatnonzero(forms >= 0)
    lemmas, first = np.unique(index.lemmas[forms[rows]], return_index=True)
    lemma_rows = np.full(index.lemma_count, NO_ROW, np.int32)
    lemma_rows[lemmas] = rows[first]
    form_rows = lemma_rows[index.lemmas]
    form_rows[forms[rows]] = rows
    return form_rows
