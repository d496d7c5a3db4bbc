"""Trains both directions by agreement (Liang, Taskar and Klein, 2006)."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment._counting import expected_counts
from lexsel.alignment._lattice import Tables
from lexsel.alignment.bitext import Bitext, Side
from lexsel.alignment.decoding import LinkRule, decode
from lexsel.alignment.estimation import Counts, Estimator
from lexsel.alignment.forms import Forms
from lexsel.alignment.links import Links
from lexsel.alignment.parameters import Parameters
from lexsel.parallel import for_each, thread_count
from lexsel.progress import Progress, Stage
from lexsel.text.corpus import Corpus


class Pass(NamedTuple):
    """One round of EM."""

    is_hmm: bool  # Otherwise IBM model 1, which counts only the shortest stems.
    is_sampled: bool


# The early passes, whose vague posteriors touch the most pairs, only have to learn the frequent
# stems. A sample does that, and bounds their time and memory for a text of any size.
SCHEDULE = (
    Pass(is_hmm=False, is_sampled=True),
    Pass(is_hmm=False, is_sampled=True),
    Pass(is_hmm=True, is_sampled=True),
    Pass(is_hmm=True, is_sampled=False),
    Pass(is_hmm=True, is_sampled=False),
)
SAMPLE_CELLS = 120_000_000

TRANSLATIONS_ONLY = LinkRule(attach=False)


def align_corpora(
    source: Corpus,
    target: Corpus,
    *,
    rule: LinkRule = TRANSLATIONS_ONLY,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Links:
    """Trains on two folded corpora and returns their links, the same for any number of threads."""
    threads = thread_count(threads)
    _, bitext = learn_forms(source, target)
    return decode(Tables(fit(bitext, threads, progress)), bitext, rule, threads, progress)


def learn_forms(source: Corpus, target: Corpus) -> tuple[tuple[Forms, Forms], Bitext]:
    """Numbers the units of a training text, and describes the text in them."""
    forms = (Forms(0), Forms(1))
    source_words, target_words = (
        forms[0].learn(source.vocabulary),
        forms[1].learn(target.vocabulary),
    )
    return forms, Bitext(Side(source, source_words), Side(target, target_words))


def fit(bitext: Bitext, threads: int, progress: Progress | None) -> Parameters:
    estimator = Estimator(bitext)
    texts = {False: bitext.alignable, True: _sample(bitext)}
    occurrences = {name: estimator.occurrences(pairs) for name, pairs in texts.items()}
    stage = Stage(progress, "Aligning", sum(len(texts[step.is_sampled]) for step in SCHEDULE))
    parameters = estimator.initial()
    for step in SCHEDULE:
        counts = _expect(Tables(parameters), bitext, texts[step.is_sampled], step, threads, stage)
        parameters = estimator.update(parameters, counts, occurrences[step.is_sampled], step.is_hmm)
    return parameters


def _sample(bitext: Bitext) -> NDArray[np.int64]:
    """Pairs from all over the text that together cost about `SAMPLE_CELLS`."""
    share = SAMPLE_CELLS / max(bitext.costs(bitext.alignable).sum(), 1)
    # Multiples of the golden ratio spread evenly, yet fall in step with no pattern of the text.
    chosen: NDArray[np.int64] = bitext.alignable[bitext.alignable * (5**0.5 - 1) / 2 % 1 < share]
    return chosen


def _expect(
    tables: Tables, bitext: Bitext, pairs: NDArray[np.int64], step: Pass, threads: int, stage: Stage
) -> Counts:
    """The E step: a sum over chunks that share nothing but the read-only tables."""
    total = Counts.zero()

    def count(chunk: NDArray[np.int64]) -> tuple[int, NDArray[Any], NDArray[np.int64]]:
        lattice = bitext.lattice(tables, chunk)
        return len(chunk), *expected_counts(lattice, chunk, step.is_hmm)

    def collect(result: tuple[int, NDArray[Any], NDArray[np.int64]]) -> None:
        pair_count, links, jumps = result
        total.add(links, jumps)
        stage.advance(pair_count)

    for_each(count, bitext.chunks(pairs), threads, collect)
    return total
