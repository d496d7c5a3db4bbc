"""The labelled words that `senses` learns from, from all sources in one array."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsel.context._senses import LESSON
from lexsel.context.training_data import TrainingData
from lexsel.lexicon.lexicon import Lexicon
from lexsel.lexicon.occurrences import ROWS_PER_SHARD, Occurrences
from lexsel.parallel import spans
from lexsel.text._word_index import FormKind

# The weight of a lesson from a link, a labelled example and a gloss.
GROUPS = (1.0, 1.0, 1.0)
# An entry with more occurrences than this keeps only the geometric mean of the two numbers.
AMPLE_OCCURRENCES = 20_000
FUNCTION_WORD_SHARE = 0.5

LESSONS_PER_ROUND = 2_000_000
LESSONS_PER_STRIPE = 2048  # Their text lies together, so a round reads few pages of a mapped file.
RUN_LENGTH = 8  # So many lessons of one word are taken in a row, while its rows are in cache.


@dataclass(frozen=True)
class Lessons:
    tokens: NDArray[np.int32]
    records: NDArray[Any]  # A `LESSON` for each, in the order of the text.
    candidate_uses: NDArray[np.float64]  # How many lessons each candidate is the answer to.

    def shuffled(
        self, lemmas: NDArray[np.int32], random: np.random.Generator
    ) -> Iterator[NDArray[Any]]:
        """Every lesson once, in rounds that fit in memory and each draw on all of the text."""
        stripes = spans(len(self.records), LESSONS_PER_STRIPE)
        rounds = math.ceil(len(self.records) / LESSONS_PER_ROUND)
        for first in range(rounds):
            records = np.concatenate([self.records[slice(*s)] for s in stripes[first::rounds]])
            words = lemmas[self.tokens[records["position"]] >> 1]
            by_word = np.argsort(words + random.random(len(words)))
            runs = random.permutation(math.ceil(len(words) / RUN_LENGTH))
            order = (runs[:, None] * RUN_LENGTH + np.arange(RUN_LENGTH)).ravel()
            yield records.take(by_word[order[order < len(words)]])


def gather_lessons(data: TrainingData, random: np.random.Generator) -> Lessons:
    tokens, records = data.workspace.column(np.int32), data.workspace.column(LESSON)
    uses = np.zeros(len(data.lexicon.candidate_targets))
    for group, occurrences in enumerate([data.links, data.examples(), data.glosses()]):
        chances = _unit_chances(data.lexicon, occurrences)
        for shard in occurrences.shards():
            firsts, sizes = _answer_runs(shard)
            uses += np.bincount(shard.candidates, np.repeat(1 / sizes, sizes), len(uses))
            bits = np.uint64(1) << shard.choices.astype(np.uint64)
            keep = _worth_learning(data.lexicon, shard, firsts, sizes, chances, random)
            lessons = np.empty(np.count_nonzero(keep), LESSON)
            lessons["position"] = len(tokens) + shard.positions[firsts[keep]]
            lessons["answers"] = np.bitwise_or.reduceat(bits, firsts)[keep]
            lessons["group"] = group
            records.extend(lessons)
        for start, stop in spans(len(occurrences.tokens), ROWS_PER_SHARD):
            tokens.extend(occurrences.tokens[start:stop])
    return Lessons(tokens.finish(), records.finish(), uses)


def _answer_runs(shard: Occurrences) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each occurrence's first row, and its number of rows."""
    firsts = np.flatnonzero(np.diff(shard.positions, prepend=-1))
    return firsts, np.diff(firsts, append=len(shard.positions))


def _unit_chances(lexicon: Lexicon, occurrences: Occurrences) -> NDArray[np.float64]:
    """For each unit, the chance that an occurrence is kept, which is low for the commonest."""
    entries = lexicon.source.unit_entries()
    counts = np.zeros(lexicon.source.entry_count)
    for shard in occurrences.shards():
        counts += np.bincount(entries[shard.units[_answer_runs(shard)[0]]], minlength=len(counts))
    return np.sqrt(AMPLE_OCCURRENCES / np.maximum(counts, 1))[entries]


def _worth_learning(
    lexicon: Lexicon,
    shard: Occurrences,
    firsts: NDArray[np.intp],
    answer_counts: NDArray[np.intp],
    unit_chances: NDArray[np.float64],
    random: np.random.Generator,
) -> NDArray[np.bool_]:
    """Drops words with no wrong choice, and others by chance."""
    units = shard.units[firsts]
    chance = unit_chances[units]
    forms = shard.tokens[shard.positions[firsts]] >> 1
    chance[lexicon.source.kinds[forms] == FormKind.FUNCTION_WORD] *= FUNCTION_WORD_SHARE
    has_wrong_choice = answer_counts < np.diff(lexicon.menu_offsets)[lexicon.unit_menus[units]]
    return np.asarray(has_wrong_choice & (random.random(len(units)) < chance))
