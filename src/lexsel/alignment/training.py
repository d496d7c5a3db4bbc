"""Trains both directions by agreement (Liang, Taskar and Klein, 2006)."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment._counting import expected_counts
from lexsel.alignment._lattice import Tables
from lexsel.alignment.bitext import Bitext, Words
from lexsel.alignment.decoding import LinkRule, decode
from lexsel.alignment.estimation import Counts, Estimator
from lexsel.alignment.forms import Forms
from lexsel.alignment.links import Links
from lexsel.alignment.parameters import Parameters
from lexsel.progress import Stage
from lexsel.text.corpus import Corpus
from lexsel.workspace import Workspace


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
    source: Corpus, target: Corpus, workspace: Workspace, rule: LinkRule = TRANSLATIONS_ONLY
) -> Links:
    """Trains on two folded corpora and returns their links, the same on any threads or workers."""
    words = Forms(0).learn(source.vocabulary), Forms(1).learn(target.vocabulary)
    parameters = fit(source, target, words, workspace)
    return decode(parameters, words, Bitext(source, target), rule, workspace)


def fit(source: Corpus, target: Corpus, words: Words, workspace: Workspace) -> Parameters:
    bitext = Bitext(source, target)
    estimator = Estimator((source, target), words)
    texts = {False: bitext, True: bitext.sample(SAMPLE_CELLS)}
    occurrences = {name: estimator.occurrences(text) for name, text in texts.items()}
    stage = workspace.stage("Aligning", sum(len(texts[step.is_sampled]) for step in SCHEDULE))
    parameters = estimator.initial()
    for is_hmm, is_sampled in SCHEDULE:
        counts = _expect((parameters, words, is_hmm), texts[is_sampled], workspace, stage)
        parameters = estimator.update(parameters, counts, occurrences[is_sampled], is_hmm)
    return parameters


def _expect(
    model: tuple[Parameters, Words, bool], bitext: Bitext, workspace: Workspace, stage: Stage
) -> Counts:
    """The E step: a sum over chunks that share nothing but the model."""
    total = Counts(len(model[0].units), workspace)

    def collect(result: tuple[int, NDArray[Any], NDArray[np.int64]]) -> None:
        pair_count, links, jumps = result
        total.add(links, jumps)
        stage.advance(pair_count)

    workspace.reduce(_count_chunk, model, bitext.chunks(), collect)
    return total


def _count_chunk(
    model: tuple[Parameters, Words, bool], chunk: Bitext
) -> tuple[int, NDArray[Any], NDArray[np.int64]]:
    parameters, words, is_hmm = model
    return len(chunk), *expected_counts(*chunk.lattice(Tables(parameters), words), is_hmm)
