"""The system of Zahran, Raafat and Rashwan (2015): senses ranked against a translated sentence."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol, Self

from lexsel.errors import LexselError, check_choice, check_integer, check_number
from lexsel.text._tokenizer import fold, is_word, token_spans, tokenize
from lexsel.text.function_words import FUNCTION_WORDS
from lexsel.text.language_codes import base_language, check_language
from lexsel.vectors._scoring import Recipe
from lexsel.vectors.scoring import Similarity
from lexsel.vectors.vectors import Vectors

ALL = 2**63 - 1

# Where the paper's three systems differ from the defaults, which hold what they share.
PRESETS: dict[str, dict[str, Any]] = {
    "cbow": {"similarity": "euclidean"},
    "skipgram": {"similarity": "manhattan", "normalize": True},
    "glove": {"similarity": "manhattan", "window": None},
}


class Glosser(Protocol):
    """What a mapper needs of a `lexsel.Model`, which stands in for the paper's Google Translate."""

    @property
    def target_lang(self) -> str: ...

    def translate(
        self, sentence: str, word: tuple[int, int], k: int, *, pos: str | None, method: str
    ) -> Sequence[tuple[str, float]]: ...

    def gloss(
        self, text: str, k: int, *, method: str
    ) -> Sequence[tuple[str, int, int, Sequence[tuple[str, float]]]]: ...


class Sense(NamedTuple):
    word: str
    score: float


