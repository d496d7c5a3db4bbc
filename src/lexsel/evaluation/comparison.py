"""Compares a model's methods on labelled words, overall and by how often the context was seen."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, takewhile
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from lexsel.context.counts.tables import Counts
from lexsel.errors import LexselError, check_choice
from lexsel.evaluation.likelihood import Predictions, predict
from lexsel.lexicon.lexicon import Lexicon
from lexsel.model.model import Model
from lexsel.text._tokenizer import token_spans
from lexsel.text._word_index import EDGE, UNKNOWN, units_at
from lexsel.text.dictionaries import Example

OVERALL = "any"
BANDS = {"never": 0, "1-2": 1, "3-9": 3, "10+": 10}  # Each with its least count.
FALLBACKS = ("prior", "direct")
DEVIATIONS_FOR_95_PERCENT = 1.96
ROUNDING = 1e-5


@dataclass(frozen=True)
class Result:
    """One method on the words whose context was `seen` so often with them in training."""

    method: str
    seen: str
    words: int
    bits: float
    accuracy: float
    applies: (
        float  # The share of words where it does not just repeat a method that it falls back on.
    )
    saved: float  # Bits a word, against the baseline.
    margin: float | None  # Half the 95% interval of `saved`; one sentence gives none.


@dataclass(frozen=True)
class Comparison:
    baseline: str
    results: tuple[Result, ...]


def compare_methods(
    model: Model,
    examples: Sequence[Example],
    methods: Iterable[str] | None = None,
    *,
    threads: int | None = None,
) -> Comparison:
    """Measures `methods`, or all, against `direct`. Without that, the baseline is `prior`.

    The counts of contexts come from `direct` too, so a model without it gets only overall results.
    """
    if not examples:
        raise LexselError("there are no examples to evaluate on")
    chosen = [check_choice("method", name, model.methods) for name in methods or model.methods]
    fallbacks = [name for name in FALLBACKS if name in model.methods]
    if not fallbacks:
        raise LexselError("the model has neither prior nor direct to compare with")
    names = dict.fromkeys([*fallbacks, *chosen])
    predictions = {name: predict(model, examples, name, threads) for name in names}
    numbers: dict[str, int] = {}
    sentences = np.array([numbers.setdefault(row.sentence, len(numbers)) for row in examples])

    results = []
    for seen, rows in _bands(model, examples).items():
        for name, own in predictions.items():
            savings = (predictions[fallbacks[-1]].costs - own.costs)[rows]
            result = Result(
                name,
                seen,
                words=len(savings),
                bits=float(own.costs[rows].mean()),
                accuracy=float(own.is_right[rows].mean()),
                applies=float(_applies(name, predictions)[rows].mean()),
                saved=float(savings.mean()),
                margin=_margin(savings, sentences[rows]),
            )
            results.append(result)
    return Comparison(fallbacks[-1], tuple(results))


def _bands(model: Model, examples: Sequence[Example]) -> dict[str, NDArray[np.bool_]]:
    """The examples in each band that has any."""
    bands = {OVERALL: np.ones(len(examples), bool)}
    if "direct" in model.methods:
        for table in model.contents.scorers["direct"].counts:
            seen = times_seen(model.contents.lexicon, table.counts, examples)
            numbers = np.digitize(seen, list(BANDS.values())) - 1
            bands |= {name: numbers == number for number, name in enumerate(BANDS)}
    return {name: rows for name, rows in bands.items() if rows.any()}


def times_seen(lexicon: Lexicon, counts: Counts, examples: Sequence[Example]) -> NDArray[np.int64]:
    """C(s, c) for the first word of each example."""
    index, token = lexicon.source, cache(lexicon.source.token)
    stream, places = [EDGE], []
    for sentence, rows in groupby(examples, key=attrgetter("sentence")):
        spans = token_spans(sentence)
        ends = [end for _, end in spans]
        places += [len(stream) + bisect_right(ends, row.start) for row in rows]
        stream += [*(token(sentence[start:end]) for start, end in spans), EDGE]
    tokens, positions = np.array(stream, np.int32), np.array(places, np.int64)
    units, before = units_at(index, tokens, positions), tokens[positions - 1]
    entries = np.where(units == UNKNOWN, UNKNOWN, index.unit_entries()[units])
    contexts = np.where(before >= 0, index.lemmas[before >> 1], before) - EDGE
    found = counts.pairs.find(entries, contexts)
    return np.append(counts.totals(), 0)[found]


def _applies(name: str, predictions: Mapping[str, Predictions]) -> NDArray[np.bool_]:
    own = predictions[name]
    applies = own.confidences > 0
    for fallback in takewhile(name.__ne__, FALLBACKS):
        if other := predictions.get(fallback):
            gaps = abs(own.confidences - other.confidences) + abs(
                own.likelihoods - other.likelihoods
            )
            applies &= gaps > ROUNDING
    return applies


def _margin(savings: NDArray[np.float64], sentences: NDArray[np.int64]) -> float | None:
    """The words of a sentence rise and fall together, so the sentence is the unit of sampling."""
    count = len(np.unique(sentences))
    if count < 2:
        return None
    residuals = np.bincount(sentences, savings - savings.mean())
    error = np.sqrt(residuals @ residuals * count / (count - 1)) / len(savings)
    return float(DEVIATIONS_FOR_95_PERCENT * error)
