"""`transfer`: takes substitutes for a rare context from other words, and verifies them first.

1. Informative words have contexts like those of s, and many of the same good substitutes.
2. Each one that was seen with c proposes its own good substitutes for c.
3. Those that are not good substitutes for most of the rest under s are dropped.
4. The rest are weighted by the proposal's share of good pairs under s.
5. The weights add up over the informative words.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from lexsel.context.counts.pairs import Indices, Pairs, Product, highest
from lexsel.context.counts.tables import Substitutes, context_count
from lexsel.context.direct import count_scorer
from lexsel.context.tables import Scorer
from lexsel.context.training_data import TrainingData
from lexsel.jit import kernel

SIMILAR_WORDS = 40
INFORMATIVE_WORDS = 10
LEAST_COMMON_PAIRS = 3
MOST_CONTEXTS = 256  # Of each word, the most frequent; verifying is cubic in their number.
MOST_SUBSTITUTES = 16
ENOUGH = 3  # From this count on, a context does better with its own translations.
ROUNDING = 1e-9  # Ratios of small counts often lie exactly on the threshold.
ABSENT = -1


@dataclass(frozen=True)
class Centre:
    """An entry, the contexts that it was seen with often enough, and which are good substitutes."""

    entry: int
    contexts: Indices
    is_good: NDArray[np.bool_]  # For each two of them; no context is a substitute for itself.


def fit(data: TrainingData) -> Scorer:
    pairs, span = Pairs.of_ambiguous(data), context_count(data.lexicon)
    centres = _find_centres(pairs, data)
    similarity = _similarity(pairs, centres, data)
    stage = data.workspace.stage("Verifying substitutes", len(centres))
    nothing = np.empty(0, np.int64)
    parts = [(nothing, nothing, nothing, np.empty(0, np.float32))]
    for number, centre in enumerate(centres):
        places = np.full(span, ABSENT, np.int16)
        places[centre.contexts] = np.arange(len(centre.contexts))
        scores = similarity.rows(number, number + 1)
        scores[0, number] = 0
        similar = [centres[other] for other in np.sort(highest(scores, SIMILAR_WORDS)[1])]
        if informative := _most_informative(centre, similar, places):
            parts.append(_gather_substitutes(centre, informative, places))
        stage.advance()
    substitutes = Substitutes.of_records(
        np.arange(data.lexicon.source.entry_count), *map(np.concatenate, zip(*parts, strict=True))
    )
    return count_scorer(data, data.counts, replace(substitutes, enough=ENOUGH))


def _find_centres(pairs: Pairs, data: TrainingData) -> list[Centre]:
    options, offsets = data.options.counts, data.lexicon.candidate_offsets
    pairs = pairs.take(np.flatnonzero(pairs.totals >= options.substitute_count))
    pairs = pairs.take(np.lexsort((-pairs.totals, pairs.entries)))
    distributions = pairs.distributions()
    entries, starts, sizes = np.unique(pairs.entries, return_index=True, return_counts=True)
    centres = []
    for entry, start, size in zip(entries, starts, np.minimum(sizes, MOST_CONTEXTS), strict=True):
        if size > 1:
            rows = distributions[
                start : start + size, offsets[entry] : offsets[entry + 1]
            ].toarray()
            is_good = cdist(rows, rows, "cityblock") / 2 <= options.substitute_distance + ROUNDING
            np.fill_diagonal(is_good, False)
            centres.append(Centre(entry, pairs.contexts[start : start + size], is_good))
    return centres


def _similarity(pairs: Pairs, centres: list[Centre], data: TrainingData) -> Product:
    """Bhattacharyya's coefficient of the centres' distributions of contexts."""
    shares = pairs.totals / np.bincount(pairs.entries, pairs.totals)[pairs.entries]
    shape = data.lexicon.source.entry_count, context_count(data.lexicon)
    roots = csr_array((np.sqrt(shares), (pairs.entries, pairs.contexts)), shape=shape)
    roots = roots[np.array([centre.entry for centre in centres], np.int64)]
    return Product(roots, roots)


def _most_informative(
    centre: Centre, similar: list[Centre], places: NDArray[np.int16]
) -> list[Centre]:
    """Step 1. `places` has each context's place among the centre's."""
    common = np.array(
        [_common_pairs(centre.is_good, other.is_good, places[other.contexts]) for other in similar]
    )
    best = np.argsort(-common, kind="stable")[:INFORMATIVE_WORDS]
    return [similar[other] for other in best if common[other] >= LEAST_COMMON_PAIRS]


def _gather_substitutes(
    centre: Centre, informative: list[Centre], places: NDArray[np.int16]
) -> tuple[Indices, Indices, Indices, NDArray[np.float32]]:
    """Steps 2 to 5: the entry, the context, the substitute and the weight of each record."""
    contexts = np.unique(np.concatenate([other.contexts for other in informative]))
    weights = np.zeros((len(contexts), len(centre.contexts)), np.float32)
    for other in informative:
        rows = np.searchsorted(contexts, other.contexts)
        _add_verified(centre.is_good, other.is_good, places[other.contexts], rows, weights)
    rows, columns = highest(weights, MOST_SUBSTITUTES)
    entries = np.full(len(rows), centre.entry)
    return entries, contexts[rows], centre.contexts[columns], weights[rows, columns]


@kernel
def _common_pairs(
    ours: NDArray[np.bool_], theirs: NDArray[np.bool_], places: NDArray[np.int16]
) -> int:
    """The pairs of contexts that are good substitutes under both words."""
    count = 0
    for first in range(len(places)):
        if places[first] != ABSENT:
            for second in range(first):
                if places[second] != ABSENT:
                    count += theirs[first, second] & ours[places[first], places[second]]
    return count


@kernel
def _add_verified(
    ours: NDArray[np.bool_],
    theirs: NDArray[np.bool_],
    places: NDArray[np.int16],
    rows: Indices,
    weights: NDArray[np.float32],
) -> None:
    """Weighs the other word's proposal for each of its contexts that is rare with ours."""
    proposal = np.empty(len(places), np.int64)
    backers = np.empty(len(places), np.int64)
    for context in range(len(places)):
        if places[context] != ABSENT:
            continue
        size = 0
        for other in range(len(places)):
            proposal[size] = places[other]
            size += theirs[context, other] and places[other] != ABSENT
        good_pairs = 0
        for member in range(size):
            count = 0
            for other in range(size):
                count += ours[proposal[member], proposal[other]]
            backers[member] = count
            good_pairs += count
        for member in range(size):
            if 2 * backers[member] > size - 1:
                weights[rows[context], proposal[member]] += good_pairs / (size * (size - 1))
