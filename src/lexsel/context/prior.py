"""`prior`: P(target | word), whatever the sentence says."""

from lexsel.context.tables import Scorer
from lexsel.context.training_data import TrainingData


def fit(data: TrainingData) -> Scorer:
    return Scorer()
