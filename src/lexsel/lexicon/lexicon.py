"""The lexicon as a model stores it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexsel.lexicon._lexicon import MAX_CANDIDATES, MAX_CHOICES
from lexsel.storage import require, require_indices, require_offsets
from lexsel.text._vocabulary import Vocabulary
from lexsel.text.word_index import WordIndex


@dataclass(frozen=True)
class Lexicon:
    """Each entry's candidates, and each unit's prior over some of them.

    A *candidate* pairs an entry with a target word. A unit's *menu* lists the candidates that it
    can take, likeliest first, as numbers within the entry. Units with no evidence of their own
    share a menu. `WordIndex` explains units and entries.
    """

    source: WordIndex
    targets: Vocabulary  # As spelled for the user.
    candidate_offsets: NDArray[np.int32]
    candidate_targets: NDArray[np.int32]
    candidate_classes: NDArray[np.uint8]  # Masks of parts of speech.
    unit_menus: NDArray[np.int32]
    menu_offsets: NDArray[np.int32]
    menu_members: NDArray[np.uint8]
    menu_costs: NDArray[np.uint8]  # -log P(target | unit), in steps of a fraction of a nat.

    def __post_init__(self) -> None:
        candidates, menus = len(self.candidate_targets), len(self.menu_offsets) - 1
        require_offsets("candidates", self.candidate_offsets, self.source.entry_count, candidates)
        require_indices("candidates' targets", self.candidate_targets, len(self.targets))
        require(len(self.candidate_classes) == candidates, "candidates lack parts of speech")
        require(len(self.unit_menus) == self.source.unit_count, "units lack menus")
        require_indices("units' menus", self.unit_menus, menus)
        require_offsets("menus", self.menu_offsets, menus, len(self.menu_members))
        require(len(self.menu_costs) == len(self.menu_members), "menus lack priors")

        entry_sizes, menu_sizes = np.diff(self.candidate_offsets), np.diff(self.menu_offsets)
        require_indices("entries' sizes", entry_sizes, MAX_CANDIDATES + 1)
        require_indices("menus' sizes", menu_sizes, MAX_CHOICES + 1)
        highest = np.full(menus, -1, np.int16)
        filled = menu_sizes > 0
        highest[filled] = np.maximum.reduceat(self.menu_members, self.menu_offsets[:-1][filled])
        fits = highest.take(self.unit_menus) < entry_sizes.take(self.source.unit_entries())
        require(fits.all(), "menus point outside their entries")

    def candidate_entries(self) -> NDArray[np.int32]:
        """The entry of each candidate."""
        sizes = np.diff(self.candidate_offsets)
        return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)


def offsets_of(sorted_groups: NDArray[np.integer], group_count: int) -> NDArray[np.int32]:
    """Where each group starts, and where the last one ends."""
    return np.searchsorted(sorted_groups, np.arange(group_count + 1)).astype(np.int32)
