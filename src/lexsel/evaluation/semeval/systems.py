"""The systems that can take a task, and how their rankings become runs."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from lexsel.context.mapper import ALL, Mapper
from lexsel.errors import LexselError, check_integer
from lexsel.evaluation.semeval.answers import Run
from lexsel.evaluation.semeval.items import Item, Key
from lexsel.evaluation.semeval.task import Task
from lexsel.model.model import Model


class System(NamedTuple):
    """`rank` gives an item's translations, best first. The best measure gets `best_answers`."""

    rank: Callable[[Item], Iterable[str]]
    best_answers: int = 1


class Runs(NamedTuple):
    best: Run
    oot: Run


def model_system(model: Model, method: str | None = None) -> System:
    """One of a model's methods, told each headword's part of speech."""

    def rank(item: Item) -> list[str]:
        found = model.translate(item.sentence, item.span, ALL, pos=item.pos, method=method)
        return [translation.word for translation in found]

    return System(rank)


def mapper_system(mapper: Mapper, candidates: Mapping[str, list[str]] | None = None) -> System:
    """The paper's system, with the model's candidates or with a list for each headword.

    Unless there is a `min_score`, the candidates past `max_candidates` follow the ranked ones in
    their own order, so that out-of-ten gets its ten answers.
    """
    unlimited = replace(mapper, max_answers=None)

    def rank(item: Item) -> list[str]:
        if candidates is None:
            words = mapper.candidates(item.sentence, item.span, pos=item.pos)
        else:
            words = candidates.get(item.key.headword, [])
        senses = unlimited.translate(item.sentence, item.span, candidates=words)
        return [sense.word for sense in senses] + (words if mapper.min_score is None else [])

    return System(rank, min(mapper.max_answers or ALL, mapper.max_candidates or ALL))


def run(system: System, items: Iterable[Item], task: Task, *, repeat: bool = False) -> Runs:
    """Answers for both measures, spelled like the task's gold.

    `repeat` writes the first answer ten times for out-of-ten, as the paper did. The scorer credits
    every copy, so that figure is ten times `best` and says nothing new.
    """
    best_answers = check_integer("best_answers", system.best_answers, 1, ALL)
    ranked: dict[Key, list[str]] = {}
    seen: dict[Key, Key] = {}
    for item in items:
        if seen.setdefault(task.identity(item.key), item.key) != item.key:
            raise LexselError(
                f"two headwords use the id {item.key.id}, as in the task of 2013; name that task"
            )
        ranked[item.key] = task.spell(system.rank(item))
    best = {key: words[:best_answers] for key, words in ranked.items()}
    if repeat:
        ranked = {key: words[:1] * task.max_answers for key, words in ranked.items()}
    return Runs(Run(task, "best", best), Run(task, "oot", ranked))
