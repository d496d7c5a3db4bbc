from lexsel.context.tables import Scorer
from lexsel.lexicon.lexicon import Lexicon
from lexsel.model.results import Translation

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
    def translate_many(
        self,
        texts: tuple[str, ...],
        words: tuple[str | tuple[int, int], ...],
        classes: tuple[str | None, ...],
        start: int,
        stop: int,
        k: int,
        min_probability: float,
    ) -> list[list[Translation]]: ...
    def scores(
        self, text: str, word: str | tuple[int, int], pos: str | None, proposals: list[str]
    ) -> tuple[dict[str, float], list[float]]: ...
