"""The labelled words that `senses` learns from, from all sources in one array."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexsel.context.training_data import TrainingData
from lexsel.lexicon.lexicon import Lexicon
from lexsel.lexicon.occurrences import Occurrences
from lexsel.text._word_index import FormKind

# The weight of a lesson from a link, a labelled example and a gloss.
GROUPS = (1.0, 1.0, 1.0)
# An entry with more occurrences than this keeps only the geometric mean of the two numbers.
AMPLE_OCCURRENCES = 20_000
FUNCTION_WORD_SHARE = 0.5


@dataclass(frozen=True)
class Lessons:
    """Sorted by lemma, and at random within each."""

    tokens: NDArray[np.int32]
    positions: NDArray[np.int64]
    answers: NDArray[np.uint64]  # A bit for each right choice on the unit's menu.
    groups: NDArray[np.uint8]
    candidate_uses: NDArray[np.float64]  # How many lessons each candidate is the answer to.


def gather_lessons(data: TrainingData, random: np.random.Generator) -> Lessons:
    sources = [data.links, data.examples(), data.glosses()]
    uses = np.zeros(len(data.lexicon.candidate_targets))
    positions, answers, groups = [], [], []
    start = 0
    for group, occurrences in enumerate(sources):
        firsts = np.flatnonzero(np.diff(occurrences.positions, prepend=-1))
        sizes = np.diff(firsts, append=len(occurrences.positions))
        uses += np.bincount(occurrences.candidates, np.repeat(1 / sizes, sizes), len(uses))
        bits = np.uint64(1) << occurrences.choices.astype(np.uint64)
        keep = _worth_learning(data.lexicon, occurrences, firsts, sizes, random)
        positions.append(start + occurrences.positions[firsts[keep]])
        answers.append(np.bitwise_or.reduceat(bits, firsts)[keep])
        groups.append(np.full(keep.sum(), group, np.uint8))
        start += len(occurrences.tokens)
    tokens = np.concatenate([occurrences.tokens for occurrences in sources])
    places = np.concatenate(positions)
    lemmas = data.lexicon.source.lemmas[tokens[places] >> 1]
    order = np.argsort(lemmas + random.random(len(lemmas)))
    return Lessons(
        tokens, places[order], np.concatenate(answers)[order], np.concatenate(groups)[order], uses
    )


def _worth_learning(
    lexicon: Lexicon,
    occurrences: Occurrences,
    firsts: NDArray[np.intp],
    answer_counts: NDArray[np.intp],
    random: np.random.Generator,
) -> NDArray[np.bool_]:
    """Drops words with no wrong choice, and most occurrences of the commonest."""
    units = occurrences.units[firsts]
    entries = lexicon.source.unit_entries()[units]
    chance = np.sqrt(AMPLE_OCCURRENCES / np.bincount(entries)[entries])
    forms = occurrences.tokens[occurrences.positions[firsts]] >> 1
    chance[lexicon.source.kinds[forms] == FormKind.FUNCTION_WORD] *= FUNCTION_WORD_SHARE
    has_wrong_choice = answer_counts < np.diff(lexicon.menu_offsets)[lexicon.unit_menus[units]]
    return np.asarray(has_wrong_choice & (random.random(len(units)) < chance))
