"""`direct`: P(t | s, c) = C(s→t, c) / C(s, c), where c is the lemma of the word before s."""

from lexsel.context.counts.tables import Counts, CountTable, Substitutes
from lexsel.context.tables import Scorer
from lexsel.context.training_data import TrainingData


def fit(data: TrainingData) -> Scorer:
    return count_scorer(data, data.counts, Substitutes.none())


def count_scorer(data: TrainingData, counts: Counts, substitutes: Substitutes) -> Scorer:
    """A method that interpolates with the prior by the rule that all counting methods share."""
    return Scorer(counts=(CountTable(counts, substitutes, float(data.options.counts.smoothing)),))
