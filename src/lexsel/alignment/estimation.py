"""The M step: from expected counts to parameters."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment._counting import ONE, PairCounts
from lexsel.alignment._lattice import JUMPS
from lexsel.alignment.bitext import Bitext
from lexsel.alignment.forms import LEVELS
from lexsel.alignment.parameters import UNIT, Parameters
from lexsel.alignment.proclitics import find_proclitics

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

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Counts:
    """The fixed-point sums of one pass. Those of separate chunks add up in any order."""

    pairs: PairCounts
    jumps: NDArray[np.int64]

    @classmethod
    def zero(cls) -> "Counts":
        return cls(PairCounts(), np.zeros((2, JUMP_CLASSES, JUMPS), np.int64))

    def add(self, pairs: NDArray[Any], jumps: NDArray[np.int64]) -> None:
        self.pairs.add(pairs)
        self.jumps[...] += jumps


class Estimator:
    """Knows how the units of a training text relate, and how often each occurs."""

    def __init__(self, bitext: Bitext) -> None:
        self._bitext = bitext
        self._unit_limit = 1 + max(int(s.words["units"].max(initial=0)) | 1 for s in bitext.sides)
        self._stem_of = np.zeros(self._unit_limit, np.uint32)
        for side in bitext.sides:
            self._stem_of[side.words["units"][:, :-1]] = side.words["units"][:, 1:]
        self._frequency = self._unit_totals([side.corpus.counts for side in bitext.sides])

    def occurrences(self, pairs: NDArray[np.int64]) -> Floats:
        """How often each unit occurs in some of the sentence pairs."""
        return self._unit_totals(self._bitext.word_counts(pairs))

    def initial(self) -> Parameters:
        """Parameters that favour no pair of words but those that are spelt alike."""
        units = np.zeros(self._unit_limit, UNIT)
        units["backoff"] = 1
        units["null"] = NULL_WEIGHT
        for number, side in enumerate(self._bitext.sides):
            frequency = np.maximum(self._frequency[number::2], 1)
            units["rarity"][number::2] = len(side.corpus.tokens) / frequency
            units["lean"][side.words["units"][:, 0]] = find_proclitics(side.corpus)
        nothing = np.zeros(0, np.int64)
        matrix = self._sparse_rows(nothing, nothing, np.zeros(0))
        return Parameters(units, *matrix, *_jump_tables(Counts.zero().jumps))

    def update(
        self, old: Parameters, counts: Counts, occurrences: Floats, is_hmm: bool
    ) -> Parameters:
        """The parameters that follow from a pass over text with these `occurrences`."""
        levels = [counts.pairs.to_array()]
        while is_hmm and len(levels) < LEVELS:
            levels.append(self._merge_into_stems(levels[-1]))
        pairs = np.concatenate(levels)
        source, target = pairs["source"].astype(np.int64), pairs["target"].astype(np.int64)
        count = pairs["count"] / ONE  # Whole multiples of a power of two still add up exactly.
        linked = self._sum_by_unit(source, target, count)

        if is_hmm:  # Model 1 spreads a link over many small counts, and would keep none.
            count -= DISCOUNT
        by_chance = linked[source] * linked[target] / max(levels[0]["count"].sum() / ONE, 1)
        least = LEAST_SHARE * np.minimum(linked[source], linked[target])
        keep = np.flatnonzero(count > np.maximum(least, LEAST_LIFT * by_chance))
        source, target, count = source[keep], target[keep], count[keep]

        units = old.units.copy()
        total = (linked + BACKOFF_LINKS) / (1 - BACKOFF_SHARE)
        units["weight"] = 1 / total
        units["backoff"] = 1 - self._sum_by_unit(source, target, count) / total
        if is_hmm:
            units["null"] = _null_weights(linked, occurrences)
        matrix = self._sparse_rows(source, target, count)
        return Parameters(units, *matrix, *_jump_tables(counts.jumps))

    def _unit_totals(self, word_counts: list[NDArray[np.int64]]) -> Floats:
        totals = np.zeros(self._unit_limit)
        for side, counts in zip(self._bitext.sides, word_counts, strict=True):
            totals += np.bincount(side.words["units"].ravel(), counts.repeat(LEVELS), len(totals))
        return totals

    def _merge_into_stems(self, pairs: NDArray[Any]) -> NDArray[Any]:
        stems = pairs.copy()
        for side in ("source", "target"):
            stems[side] = self._stem_of[pairs[side]]
        merged = PairCounts()
        merged.add(stems)
        return merged.to_array()

    def _sum_by_unit(
        self, source: NDArray[np.int64], target: NDArray[np.int64], count: Floats
    ) -> Floats:
        sums = [np.bincount(units, count, self._unit_limit) for units in (source, target)]
        return np.add(*sums, dtype=np.float64)

    def _sparse_rows(
        self, source: NDArray[np.int64], target: NDArray[np.int64], count: Floats
    ) -> tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.float32]]:
        is_rarer = self._frequency[source] < self._frequency[target]
        owners, partners = np.where(is_rarer, source, target), np.where(is_rarer, target, source)
        order = np.argsort(owners * self._unit_limit + partners)
        row_starts = np.cumsum(np.bincount(owners + 1, minlength=self._unit_limit + 1))
        return row_starts, partners[order].astype(np.uint32), count[order].astype(np.float32)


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
