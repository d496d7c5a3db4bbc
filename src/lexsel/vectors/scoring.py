"""Cuts a batch of H1 or H2 requests into chunks for threads."""

from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lexsel.errors import LexselError
from lexsel.parallel import for_each, spans, thread_count
from lexsel.vectors._scoring import Recipe, SenseScorer, as_context, as_senses

Words: TypeAlias = Iterable[str | int]
"""Words, or their ids: rows of the matrix, with -1 for none."""

Similarity: TypeAlias = str | Callable[[NDArray[np.float32], NDArray[np.float32]], Any]
"""A name, or a function of a sense's vector and the context's, for which higher is better."""

_Table: TypeAlias = list[list[Any]] | NDArray[np.intp]

PAIRS_PER_CHUNK = 1 << 20  # Of a sense and a context word.
MAX_CONTEXTS_PER_CHUNK = 2048


def score_batch(
    scorer: SenseScorer,
    senses: Words | Iterable[Words],
    contexts: Iterable[Words],
    recipe: Recipe,
    threads: int | None,
) -> NDArray[np.float32]:
    """See `Vectors.score_batch`."""
    if isinstance(contexts, str) or not isinstance(contexts, Iterable):
        raise LexselError(f"contexts must be a list of contexts, not {contexts!r}; see score")
    context_table = _table(contexts, as_context)
    sense_table = _sense_table(senses, len(context_table))
    scores = np.full((len(context_table), _longest(sense_table)), -np.inf, np.float32)

    def fill(span: tuple[int, int]) -> None:
        part = slice(*span)
        own_senses = sense_table if len(sense_table) == 1 else sense_table[part]
        scorer.score_many(own_senses, context_table[part], recipe, scores[part])

    pairs = scores.shape[1] * _longest(context_table)
    chunks = spans(len(scores), min(PAIRS_PER_CHUNK // (pairs + 1) + 1, MAX_CONTEXTS_PER_CHUNK))
    for_each(fill, chunks, min(thread_count(threads), len(chunks) or 1), lambda _: None)
    return scores


def _sense_table(senses: Any, context_count: int) -> _Table:
    """One list for all the contexts, or one for each."""
    if not (isinstance(senses, np.ndarray) and senses.ndim == 2):
        senses = as_senses(senses)
        if not senses or isinstance(senses[0], str | Integral):
            return [senses]
    if len(senses) != context_count:
        raise LexselError(
            f"there are {context_count:,} contexts but {len(senses):,} lists of senses"
        )
    return _table(senses, as_senses)


def _table(rows: Iterable[Any], as_list: Callable[[Any], list[Any]]) -> _Table:
    if isinstance(rows, np.ndarray) and rows.ndim == 2 and _holds_ids(rows):
        return np.ascontiguousarray(rows, np.intp)
    return [row if type(row) is list else as_list(row) for row in rows]


def _holds_ids(array: NDArray[Any]) -> bool:
    return array.dtype != bool and np.can_cast(array.dtype, np.intp)


def _longest(table: _Table) -> int:
    return table.shape[1] if isinstance(table, np.ndarray) else max(map(len, table), default=0)
