import numpy as np
from numpy.typing import NDArray

from lexsel.context.tables import Scorer
from lexsel.lexicon.lexicon import Lexicon
from lexsel.model.results import Translation

ANSWER: np.dtype[np.void]

class Translator:
    def __init__(self, lexicon: Lexicon, scorer: Scorer, glossary: Lexicon | None) -> None: ...
    def translate(
        self,
        text: str,
        word: str | tuple[int, int],
        k: int,
        pos: str | None,
        min_probability: float,
    ) -> list[Translation]: ...
    def answer_many(
        self,
        texts: tuple[object, ...],
        words: tuple[object, ...],
        classes: tuple[object, ...],
        start: int,
        answers: NDArray[np.void],
        min_probability: float,
        allows_none: bool,
        is_strict: bool,
    ) -> None: ...
    def to_lists(self, answers: NDArray[np.void]) -> list[list[Translation]]: ...
    def to_words(self, answers: NDArray[np.void]) -> NDArray[np.object_]: ...
    def scores(
        self, text: str, word: str | tuple[int, int], pos: str | None, proposals: list[str]
    ) -> tuple[dict[str, float], list[float]]: ...
