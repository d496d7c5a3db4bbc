"""`h2`: a candidate's cosine with the sum of the translated context words, added to its prior."""

from dataclasses import replace

from lexsel.context.tables import Scorer
from lexsel.context.training_data import TrainingData
from lexsel.context.translated_context import translated_table

WEIGHT = 2.5  # Nats for a unit of H2.


def fit(data: TrainingData) -> Scorer:
    return Scorer(dense=(replace(translated_table(data, 1.0), context_length=WEIGHT),))
