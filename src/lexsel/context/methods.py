"""Every method that a model can be trained with."""

from collections.abc import Callable

from lexsel.context import h1, h2, prior, senses
from lexsel.context.tables import Scorer
from lexsel.context.training_data import TrainingData

METHODS: dict[str, Callable[[TrainingData], Scorer]] = {
    "prior": prior.fit,
    "h1": h1.fit,
    "h2": h2.fit,
    "senses": senses.fit,
}
