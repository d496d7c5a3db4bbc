"""What queries return."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Translation(NamedTuple):
    word: str
    probability: float


class TranslationArrays(NamedTuple):
    """A row for each sentence and a column for each rank, padded with None and with zero."""

    words: NDArray[np.object_]
    probabilities: NDArray[np.float32]


class Gloss(NamedTuple):
    """The word or phrase at `text[start:end]`, and its translations, best first."""

    word: str
    start: int
    end: int
    translations: list[Translation]


class Influence(NamedTuple):
    """A context word, and how much less likely the best translation would be without it."""

    word: str
    start: int
    end: int
    shift: float


class Explanation(NamedTuple):
    """The translations, and the words that moved the best one's probability, strongest first."""

    translations: list[Translation]
    influences: list[Influence]
