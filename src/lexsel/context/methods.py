"""Every method that a model can be trained with."""

from collections.abc import Callable

from lexsel.context import prior, senses
from lexsel.context.tables import Scorer
from lexsel.context.training_data import TrainingData

METHODS: dict[str, Callable[[TrainingData], Scorer]] = {
    "prior": prior.fit,
    "senses": senses.fit,
}
