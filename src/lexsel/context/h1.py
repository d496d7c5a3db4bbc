"""`h1`: the sum of a candidate's cosines with the translated context words, added to its prior."""

from lexsel.context.tables import Scorer
from lexsel.context.training_data import TrainingData
from lexsel.context.translated_context import translated_table

WEIGHT = 0.6  # Nats for a unit of H1.


def fit(data: TrainingData) -> Scorer:
    return Scorer(dense=(translated_table(data, WEIGHT),))
