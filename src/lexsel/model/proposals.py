"""Ranks the translations that a caller proposes."""

import math
from collections.abc import Iterable

from lexsel.errors import LexselError, check_integer, check_number
from lexsel.model._query import Translator
from lexsel.model.results import Translation
from lexsel.text._tokenizer import fold

# A proposal that starts with all but the ending of a known translation is taken for a form of it.
ENDING_LETTERS = 2
LEAST_STEM_LETTERS = 4
INFLECTION_COST = 1.5


def rank_proposals(
    translator: Translator,
    sentence: str,
    word: str | tuple[int, int],
    candidates: Iterable[str],
    k: int,
    pos: str | None,
    min_probability: float,
) -> list[Translation]:
    """The proposals as the caller wrote them, with probabilities that sum to one over them all."""
    check_integer("k", k, 1, 2**63)
    check_number("min_probability", min_probability, 0, 1)
    proposals = list(candidates)
    if isinstance(candidates, str) or not all(isinstance(item, str) for item in proposals):
        raise LexselError(f"candidates must be a list of strings, not {candidates!r:.80}")
    keys = {proposal: " ".join(map(fold, proposal.split())) for proposal in proposals}
    own, strangers = translator.scores(sentence, word, pos, list(keys.values()))
    known = {translation.lower(): score for translation, score in own.items()}
    scores = [
        known[key] if key in known else max(score, _inflection_score(key, known))
        for key, score in zip(keys.values(), strangers, strict=True)
    ]
    highest = max(scores, default=0)
    weights = [math.exp(score - highest) for score in scores]
    total = sum(weights)
    ranked = sorted(zip(keys, weights, strict=True), key=lambda pair: -pair[1])[:k]
    answers = [Translation(proposal, weight / total) for proposal, weight in ranked]
    return [answer for answer in answers if answer.probability >= min_probability]


def _inflection_score(proposal: str, known: dict[str, float]) -> float:
    scores = [score for word, score in known.items() if _is_form_of(proposal, word)]
    return max(scores, default=-math.inf) - INFLECTION_COST


def _is_form_of(proposal: str, word: str) -> bool:
    stem = word[: max(len(word) - ENDING_LETTERS, LEAST_STEM_LETTERS)]
    is_close = len(proposal) <= len(word) + ENDING_LETTERS and proposal.count(" ") == word.count(
        " "
    )
    return len(stem) >= LEAST_STEM_LETTERS and is_close and proposal.startswith(stem)