@dataclass(frozen=True)
class Mapper:
    """Ranks a word's translations by H1 or H2, in `vectors` of the target language.

    A limit of None is no limit. Stop words are the function words of `language`, which is the
    model's target language by default, and any in `stop_words`.
    """

    vectors: Vectors
    model: Glosser | None = None
    _: KW_ONLY
    scoring: str = "h2"  # SEMLAYER
    similarity: Similarity = "cosine"  # SIM
    normalize: bool = False  # NORM
    average: bool = False  # AVG
    max_answers: int | None = 1  # MAXO
    max_candidates: int | None = 2  # MAXTRNS
    min_score: float | None = None  # MINSIM
    window: int | None = 5  # HWINDOW
    language: str | None = None
    stop_words: Iterable[str] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.vectors, Vectors):
            raise LexselError(f"vectors must be a lexsel.Vectors, not {self.vectors!r:.80}")
        Recipe(self.scoring, self.similarity, self.normalize, self.average)
        for name, least in ("max_answers", 1), ("max_candidates", 1), ("window", 0):
            if getattr(self, name) is not None:
                check_integer(name, getattr(self, name), least, ALL)
        if self.min_score is not None:
            check_number("min_score", self.min_score, -math.inf, math.inf)
        if self.language is not None:
            check_language("language", self.language)
        if self.model is not None and not hasattr(self.model, "gloss"):
            raise LexselError(f"model must come from lexsel.load, unlike {self.model!r:.80}")
        object.__setattr__(self, "stop_words", tuple(_strings("stop_words", self.stop_words)))

    @classmethod
    def preset(
        cls, name: str, vectors: Vectors, model: Glosser | None = None, **changes: Any
    ) -> Self:
        """The paper's settings for "cbow", "skipgram" or "glove" vectors."""
        return cls(vectors, model, **PRESETS[check_choice("preset", name, PRESETS)] | changes)

    def translate(
        self,
        sentence: str,
        word: str | tuple[int, int],
        *,
        pos: str | None = None,
        candidates: Iterable[str] | None = None,
    ) -> list[Sense]:
        """Ranks the model's candidates, or the caller's, against a word-by-word gloss."""
        start, end = _span_of(word, sentence)
        if candidates is None:
            candidates = self.candidates(sentence, (start, end), pos=pos)
        before, after = [], []
        for written, first, last, translations in self._model.gloss(sentence, 1, method="prior"):
            translation = translations[0][0] if translations else written
            if last <= start:
                before.append(translation)
            elif first >= end:
                after.append(translation)
        return self.rank(candidates, [*before, "", *after], len(before))

    def candidates(
        self, sentence: str, word: str | tuple[int, int], *, pos: str | None = None
    ) -> list[str]:
        """All the model's translations of the word, most frequent first."""
        span = _span_of(word, sentence)
        ranked = self._model.translate(sentence, span, ALL, pos=pos, method="prior")
        return [translation for translation, _ in ranked]

    def rank(
        self,
        candidates: Iterable[str],
        context: str | Iterable[str],
        position: int | tuple[int, int] | None = None,
    ) -> list[Sense]:
        """Ranks candidates, given most frequent first, against a sentence already translated.

        `position` marks the headword's own translation, which is left out: its index among the
        words, or a span of characters. Without it the whole sentence is the window.
        """
        words = list(dict.fromkeys(_strings("candidates", candidates)))[: self.max_candidates]
        window = [word for word in self._window(context, position) if word in self.vectors]
        senses = [" ".join(self._content_words([word])) or word for word in words]
        scores = self.vectors.score(
            senses, window, self.scoring, self.similarity, self.normalize, self.average
        )
        ranked = list(map(Sense, words, scores.tolist()))
        if window:  # Otherwise even a sense without a vector keeps its place.
            ranked.sort(key=lambda sense: -sense.score)
        least = -math.inf if self.min_score is None else self.min_score
        return [sense for sense in ranked if sense.score >= least][: self.max_answers]

    @property
    def _model(self) -> Glosser:
        if self.model is None:
            raise LexselError("this Mapper has no model; give it one, or call rank")
        return self.model

    @cached_property
    def _is_stop_word(self) -> Callable[[str], bool]:
        language = self.language or (self.model.target_lang if self.model else "")
        listed = FUNCTION_WORDS.get(base_language(language), frozenset())
        return listed.union(map(fold, self.stop_words)).__contains__

    def _window(
        self, context: str | Iterable[str], position: int | tuple[int, int] | None
    ) -> list[str]:
        if isinstance(context, str) and isinstance(position, tuple | list):
            start, end = _span_of(position, context)
            context, position = [context[:start], "", context[end:]], 1
        pieces = context.split() if isinstance(context, str) else _strings("context", context)
        if position is None:
            return self._content_words(pieces)
        index = check_integer("position", position, 0, len(pieces) - 1)
        before, after = map(self._content_words, (pieces[:index], pieces[index + 1 :]))
        return before[::-1][: self.window] + after[: self.window]

    def _content_words(self, pieces: Iterable[str]) -> list[str]:
        words = (word for piece in pieces for word in self._split(piece))
        return [word for word in words if is_word(word) and not self._is_stop_word(fold(word))]

    def _split(self, text: str) -> list[str]:
        """The tokens of a text. What has a vector of its own stays whole, like "e-mail"."""
        if text in self.vectors:
            return [text]
        if text.split() != [text]:
            return [token for part in text.split() for token in self._split(part)]
        return [text[start:end] for start, end in token_spans(text)]


def _strings(name: str, values: Iterable[str]) -> list[str]:
    items = list(values) if isinstance(values, Iterable) else [values]
    if isinstance(values, str) or not all(isinstance(item, str) for item in items):
        raise LexselError(f"{name} must be a list of strings, not {values!r:.80}")
    return [str(item) for item in items]


def _span_of(word: str | Sequence[int], sentence: str) -> tuple[int, int]:
    """A checked span, or the span of a word's first whole-word match."""
    if not isinstance(sentence, str):
        raise LexselError(f"a sentence must be a string, not {sentence!r:.80}")
    if isinstance(word, str):
        spans, tokens, wanted = token_spans(sentence), tokenize(sentence), tokenize(word)
        for first in range(len(tokens) if wanted else 0):
            if tokens[first : first + len(wanted)] == wanted:
                return spans[first][0], spans[first + len(wanted) - 1][1]
        raise LexselError(f"{word!r} is not a whole word of the sentence {sentence!r:.80}")
    if not isinstance(word, Sequence) or len(word) != 2:
        raise LexselError(f"word must be a string or a (start, end) span, not {word!r:.80}")
    start = check_integer("a span's start", word[0], 0, len(sentence) - 1)
    return start, check_integer("a span's end", word[1], start + 1, len(sentence))
