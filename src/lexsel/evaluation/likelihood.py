"""How well a method predicts labelled words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexsel.lexicon._lexicon import MAX_CHOICES
from lexsel.model.model import Model
from lexsel.parallel import spans
from lexsel.text.dictionaries import Example

PROBABILITY_FLOOR = 0.001
CALIBRATION_BINS = 10
EXAMPLES_PER_BATCH = 16_384
NO_ANSWER = -1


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
    number_of = _Numbers().__getitem__
    likelihoods, confidences = np.zeros((2, len(examples)))
    is_right = np.zeros(len(examples), bool)
    for start, stop in spans(len(examples), EXAMPLES_PER_BATCH):
        batch = examples[start:stop]
        sentences, marks = [e.sentence for e in batch], [(e.start, e.end) for e in batch]
        words, shares = model.translate_batch(
            sentences, marks, MAX_CHOICES, method=method, threads=threads, as_arrays=True
        )
        answers = np.full(words.shape, NO_ANSWER, np.int32)
        answers[shares > 0] = np.fromiter(map(number_of, words[shares > 0].tolist()), np.int32)
        right = [(row, n) for row, e in enumerate(batch) for n in set(map(number_of, e.targets))]
        rows, targets = np.array(right, np.int64).reshape(-1, 2).T
        hits = answers[rows] == targets[:, None]
        np.add.at(likelihoods, start + rows, shares[rows].sum(axis=1, where=hits, dtype=float))
        confidences[start:stop] = shares[:, 0]
        is_right[start + rows[hits[:, 0]]] = True
    return Predictions(likelihoods, confidences, is_right)


class _Numbers(dict[str, int]):
    """Gives words the same number if they differ only in case."""

    def __missing__(self, word: str) -> int:
        number = self[word] = self.setdefault(word.lower(), len(self))
        return number
