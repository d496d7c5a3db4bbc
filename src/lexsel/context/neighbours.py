"""`neighbours`: a rare context borrows from the seen ones nearest to it in vector space."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from lexsel.context import direct
from lexsel.context.counts.tables import Substitutes, context_count
from lexsel.context.tables import Scorer
from lexsel.context.training_data import TrainingData, unit_vectors
from lexsel.text._word_index import EDGE
from lexsel.vectors.neighbours import NeighbourIndex

NEAREST = 96
LENDERS = 3000  # The most frequent contexts. Rarer ones have seldom been seen with a given word.
# A neighbour counts as SAMPLES times its cosine to this power, however often it was seen.
SAMPLES, COSINE_POWER = 8.0, 2
LEAST_COSINE = 0.05
ENOUGH = 20  # From this count on, neighbours change too little to be worth their time.


def fit(data: TrainingData) -> Scorer:
    contexts, vectors = context_vectors(data)
    data.workspace.stage("Finding neighbours")
    counts = data.counts
    uses = np.bincount(counts.pairs.contexts, counts.totals(), context_count(data.lexicon))[
        contexts
    ]
    lenders = np.argsort(-uses, kind="stable")[: min(LENDERS, np.count_nonzero(uses))]
    if not len(lenders):
        return direct.fit(data)

    index = NeighbourIndex(vectors[lenders])
    cosines, found = index.search(
        vectors, min(NEAREST + 1, len(lenders)), threads=data.workspace.threads
    )
    is_other = lenders[found] != np.arange(len(contexts))[:, None]
    rows, places = np.nonzero(is_other & (cosines >= LEAST_COSINE))
    substitutes = Substitutes.for_all_entries(
        data.lexicon,
        contexts[rows],
        contexts[lenders[found[rows, places]]],
        SAMPLES * cosines[rows, places] ** COSINE_POWER,
    )
    return direct.count_scorer(data, counts, replace(substitutes, replace_own=False, enough=ENOUGH))


def context_vectors(data: TrainingData) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """The contexts that have a vector, and that vector: the one of their most frequent form."""
    index, vectors = data.lexicon.source, data.source_vectors()
    forms = index.forms.find_all(vectors.words)
    rows = np.flatnonzero(forms >= 0)
    lemmas, first = np.unique(index.lemmas[forms[rows]], return_index=True)
    return lemmas - EDGE, unit_vectors(vectors.matrix)[rows[first]]
