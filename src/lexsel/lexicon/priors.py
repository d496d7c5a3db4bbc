"""Estimates P(target | unit) from links and dictionaries, in sparse matrices."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, vstack

from lexsel.text.word_index import WordIndex

# A corpus's say about a word grows with this power of its links, so that one technical manual
# cannot settle what "string" means.
VOLUME_POWER = 0.6
VOLUME_UNDAMPED = 5.0
# Links that no dictionary backs lose a discount, and then count this much. They count less still
# if the target mostly translates other words, as collocates and function words do.
UNLISTED_DISCOUNT = 0.7
UNLISTED_TRUST = 0.5
EXCLUSIVE_SHARE = 0.005
STRAY_SHARE = 0.3
# The dictionaries and the lemma count as this many links of a unit, plus this share of them.
DICTIONARY_LINKS, DICTIONARY_SHARE = 3.0, 0.1
LEMMA_LINKS, LEMMA_SHARE = 4.0, 0.1
PHRASAL_FALLBACK = 0.4  # A phrasal verb leans less on its lemma than an inflection does.
NAME_WEIGHT = 0.2  # Of a capitalized form's links, in its lemma's.
LEMMA_TARGETS = 96
# Words that the parallel text overuses, such as archaic ones, lose this power of the excess.
CURRENCY_POWER = 0.6
# New text surprises more often than the counts say, so all priors are raised to this power.
FLATTENING = 0.9


@dataclass(frozen=True)
class LinkCounts:
    """How often each unit was linked to each target in each corpus."""

    units: NDArray[np.int64]
    targets: NDArray[np.int64]
    corpora: NDArray[np.int64]
    counts: NDArray[np.int64]

    @classmethod
    def merged(cls, *columns: NDArray[np.integer]) -> "LinkCounts":
        """From the four columns, with rows that may repeat a unit, a target and a corpus."""
        shape = [int(column.max(initial=0)) + 1 for column in columns[:3]]
        keys, rows = np.unique(np.ravel_multi_index(columns[:3], shape), return_inverse=True)
        units, targets, corpora = np.unravel_index(keys, shape)
        return cls(units, targets, corpora, np.bincount(rows, columns[3]).astype(np.int64))

    def totals(self, keys: NDArray[np.int64]) -> NDArray[np.float64]:
        """For each row, the links of all the rows with its key."""
        groups = np.unique(keys, return_inverse=True)[1]
        return np.asarray(np.bincount(groups, self.counts)[groups], np.float64)


def weigh_links(
    index: WordIndex,
    links: LinkCounts,
    is_stray: NDArray[np.bool_],
    corpus_weights: NDArray[np.float64],
    listed: csr_array,
) -> csr_array:
    """The evidence that the links give for each unit and target.

    A stray link, such as one from a noun to an article, counts only if it is the usual one.
    """
    unit_entries = index.unit_entries().astype(np.int64)
    entries = unit_entries[links.units]
    volume = links.totals(entries << 32 | links.corpora)
    weights = links.counts * corpus_weights[links.corpora]
    weights *= (1 + volume / VOLUME_UNDAMPED) ** (VOLUME_POWER - 1)

    pairs = entries << 32 | links.targets
    together = links.totals(pairs)
    share_of_entry = together / links.totals(entries)
    share_of_target = together / links.totals(links.targets)
    trust = UNLISTED_TRUST * (1 - UNLISTED_DISCOUNT / together)
    trust *= np.minimum(1, np.maximum(share_of_target / EXCLUSIVE_SHARE, share_of_entry)) ** 0.5
    trust[is_stray & (share_of_entry < STRAY_SHARE)] = 0

    known = listed.tocoo()
    weights *= np.where(np.isin(pairs, unit_entries[known.row] << 32 | known.col), 1, trust)
    evidence = csr_array((weights, (links.units, links.targets)), shape=listed.shape)
    evidence.eliminate_zeros()
    return evidence


def estimate_priors(
    index: WordIndex, evidence: csr_array, listed: csr_array, currency: NDArray[np.float64]
) -> tuple[csr_array, NDArray[np.intp]]:
    """Distributions over the targets, and the one that each unit takes.

    Row u is unit u's own; row `unit_count + e` pools entry e's, and is what units fall back on.
    """
    units = np.arange(index.unit_count)
    entries = index.unit_entries()
    is_word = units < 2 * len(index.forms)
    is_phrasal_verb = ~is_word & (entries < index.lemma_count)
    is_name = is_word & (units % 2 == 1)

    pooling = np.select([is_phrasal_verb, is_name], [0, NAME_WEIGHT], 1)
    to_entries = csr_array((pooling, (entries, units)), shape=(index.entry_count, len(units)))
    volume = evidence.sum(axis=1)
    # A dictionary's word counts in its lemma by how much of the lemma's use it has.
    pooled_listed = to_entries @ _scale_rows(_normalize(listed), (1 + volume) ** 0.5)
    pooled = _normalize(_smooth(to_entries @ evidence, pooled_listed))
    pooled = pooled.multiply(_top_of_rows(pooled, LEMMA_TARGETS)).tocsr()

    has_evidence = (volume > 0) | (np.diff(listed.indptr) > 0)
    has_siblings = np.bincount(entries, has_evidence, index.entry_count)[entries] > 1
    is_own = has_evidence & (has_siblings | is_phrasal_verb)
    leaning = (LEMMA_LINKS + LEMMA_SHARE * volume) * np.where(is_phrasal_verb, PHRASAL_FALLBACK, 1)
    fallback = csr_array(
        (leaning[is_own], (units[is_own], entries[is_own])),
        shape=to_entries.shape[::-1],
    )
    own = _scale_rows(_smooth(evidence, listed), is_own) + fallback @ pooled

    rows = np.where(is_own, units, index.unit_count + entries)
    rows[is_name & ~is_own] = rows[np.flatnonzero(is_name & ~is_own) - 1]
    adapted = vstack([own, pooled], format="csr") @ diags_array(currency**CURRENCY_POWER)
    return _normalize(adapted.power(FLATTENING)), rows


def ranks_within(groups: NDArray[np.integer], scores: NDArray[np.floating]) -> NDArray[np.intp]:
    """Each item's place in its group, from 0 for the highest score."""
    order = np.lexsort((-scores, groups))
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks


def _smooth(evidence: csr_array, listed: csr_array) -> csr_array:
    weights = DICTIONARY_LINKS + DICTIONARY_SHARE * evidence.sum(axis=1)
    return evidence + _scale_rows(_normalize(listed), weights)


def _top_of_rows(matrix: csr_array, count: int) -> csr_array:
    is_top = ranks_within(matrix.tocoo().row, matrix.data) < count
    return csr_array((is_top, matrix.indices, matrix.indptr), shape=matrix.shape)


def _scale_rows(matrix: csr_array, factors: NDArray[np.generic]) -> csr_array:
    return diags_array(factors.astype(np.float64)) @ matrix


def _normalize(matrix: csr_array) -> csr_array:
    return _scale_rows(matrix, 1 / np.maximum(matrix.sum(axis=1), 1e-30))
