"""What a word shares with its other forms, in any language: its first letters.

Each word is three *units*: itself, a long stem and a short stem. Counts are kept for each level,
so a rare form is explained by its relatives. Source units have even numbers and target units odd
ones; 0 and 1 stand for whatever was never seen.
"""

import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from lexsel.storage import Arrays
from lexsel.text._vocabulary import Vocabulary
from lexsel.text.accents import without_accents

LEVELS = 3
LONG_STEM, SHORT_STEM = 6, 4  # In letters.

WORD = np.dtype([("units", np.uint32, LEVELS), ("spelling", np.int32)])


@dataclass(frozen=True)
class Forms:
    """The units of one side, 0 or 1, with a vocabulary for each level."""

    side: int
    levels: list[Vocabulary] = field(default_factory=lambda: [Vocabulary() for _ in range(LEVELS)])

    def learn(self, words: Vocabulary) -> NDArray[Any]:
        """Numbers the units of all the training words, once, and describes those words."""
        whole, long, short = self.levels
        whole.add_all(words)
        long.add_all(without_accents(word)[:LONG_STEM] for word in words)
        short.add_all(stem[:SHORT_STEM] for stem in long)
        return self.describe(words)

    def describe(self, words: Iterable[str]) -> NDArray[Any]:
        """A `WORD` for each folded word, known or not."""
        return as_words(map(self.describer(), words))

    def describer(self) -> Callable[[str], bytes]:
        """A function from a folded word to the bytes of its `WORD`."""
        whole, long, short = self.levels
        long_start, short_start = 1 + len(whole), 1 + len(whole) + len(long)
        side, pack = self.side, struct.Struct("=3Ii").pack

        def describe(word: str) -> bytes:
            plain = without_accents(word)
            stem = plain[:SHORT_STEM]
            own, longer, shorter = whole.find(word), long.find(plain[:LONG_STEM]), short.find(stem)
            return pack(
                side if own < 0 else 2 * (1 + own) + side,
                side if longer < 0 else 2 * (long_start + longer) + side,
                side if shorter < 0 else 2 * (short_start + shorter) + side,
                # A hash, so that two words which no training text had can still be seen to match.
                crc32(stem.encode("utf-8", "surrogatepass")) >> 1 | 1,
            )

        return describe

    def unit_limit(self) -> int:
        """An even number above all units."""
        return 2 * (1 + sum(map(len, self.levels)))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {f"words.{self.side}.{n}": words.to_array() for n, words in enumerate(self.levels)}

    @classmethod
    def from_arrays(cls, side: int, arrays: Arrays) -> "Forms":
        stored = (arrays[f"words.{side}.{level}"] for level in range(LEVELS))
        return cls(side, [Vocabulary.from_array(words) for words in stored])


def as_words(descriptions: Iterable[bytes]) -> NDArray[Any]:
    return np.frombuffer(b"".join(descriptions), WORD)
