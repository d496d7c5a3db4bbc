"""Brown's greedy merging: joins the two classes whose union loses the least information."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from lexsel.context.classes.information import Counts, n_log_n
from lexsel.jit import kernel


def merges(bigrams: Counts) -> Iterator[tuple[int, int]]:
    """Yields the class that stays and the later one that it absorbs, until one is left.

    The last class counts as a neighbour, but is never merged.
    """
    sides = np.array([bigrams, bigrams.T], order="C")  # So that both are read along their rows.
    alive = np.arange(len(bigrams))
    losses = np.full((len(alive) - 1, len(alive) - 1), np.inf)  # Used above the diagonal.
    for first in alive[:-1]:
        _measure_losses(first, alive[first + 1 : -1], alive, sides, losses)
    while len(alive) > 2:
        kept, absorbed = divmod(int(losses.argmin()), len(losses))
        yield kept, absorbed
        alive = alive[alive != absorbed]
        others = alive[alive != kept][:-1]
        for side in sides:
            _pool_neighbours(side[kept], side[absorbed], others, losses)
        sides[:, kept] += sides[:, absorbed]
        sides[:, :, kept] += sides[:, :, absorbed]
        losses[absorbed] = losses[:, absorbed] = np.inf
        _measure_losses(kept, others, alive, sides, losses)


@kernel
def _pooling(first: int, second: int) -> float:
    """By how much the sum of n log n grows when two counts become one."""
    return n_log_n(first + second) - n_log_n(first) - n_log_n(second)


@kernel
def _measure_losses(
    first: int, others: Counts, alive: Counts, sides: Counts, losses: NDArray[np.float64]
) -> None:
    """Sets what the union of `first` with each of `others` would lose."""
    for second in others:
        a, b = sides[0, first, first], sides[0, first, second]
        c, d = sides[0, second, first], sides[0, second, second]
        loss = -_pooling(a, b) - _pooling(c, d) - _pooling(a + b, c + d)
        for side in range(2):
            first_total = second_total = 0
            for neighbour in alive:
                one, two = sides[side, first, neighbour], sides[side, second, neighbour]
                first_total += one
                second_total += two
                if neighbour != first and neighbour != second:
                    loss -= _pooling(one, two)
            loss += _pooling(first_total, second_total)
        losses[min(first, second), max(first, second)] = loss


@kernel
def _pool_neighbours(
    kept: Counts, absorbed: Counts, others: Counts, losses: NDArray[np.float64]
) -> None:
    """Updates the losses of the other pairs, two of whose neighbours become one."""
    touched = others[kept[others] + absorbed[others] > 0]
    alone = np.array([_pooling(kept[other], absorbed[other]) for other in touched])
    for i, first in enumerate(touched):
        for j in range(i + 1, len(touched)):
            second = touched[j]
            together = _pooling(kept[first] + kept[second], absorbed[first] + absorbed[second])
            losses[first, second] += alone[i] + alone[j] - together
