"""Answers many queries at once, from lists or from the columns of a table."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsel.errors import LexselError, check_integer
from lexsel.lexicon._lexicon import MAX_CHOICES
from lexsel.model._query import ANSWER, Translator
from lexsel.model.results import Translation, TranslationArrays
from lexsel.parallel import for_each, spans, thread_count

REQUESTS_PER_CHUNK = 2048


class Batch:
    """The arguments of `Model.translate_batch`, checked."""

    def __init__(
        self,
        translator: Translator,
        columns: tuple[Iterable[object], Iterable[object], Iterable[object] | None],
        k: int,
        min_probability: float,
        strict: bool,
        threads: int | None,
    ) -> None:
        sentences, words, pos = columns
        texts, marks = _cells(sentences), _cells(words)
        classes = (pos,) * len(texts) if pos is None or isinstance(pos, str) else _cells(pos)
        for name, column in ("words", marks), ("parts of speech", classes):
            if len(column) != len(texts):
                raise LexselError(f"there are {len(texts):,} sentences but {len(column):,} {name}")
        self._translator = translator
        self._requests = texts, marks, classes
        self._shape = len(texts), min(check_integer("k", k, 1, 2**63), MAX_CHOICES)
        allows_none = not strict or any(map(_is_column, (sentences, words)))
        self._rules = min_probability, allows_none, strict
        self._threads = thread_count(threads)

    def lists(self) -> list[list[Translation]]:
        results: list[list[Translation]] = []
        self._answer(lambda answers: results.extend(self._translator.to_lists(answers)))
        return results

    def arrays(self) -> TranslationArrays:
        parts = [np.empty((0, self._shape[1]), ANSWER)]
        self._answer(parts.append)
        answers = np.concatenate(parts)
        return TranslationArrays(self._translator.to_words(answers), answers["probability"].copy())

    def _answer(self, collect: Callable[[NDArray[np.void]], object]) -> None:
        rows, k = self._shape

        def answer(span: tuple[int, int]) -> NDArray[np.void]:
            answers = np.empty((span[1] - span[0], k), ANSWER)
            self._translator.answer_many(*self._requests, span[0], answers, *self._rules)
            return answers

        chunks = spans(rows, REQUESTS_PER_CHUNK)
        for_each(answer, chunks, min(self._threads, len(chunks) or 1), collect)


def _is_column(values: object) -> bool:
    return hasattr(values, "to_pylist") or hasattr(values, "isna")


def _cells(values: Any) -> tuple[object, ...]:
    """The items, with None for those that Arrow or pandas holds as missing."""
    if isinstance(values, str) or not hasattr(values, "__iter__") or hasattr(values, "dask"):
        raise LexselError(
            f"a batch takes lists or columns, not a {type(values).__name__}; "
            "use translate for one sentence, and map_partitions with Dask"
        )
    if hasattr(values, "to_pylist"):
        return tuple(values.to_pylist())
    if hasattr(values, "isna"):
        return tuple(values.to_numpy(dtype=object, na_value=None).tolist())
    return tuple(values)
