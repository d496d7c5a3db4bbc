from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsel.text._vocabulary import Vocabulary

SCORINGS: tuple[str, ...]
SIMILARITIES: tuple[str, ...]

class Recipe:
    def __init__(
        self, scoring: str, similarity: str | Callable[..., Any], normalize: bool, average: bool
    ) -> None: ...

class SenseScorer:
    def __init__(self, vocabulary: Vocabulary, matrix: NDArray[np.float32]) -> None: ...
    def score(
        self,
        senses: Iterable[str | int],
        context: Iterable[str | int],
        scoring: str,
        similarity: str | Callable[..., Any],
        normalize: bool,
        average: bool,
    ) -> NDArray[np.float32]: ...
    def score_many(
        self,
        senses: Sequence[Any] | NDArray[np.intp],
        contexts: Sequence[Any] | NDArray[np.intp],
        recipe: Recipe,
        scores: NDArray[np.float32],
    ) -> None: ...

def as_senses(senses: object) -> list[Any]: ...
def as_context(context: object) -> list[Any]: ...
