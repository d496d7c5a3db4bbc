"""What queries return."""

from typing import NamedTuple


class Translation(NamedTuple):
    word: str
    probability: float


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
