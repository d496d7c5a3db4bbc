"""Words in their sentences, each with its right translations: what methods learn from."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsel.lexicon._lexicon import find_choices
from lexsel.lexicon.lexicon import Lexicon
from lexsel.text._tokenizer import normalize, token_spans
from lexsel.text._word_index import EDGE, UNKNOWN, units_at
from lexsel.text.dictionaries import DictionaryRow, Example
from lexsel.workspace import Workspace

ROWS_PER_SHARD = 500_000
SHARD_BYTES = 30_000_000  # About what the work on one holds.

# Sets a headword off from its gloss, whose first words are not its neighbours.
_GAP = [UNKNOWN, UNKNOWN]


@dataclass(frozen=True)
class Occurrences:
    """One row for each right translation of an occurrence, in order of position.

    The arrays may be mapped and larger than memory, so arithmetic on them goes shard by shard.
    """

    tokens: NDArray[np.int32]  # The sentences, as `frame` gives them.
    positions: NDArray[np.int64]
    units: NDArray[np.int32]
    choices: NDArray[np.int32]  # The translation's place on the unit's menu.
    candidates: NDArray[np.int32]

    def shards(self) -> Iterator["Occurrences"]:
        """Runs of whole occurrences, which all keep the whole of `tokens`."""
        starts = np.searchsorted(self.positions, self.positions[::ROWS_PER_SHARD]).tolist()
        rows: tuple[NDArray[Any], ...] = self.positions, self.units, self.choices, self.candidates
        for start, stop in pairwise([*starts, len(self.positions)]):
            yield Occurrences(self.tokens, *(column[start:stop] for column in rows))


class OccurrenceWriter:
    """Joins the occurrences of one text after another."""

    def __init__(self, workspace: Workspace) -> None:
        dtypes = np.int32, np.int64, np.int32, np.int32, np.int32
        self._columns = [workspace.column(dtype) for dtype in dtypes]

    def add(self, part: Occurrences) -> None:
        positions = len(self._columns[0]) + part.positions
        arrays = vars(part) | {"positions": positions}
        for column, values in zip(self._columns, arrays.values(), strict=True):
            column.extend(values)

    def finish(self) -> Occurrences:
        return Occurrences(*(column.finish() for column in self._columns))


def label_occurrences(
    lexicon: Lexicon,
    tokens: NDArray[np.int32],
    positions: NDArray[np.int64],
    targets: NDArray[np.int32],
) -> Occurrences:
    """Keeps the rows whose word is known and whose target is on its menu."""
    is_known = tokens[positions] >= 0
    positions, targets = positions[is_known], targets[is_known]
    units = units_at(lexicon.source, tokens, positions)
    choices = find_choices(lexicon, units, targets)
    is_listed = choices >= 0
    positions, units, choices = positions[is_listed], units[is_listed], choices[is_listed]
    members = lexicon.menu_members[lexicon.menu_offsets[lexicon.unit_menus[units]] + choices]
    candidates = lexicon.candidate_offsets[lexicon.source.unit_entries()[units]] + members
    return Occurrences(tokens, positions, units, choices, candidates)


def label_examples(lexicon: Lexicon, examples: Iterable[Example]) -> Occurrences:
    """Labels the first word of each example's span."""
    labeller = _Labeller(lexicon)
    sentence, start = None, 0
    spans: list[tuple[int, int]] = []
    for example in examples:
        if example.sentence != sentence:
            sentence, spans = example.sentence, token_spans(example.sentence)
            start = labeller.add_sentence(labeller.token(sentence[a:b]) for a, b in spans)
        words_before = sum(end <= example.start for _, end in spans)
        labeller.label(start + words_before, example.targets)
    return labeller.finish()


def label_glosses(lexicon: Lexicon, rows: Iterable[DictionaryRow]) -> Occurrences:
    """Makes each gloss the context of its headword."""
    senses: dict[tuple[str, str], list[str]] = {}
    for row in rows:
        if row.gloss:
            senses.setdefault((row.source, row.gloss), []).append(row.target)
    labeller = _Labeller(lexicon)
    for (headword, gloss), targets in senses.items():
        head = labeller.token(headword)
        if head != UNKNOWN:
            context = [labeller.token(gloss[a:b]) for a, b in token_spans(gloss)]
            start = labeller.add_sentence([*_GAP, head, *_GAP, *context])
            labeller.label(start + len(_GAP), targets)
    return labeller.finish()


class _Labeller:
    def __init__(self, lexicon: Lexicon) -> None:
        self.token: Callable[[str], int] = cache(lexicon.source.token)
        self._lexicon = lexicon
        self._target_ids = {normalize(word): id for id, word in enumerate(lexicon.targets)}
        self._tokens = [EDGE]
        self._labels: set[tuple[int, int]] = set()

    def add_sentence(self, tokens: Iterable[int]) -> int:
        start = len(self._tokens)
        self._tokens += [*tokens, EDGE]
        return start

    def label(self, position: int, targets: Iterable[str]) -> None:
        for target in targets:
            self._labels.add((position, self._target_ids.get(normalize(target), -1)))

    def finish(self) -> Occurrences:
        positions, targets = np.array(sorted(self._labels), np.int64).reshape(-1, 2).T
        tokens = np.array(self._tokens, np.int32)
        return label_occurrences(self._lexicon, tokens, positions, targets.astype(np.int32))
