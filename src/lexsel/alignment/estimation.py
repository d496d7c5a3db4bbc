"""The M step: from expected counts to parameters."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsel._tally import COUNT
from lexsel.alignment._counting import ONE, PAIR
from lexsel.alignment._lattice import JUMPS
from lexsel.alignment.bitext import Bitext, Words
from lexsel.alignment.forms import LEVELS
from lexsel.alignment.parameters import UNIT, Parameters
from lexsel.alignment.proclitics import find_proclitics
from lexsel.parallel import spans
from lexsel.tally import Tally, merged
from lexsel.text._encoder import add_counts
from lexsel.text.corpus import Corpus
from lexsel.workspace import Workspace

# Taken off every count and left to the next level, so that one sentence cannot prove itself right.
DISCOUNT = 0.5
# The next level also counts as this many links, which keeps rare words from collecting garbage.
BACKOFF_LINKS = 6.0
# And it always has this share, so that a pair which was missed early can still be found.
BACKOFF_SHARE = 0.3
# A pair is dropped below this share of its rarer unit's links, or of what chance would give it.
LEAST_SHARE = 0.0005
LEAST_LIFT = 0.5

# The weight of leaving an average word unlinked, where an unrelated partner would weigh 1.
NULL_WEIGHT = 0.15
NULL_PRIOR_WORDS = 2.0

# The most frequent words of both sides have their own jump probabilities.
JUMP_CLASSES = 512
JUMP_PRIOR_WORDS = 30.0

PAIRS_PER_BLOCK = 100_000  # So that the temporary arrays stay small.

Floats = NDArray[np.float64]


class Counts:
    """The fixed-point sums of one pass. Those of separate chunks add up in any order."""

    def __init__(self, unit_limit: int, workspace: Workspace) -> None:
        self.jumps = _no_jumps()
        self.dropped = np.zeros(unit_limit)
        """Each unit's links in pairs that found no room, which still show that it gets links."""
        self.pairs = Tally("word pairs", workspace, partial(_add_by_unit, self.dropped))

    def add(self, pairs: NDArray[Any], jumps: NDArray[np.int64]) -> None:
        self.pairs.add(pairs.view(COUNT))
        self.jumps += jumps


class Estimator:
    """Knows how the units of a training text relate, and how often each occurs."""

    def __init__(self, corpora: tuple[Corpus, Corpus], words: Words) -> None:
        self._corpora = corpora
        self._units = [side["units"] for side in words]
        self._unit_limit = 1 + max(int(units.max(initial=0)) | 1 for units in self._units)
        self._stem_of = np.zeros(self._unit_limit, np.uint32)
        for units in self._units:
            self._stem_of[units[:, :-1]] = units[:, 1:]
        self._frequency = self._unit_totals([corpus.counts for corpus in corpora])

    def occurrences(self, text: Bitext) -> Floats:
        """How often each unit occurs in the alignable pairs of a text."""
        counts = [np.zeros(len(units), np.int64) for units in self._units]
        for chunk in text.chunks():
            for side, totals in zip((chunk.source, chunk.target), counts, strict=True):
                add_counts(side.select(chunk.is_alignable()).tokens, totals)
        return self._unit_totals(counts)

    def initial(self) -> Parameters:
        """Parameters that favour no pair of words but those that are spelt alike."""
        units = np.zeros(self._unit_limit, UNIT)
        units["backoff"] = 1
        units["null"] = NULL_WEIGHT
        for side, corpus in enumerate(self._corpora):
            units["rarity"][side::2] = len(corpus.tokens) / np.maximum(self._frequency[side::2], 1)
            units["lean"][self._units[side][:, 0]] = find_proclitics(corpus)
        return Parameters(units, *self._sparse_rows(np.zeros(0, PAIR)), *_jump_tables(_no_jumps()))

    def update(
        self, old: Parameters, counts: Counts, occurrences: Floats, is_hmm: bool
    ) -> Parameters:
        """The parameters that follow from a pass over text with these `occurrences`."""
        kept, linked = self._choose_pairs(counts, is_hmm)
        explained = np.zeros(self._unit_limit)
        _add_by_unit(explained, kept)
        units = old.units.copy()
        total = (linked + BACKOFF_LINKS) / (1 - BACKOFF_SHARE)
        units["weight"] = 1 / total
        units["backoff"] = 1 - explained / total
        if is_hmm:
            units["null"] = _null_weights(linked, occurrences)
        return Parameters(units, *self._sparse_rows(kept), *_jump_tables(counts.jumps))

    def _choose_pairs(self, counts: Counts, is_hmm: bool) -> tuple[NDArray[Any], Floats]:
        """The pairs to keep at all levels, with discounted counts, and each unit's links."""
        pairs, linked = counts.pairs.drain().view(PAIR), counts.dropped
        _add_by_unit(linked, pairs)
        links = max(linked.sum() / 2, 1)
        # Model 1 spreads a link over many small counts, and would keep none after a discount.
        discount, levels = (DISCOUNT, LEVELS) if is_hmm else (0, 1)
        kept, all_linked = [pairs[:0].copy()], np.zeros(self._unit_limit)
        for level in range(levels):
            if level:
                pairs = self._merge_into_stems(pairs)
                linked = np.asarray(np.bincount(self._stem_of, linked, len(linked)), np.float64)
            for start, stop in spans(len(pairs), PAIRS_PER_BLOCK):
                kept.append(_significant(pairs[start:stop], linked, links, discount))
            all_linked += linked
        return np.concatenate(kept), all_linked

    def _unit_totals(self, word_counts: Sequence[NDArray[np.int64]]) -> Floats:
        totals = np.zeros(self._unit_limit)
        for units, counts in zip(self._units, word_counts, strict=True):
            totals += np.bincount(units.ravel(), counts.repeat(LEVELS), len(totals))
        return totals

    def _merge_into_stems(self, pairs: NDArray[Any]) -> NDArray[Any]:
        """Uses up `pairs`."""
        for side in ("source", "target"):
            pairs[side] = self._stem_of[pairs[side]]
        return merged(pairs.view(COUNT)).view(PAIR)

    def _sparse_rows(
        self, pairs: NDArray[Any]
    ) -> tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.float32]]:
        source, target = pairs["source"], pairs["target"]
        is_rarer = self._frequency[source] < self._frequency[target]
        owners, partners = np.where(is_rarer, source, target), np.where(is_rarer, target, source)
        order = np.argsort(owners.astype(np.int64) << 32 | partners)
        row_starts = np.cumsum(np.bincount(owners + 1, minlength=self._unit_limit + 1))
        return row_starts, partners[order], (pairs["count"] / ONE).astype(np.float32)[order]


