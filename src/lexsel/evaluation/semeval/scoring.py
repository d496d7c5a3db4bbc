"""The official measures, and the paired bootstrap."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lexsel.errors import LexselError, check_choice, check_integer
from lexsel.evaluation.semeval.answers import Run
from lexsel.evaluation.semeval.gold import Gold, Votes
from lexsel.evaluation.semeval.items import Key

UNITS = ("headword", "item")


class Score(NamedTuple):
    """Percentages. Precision averages over the items attempted, and recall over all."""

    measure: str
    items: int
    attempted: int
    precision: float
    recall: float
    mode_items: int
    mode_attempted: int
    mode_precision: float
    mode_recall: float
    repeating: int  # Items that give an answer twice, which out-of-ten credits twice.


class Comparison(NamedTuple):
    """One run's recall less another's, with a 95% interval and a two-sided p-value."""

    difference: float
    low: float
    high: float
    p_value: float


class _Result(NamedTuple):
    answers: list[str]
    credit: float
    has_mode: bool
    finds_mode: bool


def score(run: Run, gold: Gold) -> Score:
    """The figures that the official script prints."""
    results = list(_results(run, gold))
    attempted = [result for result in results if result.answers]
    credit = sum(result.credit for result in results)
    mode_items = sum(result.has_mode for result in results)
    mode_attempted = sum(result.has_mode for result in attempted)
    modes_found = sum(result.finds_mode for result in results)
    return Score(
        measure=run.measure,
        items=len(results),
        attempted=len(attempted),
        precision=_percent(credit, len(attempted)),
        recall=_percent(credit, len(results)),
        mode_items=mode_items,
        mode_attempted=mode_attempted,
        mode_precision=_percent(modes_found, mode_attempted),
        mode_recall=_percent(modes_found, mode_items),
        repeating=sum(len(set(result.answers)) < len(result.answers) for result in results),
    )


def compare(
    run: Run,
    other: Run,
    gold: Gold,
    *,
    unit: str = "headword",
    samples: int = 10_000,
    seed: int = 1,
) -> Comparison:
    """How far `run`'s recall lies above `other`'s, by paired bootstrap.

    The items of a headword rise and fall together, so whole headwords are drawn. `unit="item"`
    gives the narrower interval that holds for more sentences with these same headwords.
    """
    check_choice("unit", unit, UNITS)
    samples = check_integer("samples", samples, 100, 1_000_000)
    random = np.random.default_rng(check_integer("seed", seed, 0, 2**64 - 1))
    if run.measure != other.measure:
        raise LexselError(f"one run is for {run.measure} and the other for {other.measure}")
    pairs = zip(_results(run, gold), _results(other, gold), strict=True)
    gains = [100 * (ours.credit - theirs.credit) for ours, theirs in pairs]
    labels = [key.headword if unit == "headword" else " ".join(key) for key in gold.votes]
    groups = np.unique(labels, return_inverse=True)[1]
    sums, sizes = np.bincount(groups, gains), np.bincount(groups)
    if len(sizes) < 2:
        raise LexselError(f"the gold has one {unit}, and the bootstrap needs several of its unit")

    draws = (random.integers(len(sizes), size=len(sizes)) for _ in range(samples))
    differences = np.array([sums[draw].sum() / sizes[draw].sum() for draw in draws])
    observed = float(np.mean(gains))
    low, high = np.percentile(differences, [2.5, 97.5]).tolist()
    # Centred on zero, the samples show what chance alone would do.
    as_extreme = int(np.sum(np.abs(differences - observed) >= abs(observed)))
    return Comparison(observed, low, high, (as_extreme + 1) / (samples + 1))


def _results(run: Run, gold: Gold) -> Iterator[_Result]:
    task = gold.task
    if run.task != task:
        raise LexselError(
            f"the answers are for the task of {run.task}, but the gold is for that of {task}"
        )
    answers: dict[Key, list[str]] = {}
    for key, words in run.answers.items():
        answers.setdefault(task.identity(key), words)
    for key, votes in gold.votes.items():
        words = answers.get(task.identity(key), [])
        has_mode = votes.mode is not None
        if run.measure == "best":
            credit = _credit(words, votes) / max(len(words), 1)
            yield _Result(words, credit, has_mode, votes.mode in words[:1])
        else:
            words = words[: task.max_answers]
            yield _Result(words, _credit(words, votes), has_mode, votes.mode in words)


def _credit(words: list[str], votes: Votes) -> float:
    counts = {word.replace("-", " "): count for word, count in votes.counts.items()} | votes.counts
    return sum(counts.get(word, 0) for word in words) / max(sum(votes.counts.values()), 1)


def _percent(amount: float, total: int) -> float:
    return 100 * amount / total if total else 0.0
