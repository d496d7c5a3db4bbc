"""Every method that a model can be trained with."""

from collections.abc import Callable
from importlib import import_module

from lexsel.context import direct, h1, h2, prior, senses
from lexsel.context.tables import Scorer
from lexsel.context.training_data import TrainingData

Fit = Callable[[TrainingData], Scorer]


def _on_demand(module: str, function: str = "fit") -> Fit:
    """Imports Numba or FAISS only for a model that needs them."""
    return lambda data: getattr(import_module(f"lexsel.context.{module}"), function)(data)


METHODS: dict[str, Fit] = {
    "prior": prior.fit,
    "h1": h1.fit,
    "h2": h2.fit,
    "senses": senses.fit,
    "direct": direct.fit,
    "clusters": _on_demand("clusters"),
    "cooccurrence": _on_demand("cooccurrence"),
    "cooccurrence-classes": _on_demand("cooccurrence", "fit_by_class"),
    "transfer": _on_demand("transfer"),
    "neighbours": _on_demand("neighbours"),
}