def _add_by_unit(sums: Floats, records: NDArray[Any]) -> None:
    pairs = records.view(PAIR)
    counts = pairs["count"] / ONE  # Whole multiples of a power of two still add up exactly.
    for side in ("source", "target"):
        sums += np.bincount(pairs[side], counts, len(sums))


def _significant(
    pairs: NDArray[Any], linked: Floats, links: float, discount: float
) -> NDArray[Any]:
    """The pairs that stand out after a discount, with that taken off."""
    source, target = linked[pairs["source"]], linked[pairs["target"]]
    by_chance = source * target / links
    least = np.maximum(LEAST_SHARE * np.minimum(source, target), LEAST_LIFT * by_chance)
    kept: NDArray[Any] = pairs[pairs["count"] / ONE - discount > least]
    kept["count"] -= int(discount * ONE)
    return kept


def _no_jumps() -> NDArray[np.int64]:
    return np.zeros((2, JUMP_CLASSES, JUMPS), np.int64)


def _null_weights(linked: Floats, occurrences: Floats) -> Floats:
    """Follows how much more often than others on its side a word is left without a link."""
    unlinked = np.maximum(occurrences - linked, 0).reshape(-1, 2)
    occurrences = occurrences.reshape(-1, 2)
    usual = (unlinked.sum(axis=0) + 1) / (occurrences.sum(axis=0) + 2)
    rates = (unlinked + NULL_PRIOR_WORDS * usual) / (occurrences + NULL_PRIOR_WORDS)
    weights: Floats = NULL_WEIGHT * rates / usual
    return weights.ravel()


def _jump_tables(counts: NDArray[np.int64]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Smooths each class of words towards its side, and each side towards one step forward."""
    by_side = counts.reshape(2, -1, 2, JUMPS) / ONE
    usual = _normalized(by_side[0].sum(axis=0) + _jump_prior())
    after, into = _normalized(by_side + JUMP_PRIOR_WORDS * usual)
    into /= usual
    return after.reshape(-1, JUMPS).astype(np.float32), into.reshape(-1, JUMPS).astype(np.float32)


def _jump_prior() -> Floats:
    """Pseudo-counts that peak at one step forward. The last is for all far jumps together."""
    reach = (JUMPS - 2) // 2
    distances = np.arange(-reach, reach + 1)
    return np.append(np.where(distances == 1, 2, 0.6 ** np.abs(distances - 1)), 0.3)


def _normalized(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares
