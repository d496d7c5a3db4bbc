"""How well a method predicts labelled words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexsel.lexicon._lexicon import MAX_CHOICES
from lexsel.model.model import Model
from lexsel.text.dictionaries import Example

PROBABILITY_FLOOR = 0.001
CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Predictions:
    """One value for each example. Those without an answer count too."""

    likelihoods: NDArray[np.float64]  # The probability given to the right translations.
    confidences: NDArray[np.float64]  # The top answer's probability, or 0.
    is_right: NDArray[np.bool_]

    @property
    def costs(self) -> NDArray[np.float64]:
        """In bits."""
        return -np.log2(np.maximum(self.likelihoods, PROBABILITY_FLOOR))

    @property
    def bits(self) -> float:
        return float(self.costs.mean())

    @property
    def accuracy(self) -> float:
        return float(self.is_right.mean())

    @property
    def answered(self) -> float:
        return float(np.mean(self.confidences > 0))

    @property
    def covered(self) -> float:
        """The share of examples with a right translation among the candidates."""
        return float(np.mean(self.likelihoods > 0))

    @property
    def calibration_error(self) -> float:
        """The mean gap between the top answer's probability and its accuracy, over equal bins."""
        answered = self.confidences > 0
        confidences = self.confidences[answered]
        bins = np.minimum(confidences * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
        gaps = np.bincount(bins, confidences - self.is_right[answered])
        return float(np.abs(gaps).sum() / max(len(confidences), 1))


def predict(
    model: Model, examples: Sequence[Example], method: str | None = None, threads: int | None = None
) -> Predictions:
    """Asks the model about each example, with no part of speech. Letter case does not matter."""
    answers = model.translate_batch(
        [example.sentence for example in examples],
        [(example.start, example.end) for example in examples],
        k=MAX_CHOICES,
        method=method,
        threads=threads,
    )
    likelihoods, confidences = np.zeros((2, len(examples)))
    is_right = np.zeros(len(examples), bool)
    for row, (example, ranked) in enumerate(zip(examples, answers, strict=True)):
        if ranked:
            targets = {target.lower() for target in example.targets}
            likelihoods[row] = sum(share for word, share in ranked if word.lower() in targets)
            confidences[row] = ranked[0].probability
            is_right[row] = ranked[0].word.lower() in targets
    return Predictions(likelihoods, confidences, is_right)
