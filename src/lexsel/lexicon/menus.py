"""Prunes the priors and packs them into a Lexicon."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexsel.lexicon._lexicon import COST_STEPS_PER_NAT, MAX_CANDIDATES, MAX_CHOICES
from lexsel.lexicon.lexicon import Lexicon, offsets_of
from lexsel.lexicon.priors import ranks_within
from lexsel.lexicon.targets import Targets
from lexsel.text._vocabulary import Vocabulary
from lexsel.text.parts_of_speech import OPEN_CLASSES
from lexsel.text.word_index import WordIndex

LEAST_PRIOR = 0.002
# A menu also holds the likeliest few of each part of speech, for callers who name one.
CHOICES_PER_CLASS = 10
CHOICES_OVERALL = MAX_CHOICES - len(OPEN_CLASSES) * CHOICES_PER_CLASS


def pack_lexicon(
    index: WordIndex, targets: Targets, priors: csr_array, unit_rows: NDArray[np.intp]
) -> tuple[Lexicon, NDArray[np.int32]]:
    """The lexicon, and the id in it of each of `targets.keys`, or -1."""
    rows, first_units, unit_menus = np.unique(unit_rows, return_index=True, return_inverse=True)
    table = priors[rows].tocoo()
    menus, probabilities = table.row, table.data
    entries = index.unit_entries()[first_units][menus].astype(np.int64)
    pairs, pair_of_item = np.unique(entries << 32 | table.col, return_inverse=True)
    pair_entries, pair_targets = pairs >> 32, pairs & 0xFFFFFFFF
    keys = list(targets.keys)
    words = (keys[target] for target in pair_targets.tolist())
    classes = np.fromiter(map(targets.classes, pair_entries.tolist(), words), np.uint8)

    is_kept = _choose_items(menus, probabilities, classes[pair_of_item])
    best = np.zeros(len(pairs))
    np.maximum.at(best, pair_of_item[is_kept], probabilities[is_kept])
    members = ranks_within(pair_entries, best)
    is_candidate = (best > 0) & (members < MAX_CANDIDATES)
    candidates = np.flatnonzero(is_candidate)
    candidates = candidates[np.lexsort((members[candidates], pair_entries[candidates]))]

    items = np.flatnonzero(is_kept & is_candidate[pair_of_item])
    items = items[np.lexsort((-probabilities[items], menus[items]))]
    shares = probabilities[items] / np.bincount(menus[items], probabilities[items])[menus[items]]
    costs = np.minimum(np.rint(-np.log(shares) * COST_STEPS_PER_NAT), 255)

    spelled = Vocabulary()
    target_ids = np.full(len(keys), -1, np.int32)
    used = np.unique(pair_targets[candidates])
    target_ids[used] = spelled.add_all(targets.spelling(keys[target]) for target in used.tolist())
    lexicon = Lexicon(
        source=index,
        targets=spelled,
        candidate_offsets=offsets_of(pair_entries[candidates], index.entry_count),
        candidate_targets=target_ids[pair_targets[candidates]],
        candidate_classes=classes[candidates],
        unit_menus=unit_menus.astype(np.int32),
        menu_offsets=offsets_of(menus[items], len(rows)),
        menu_members=members[pair_of_item[items]].astype(np.uint8),
        menu_costs=costs.astype(np.uint8),
    )
    return lexicon, target_ids


def _choose_items(
    menus: NDArray[np.integer], probabilities: NDArray[np.float64], classes: NDArray[np.uint8]
) -> NDArray[np.bool_]:
    ranks = ranks_within(menus, probabilities)
    is_kept: NDArray[np.bool_] = (ranks < CHOICES_OVERALL) & (
        (probabilities >= LEAST_PRIOR) | (ranks == 0)
    )
    for word_class in OPEN_CLASSES.values():
        items = np.flatnonzero(classes & word_class)
        is_kept[items] |= ranks_within(menus[items], probabilities[items]) < CHOICES_PER_CLASS
    return is_kept
