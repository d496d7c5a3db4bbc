"""The paper's figures 1 to 3: the score against MAXTRNS, with and without the gold's candidates."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from lexsel.context.mapper import Mapper
from lexsel.evaluation.plots import check_plot, save_plot
from lexsel.evaluation.semeval.gold import Gold
from lexsel.evaluation.semeval.items import Item
from lexsel.evaluation.semeval.scoring import Score, score
from lexsel.evaluation.semeval.systems import mapper_system, run
from lexsel.files import StrPath

LIMITS = (1, 2, 3, None)


class Point(NamedTuple):
    candidates: str  # "system" or "gold"
    max_candidates: int | None
    best: Score
    oot: Score


def sweep(
    mapper: Mapper, items: Sequence[Item], gold: Gold, limits: Sequence[int | None] = LIMITS
) -> list[Point]:
    """Scores the mapper at each limit on its candidates. Those of the gold give an upper bound."""
    points = []
    for source, candidates in ("system", None), ("gold", gold_candidates(gold, mapper.vectors)):
        for limit in limits:
            system = mapper_system(replace(mapper, max_candidates=limit), candidates)
            runs = run(system, items, gold.task)
            points.append(Point(source, limit, score(runs.best, gold), score(runs.oot, gold)))
    return points


def gold_candidates(gold: Gold, vocabulary: Iterable[str]) -> dict[str, list[str]]:
    """Each headword's translations over all its items, by falling votes.

    The gold of 2010 has lost its accents, so each word is respelled like the first of `vocabulary`
    that matches it.
    """
    spellings: dict[str, str] = {}
    for word in vocabulary:
        spellings.setdefault("".join(gold.task.spell([word])), word)
    totals: dict[str, Counter[str]] = {}
    for key, votes in gold.votes.items():
        totals.setdefault(key.headword, Counter()).update(votes.counts)

    def respell(phrase: str) -> str:
        return " ".join(spellings.get(word, word) for word in phrase.split())

    return {
        headword: [respell(phrase) for phrase, _ in counts.most_common()]
        for headword, counts in totals.items()
    }


def plot_sweeps(path: StrPath, sweeps: Mapping[str, Sequence[Point]]) -> None:
    """Draws the best measure's recall, with a panel for each named sweep."""
    check_plot(path)
    from matplotlib.figure import Figure

    figure = Figure(figsize=(1 + 3.2 * len(sweeps), 3.2), layout="constrained")
    panels = figure.subplots(1, len(sweeps), sharey=True, squeeze=False)[0]
    for panel, (name, points) in zip(panels, sweeps.items(), strict=True):
        for source, style in ("gold", "s--"), ("system", "o-"):
            line = [point for point in points if point.candidates == source]
            limits = [str(point.max_candidates or "all") for point in line]
            recalls = [point.best.recall for point in line]
            panel.plot(limits, recalls, style, label=f"{source} candidates")
        panel.set_title(name, parse_math=False)
        panel.set_xlabel("candidates kept (MAXTRNS)")
    panels[0].set_ylabel("best (recall, %)")
    panels[0].set_ylim(bottom=0)
    panels[0].legend()
    save_plot(figure, path)
