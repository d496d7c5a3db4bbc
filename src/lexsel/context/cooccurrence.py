"""`cooccurrence`: the mean of P(t | s, c') over the contexts c' that agree most with c.

Co(c, c') is the probability that c and c' lead to the same translation, averaged over the entries
seen with both. `cooccurrence-classes` averages within each Brown class of entries.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexsel.context.classes.training import BREAK, count_bigrams, find_classes
from lexsel.context.counts.pairs import Indices, Pairs, Product, grouping, highest
from lexsel.context.counts.tables import Substitutes, context_count
from lexsel.context.direct import count_scorer
from lexsel.context.tables import Scorer
from lexsel.context.training_data import TrainingData
from lexsel.parallel import for_each, spans
from lexsel.text.corpus import count_words
from lexsel.text.sentences import TOKENS_PER_SHARD

CLOSEST = 2  # Beside c itself, which always leads to the same translation as c.
LEAST_SHARED_ENTRIES = 10  # Two contexts that met only once would agree fully by chance.
LENDERS = 2000  # Only the most frequent contexts are offered, which keeps the work linear.
CLASSES = 20
CLASS_MIN_COUNT = 5
ROWS_PER_CHUNK = 256


def fit(data: TrainingData) -> Scorer:
    return _fit_groups(data, np.zeros(data.lexicon.source.entry_count, np.int64))


def fit_by_class(data: TrainingData) -> Scorer:
    return _fit_groups(data, brown_classes(data))


def brown_classes(data: TrainingData) -> Indices:
    """The class of each entry in the source text. Rare words and phrases share the last one."""
    index, tokens = data.lexicon.source, data.links.tokens
    # Runs overlap by a token, so that every bigram is in one of them.
    runs = [tokens[start : stop + 1] for start, stop in spans(len(tokens) - 1, TOKENS_PER_SHARD)]
    known = (index.lemmas[run[1:][run[1:] >= 0] >> 1].view(np.uint32) for run in runs)
    counts = count_words(known, index.lemma_count)
    words = int(np.count_nonzero(counts >= CLASS_MIN_COUNT))
    ranks = np.full(index.entry_count, words)
    ranks[np.argsort(-counts, kind="stable")[:words]] = np.arange(words)
    if words < 2:
        return ranks
    token_ranks = np.append(ranks[index.lemmas].repeat(2), [BREAK, words])  # EDGE and UNKNOWN.
    bigrams = count_bigrams((token_ranks[run] for run in runs), words, data.workspace)
    return find_classes(bigrams, min(CLASSES, words), data.workspace).take(ranks)


def _fit_groups(data: TrainingData, entry_groups: Indices) -> Scorer:
    pairs, span = Pairs.of_ambiguous(data), context_count(data.lexicon)
    keys = entry_groups[pairs.entries] * span + pairs.contexts
    asked, sizes = np.unique(keys, return_counts=True)
    asked = asked[sizes >= LEAST_SHARED_ENTRIES]
    lenders = np.argsort(-np.bincount(pairs.contexts, pairs.totals), kind="stable")[:LENDERS]
    groups, contexts = np.divmod(asked, span)

    askers, offers = _selecting(keys, asked), _selecting(pairs.contexts, lenders)
    distributions = pairs.distributions()
    entries = grouping(pairs.entries, len(entry_groups)).T
    agreement = Product(askers @ distributions, offers @ distributions)
    shared = Product(askers @ entries, offers @ entries)

    def closest(chunk: tuple[int, int]) -> tuple[Indices, Indices, NDArray[np.float32]]:
        met = shared.rows(*chunk)
        is_offered = (met >= LEAST_SHARED_ENTRIES) & (lenders != contexts[slice(*chunk), None])
        cooccurrence = is_offered * agreement.rows(*chunk) / np.maximum(met, 1)
        rows, columns = highest(cooccurrence, CLOSEST)
        return chunk[0] + rows, lenders[columns], cooccurrence[rows, columns]

    parts = [(np.arange(len(asked)), contexts, np.ones(len(asked), np.float32))]
    chunks = spans(len(asked), ROWS_PER_CHUNK)
    data.workspace.stage("Comparing contexts")
    for_each(closest, chunks, data.workspace.threads, parts.append)
    rows, others, weights = map(np.concatenate, zip(*parts, strict=True))
    substitutes = Substitutes.of_records(
        entry_groups, groups[rows], contexts[rows], others, weights
    )
    return count_scorer(data, data.counts, substitutes)


def _selecting(keys: Indices, wanted: Indices) -> csr_array:
    """The matrix that adds up, for each wanted key, the rows that have it."""
    places = np.full(max(keys.max(initial=0), wanted.max(initial=0)) + 1, -1)
    places[wanted] = np.arange(len(wanted))
    return grouping(places[keys], len(wanted))
