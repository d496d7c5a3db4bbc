"""`clusters`: pools the counts of contexts that lead to the same translations.

Clusters are split in two, top-down, for the lowest entropy of translations. With f(n) = n log n, a
cluster's entropy times its samples is the sum of f over its entries' counts, less that over its
candidates' counts. So each context is one sparse row of both, and the two differ only in sign.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array, hstack

from lexsel.context.classes.information import n_log_n
from lexsel.context.counts.pairs import Indices, Pairs, flat_arrays, grouping
from lexsel.context.counts.tables import Counts, Substitutes, context_count
from lexsel.context.direct import count_scorer
from lexsel.context.tables import Scorer
from lexsel.context.training_data import TrainingData
from lexsel.jit import kernel

# A cluster is split while it has more than this share of the samples of ambiguous words.
LARGEST_SHARE = 0.001
SMALLEST_SPLIT = 100  # In samples; this stops the splitting in a small corpus.
LEAST_GAIN = 1e-6  # In nats; more than rounding can explain, so that the moves come to an end.
UNPLACED = -1


def fit(data: TrainingData) -> Scorer:
    pairs = Pairs.of(data)
    seen, numbers = np.unique(pairs.contexts, return_inverse=True)
    by_context = grouping(numbers, len(seen))
    entries = grouping(data.lexicon.candidate_entries(), data.lexicon.source.entry_count)
    translations = by_context @ pairs.translations
    samples = by_context @ (pairs.totals * pairs.is_ambiguous(data.lexicon))
    clusters = _find_clusters(translations @ entries.T, translations, samples, data)

    # A cluster is stored like one more context, which stands in for each of its members.
    names = context_count(data.lexicon) + np.arange(clusters.max(initial=-1) + 1)
    pooled = (grouping(clusters, len(names)) @ translations).tocoo()
    substitutes = Substitutes.for_all_entries(
        data.lexicon, seen, names[clusters], np.ones(len(seen))
    )
    return count_scorer(data, _as_counts(names[pooled.row], pooled, data), substitutes)


def _find_clusters(
    entries: csr_array, translations: csr_array, samples: Indices, data: TrainingData
) -> Indices:
    """The cluster of each row."""
    random = np.random.default_rng(data.options.seed)
    largest = max(LARGEST_SHARE * samples.sum(), SMALLEST_SPLIT)
    rows = hstack([entries, translations], format="csr")
    signs = np.repeat([1.0, -1.0], [entries.shape[1], translations.shape[1]])
    stage = data.workspace.stage("Clustering contexts", len(samples))
    clusters = np.empty(len(samples), np.int64)
    pending, count = [np.arange(len(samples))], 0
    while pending:
        members = pending.pop()
        if len(members) > 1 and samples[members].sum() > largest:
            members = random.permutation(members)
            halves = split(rows[members], signs)
            pending += [members[halves == 0], members[halves == 1]]
        else:
            clusters[members] = count
            count += 1
            stage.advance(len(members))
    return clusters


def split(rows: csr_array, signs: NDArray[np.float64]) -> Indices:
    """The half of each row. The first two are the seeds."""
    arrays = flat_arrays(rows, np.int64)
    halves = np.full(rows.shape[0], UNPLACED)
    halves[:2] = 0, 1
    seeds = rows[:2].tocoo()
    sums = np.zeros((rows.shape[1], 2), np.int64)
    sums[seeds.col, seeds.row] = seeds.data
    while _move_rows(arrays, signs, halves, sums):
        pass
    return halves


@kernel
def _move_rows(
    rows: tuple[Indices, Indices, Indices],
    signs: NDArray[np.float64],
    halves: Indices,
    sums: Indices,
) -> int:
    """Puts each row in the half where the entropy is lower, and returns how many moved.

    No half is ever left empty, because pooling never lowers the entropy.
    """
    offsets, columns, counts = rows
    moves = 0
    for row, home in enumerate(halves):
        excess = 0.0  # Of the entropy with the row in half 1, over that with it in half 0.
        for item in range(offsets[row], offsets[row + 1]):
            column, count = columns[item], counts[item]
            first, second = (
                sums[column, 0] - count * (home == 0),
                sums[column, 1] - count * (home == 1),
            )
            growth = n_log_n(second + count) - n_log_n(second)
            excess += signs[column] * (growth - n_log_n(first + count) + n_log_n(first))
        if abs(excess) > LEAST_GAIN:
            best = int(excess < 0)
        else:
            best = row % 2 if home == UNPLACED else home
        if best != home:
            for item in range(offsets[row], offsets[row + 1]):
                sums[columns[item], best] += counts[item]
                sums[columns[item], 1 - best] -= counts[item] * (home != UNPLACED)
            halves[row] = best
            moves += 1
    return moves


def _as_counts(contexts: Indices, pooled: coo_array, data: TrainingData) -> Counts:
    entries = data.lexicon.candidate_entries()[pooled.col]
    members = pooled.col - data.lexicon.candidate_offsets[entries]
    order = np.lexsort((members, contexts, entries))
    return Counts.of_records(entries[order], contexts[order], members[order], pooled.data[order])
