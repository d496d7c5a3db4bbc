"""What a word shares with its other forms, in any language: its first letters.

Each word is three *units*: itself, a long stem and a short stem. Counts are kept for each level,
so a rare form is explained by its relatives. Source units have even numbers and target units odd
ones; 0 and 1 stand for whatever was never seen.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from lexsel.storage import Arrays
from lexsel.text._vocabulary import Vocabulary
from lexsel.text.accents import without_accents

STEM_LETTERS = (6, 4)
LEVELS = 1 + len(STEM_LETTERS)
COGNATE_LETTERS = 4

WORD = np.dtype([("units", np.uint32, LEVELS), ("spelling", np.int32)])

_Lookup = Callable[[Vocabulary, Iterable[str]], NDArray[np.int32]]


@dataclass(frozen=True)
class Forms:
    """The units of one side, 0 or 1, with a vocabulary for each level."""

    side: int
    levels: list[Vocabulary] = field(default_factory=lambda: [Vocabulary() for _ in range(LEVELS)])

    def learn(self, words: Iterable[str]) -> NDArray[Any]:
        """Numbers the units of all the training words, once, and describes those words."""
        return self._describe(list(words), Vocabulary.add_all)

    def describe(self, words: Iterable[str]) -> NDArray[Any]:
        """A `WORD` for each folded word, known or not."""
        return self._describe(list(words), Vocabulary.find_all)

    def unit_limit(self) -> int:
        """An even number above all units."""
        return 2 * (1 + sum(map(len, self.levels)))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {f"words.{self.side}.{n}": words.to_array() for n, words in enumerate(self.levels)}

    @classmethod
    def from_arrays(cls, side: int, arrays: Arrays) -> "Forms":
        stored = (arrays[f"words.{side}.{level}"] for level in range(LEVELS))
        return cls(side, [Vocabulary.from_array(words) for words in stored])

    def _describe(self, words: list[str], lookup: _Lookup) -> NDArray[Any]:
        plain = list(map(without_accents, words))
        stems = ([word[:letters] for word in plain] for letters in STEM_LETTERS)
        described = np.empty(len(words), WORD)
        first = 1
        for level, (vocabulary, names) in enumerate(zip(self.levels, [words, *stems], strict=True)):
            ids = lookup(vocabulary, names)
            described["units"][:, level] = 2 * (ids + first) * (ids >= 0) + self.side
            first += len(vocabulary)
        # A hash, so that two words which no training text had can still be seen to match.
        starts = (word[:COGNATE_LETTERS].encode(errors="surrogatepass") for word in plain)
        described["spelling"] = [crc32(start) >> 1 | 1 for start in starts]
        return described
