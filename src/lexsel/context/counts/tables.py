"""The kind of table that the counting methods emit.

A *context* is the lemma of the word before, numbered from the start of a sentence and the unknown
word: `lemma - EDGE`. Numbers past the last lemma are free to name pools of contexts.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexsel.lexicon.lexicon import Lexicon, offsets_of
from lexsel.storage import require, require_indices, require_offsets
from lexsel.text._word_index import EDGE

NEVER_ENOUGH = 2**31 - 1
MAX_SMOOTHING = 1e6

Integers = NDArray[np.integer]


def context_count(lexicon: Lexicon) -> int:
    return lexicon.source.lemma_count - EDGE


@dataclass(frozen=True)
class Lists:
    """Finds the list of items that a group has for a context.

    Group g has the lists `group_offsets[g]:group_offsets[g + 1]`, sorted by context. List n has the
    items `item_offsets[n]:item_offsets[n + 1]`. Later groups have no list.
    """

    group_offsets: NDArray[np.int32]
    contexts: NDArray[np.int32]
    item_offsets: NDArray[np.int32]

    @classmethod
    def of_items(cls, groups: Integers, contexts: Integers) -> "Lists":
        """Indexes items that are sorted by group and then by context."""
        starts = np.flatnonzero(np.diff(groups, prepend=-1) | np.diff(contexts, prepend=-1))
        return cls(
            offsets_of(groups[starts], int(groups.max(initial=-1)) + 1),
            contexts[starts].astype(np.int32),
            np.append(starts, len(groups)).astype(np.int32),
        )

    def __len__(self) -> int:
        return len(self.contexts)

    def groups(self) -> NDArray[np.int64]:
        """The group of each list."""
        return _owners(self.group_offsets)

    def item_lists(self) -> NDArray[np.int64]:
        """The list of each item."""
        return _owners(self.item_offsets)

    def find(self, groups: Integers, contexts: Integers) -> NDArray[np.int64]:
        """The number of each list, or -1."""
        keys = np.append(self.groups() << 32 | self.contexts, np.iinfo(np.int64).max)
        wanted = groups.astype(np.int64) << 32 | contexts
        places = np.searchsorted(keys, wanted)
        return np.where(keys[places] == wanted, places, -1)

    def check(self, items: int) -> None:
        require(len(self.group_offsets), "lists lack groups")
        require_offsets("groups", self.group_offsets, len(self.group_offsets) - 1, len(self))
        require_offsets("lists", self.item_offsets, len(self), items)


@dataclass(frozen=True)
class Counts:
    """C(s→t, c). Each entry is a group, and each *pair* of an entry and a context has a list."""

    pairs: Lists
    members: NDArray[np.uint8]  # The candidate's number within its entry.
    counts: NDArray[np.int32]

    @classmethod
    def of_records(
        cls, entries: Integers, contexts: Integers, members: Integers, counts: Integers
    ) -> "Counts":
        """From records that are sorted by entry and then by context."""
        pairs = Lists.of_items(entries, contexts)
        return cls(pairs, members.astype(np.uint8), counts.astype(np.int32))

    def __post_init__(self) -> None:
        self.pairs.check(len(self.members))
        require(len(self.counts) == len(self.members), "candidates lack counts")
        require(self.counts.min(initial=1) > 0, "counts are out of range")

    def totals(self) -> NDArray[np.int64]:
        """C(s, c) for each pair."""
        sums = np.append(0, np.cumsum(self.counts, dtype=np.int64))
        return np.diff(sums[self.pairs.item_offsets])


@dataclass(frozen=True)
class Substitutes:
    """Other contexts that speak for a context, by the weighted mean of their P(t | s, c')."""

    entry_groups: NDArray[np.int32]  # Whose lists each entry reads. Later entries read none.
    lists: Lists
    contexts: NDArray[np.int32]
    weights: NDArray[np.float32]
    replace_own: bool = True
    """Whether the mean replaces the context's own counts, with all its samples behind it.

    If not, a weight is a number of samples, and the mean only adjusts the prior for the own counts.
    """
    enough: int = NEVER_ENOUGH  # A pair that was seen this often needs no substitute.

    @classmethod
    def of_records(
        cls,
        entry_groups: Integers,
        groups: Integers,
        contexts: Integers,
        substitutes: Integers,
        weights: NDArray[np.floating],
    ) -> "Substitutes":
        """From records in any order."""
        order = np.lexsort((substitutes, contexts, groups))
        return cls(
            entry_groups.astype(np.int32),
            Lists.of_items(groups[order], contexts[order]),
            substitutes[order].astype(np.int32),
            weights[order].astype(np.float32),
        )

    @classmethod
    def for_all_entries(
        cls,
        lexicon: Lexicon,
        contexts: Integers,
        substitutes: Integers,
        weights: NDArray[np.floating],
    ) -> "Substitutes":
        entry_groups = np.zeros(lexicon.source.entry_count, np.int32)
        return cls.of_records(entry_groups, np.zeros_like(contexts), contexts, substitutes, weights)

    @classmethod
    def none(cls) -> "Substitutes":
        nothing = np.empty(0, np.int32)
        return cls.of_records(nothing, nothing, nothing, nothing, np.empty(0))

    def __post_init__(self) -> None:
        self.lists.check(len(self.contexts))
        require_indices("groups of entries", self.entry_groups, 2**31 - 1)
        require(len(self.weights) == len(self.contexts), "substitutes lack weights")
        require(np.all((self.weights > 1e-25) & (self.weights < 1e6)), "weights are out of range")
        require(0 <= self.enough <= NEVER_ENOUGH, "the count that is enough is out of range")


@dataclass(frozen=True)
class CountTable:
    """Interpolates counts with the prior, by Witten and Bell's rule.

    N samples of T different translations get the share N / (N + smoothing * T).
    """

    counts: Counts
    substitutes: Substitutes
    smoothing: float

    def __post_init__(self) -> None:
        require(0 <= self.smoothing <= MAX_SMOOTHING, "the smoothing is out of range")


def _owners(offsets: NDArray[np.int32]) -> NDArray[np.int64]:
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
