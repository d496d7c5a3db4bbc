"""The exchange algorithm: moves one word at a time to the class where it adds most information.

Trying a word in every class would take two logarithms for each class and each neighbouring class.
Instead a product with stored slopes ranks the classes, and only the best few are tried exactly.
A word moves only for an exact gain, so the mutual information never falls.

A *profile* describes a word or a class. With n classes, its first n items count the classes of the
words just before, the next n those of the words just after, and the last two are the totals.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from lexsel.context.classes.information import Counts, n_log_n
from lexsel.jit import kernel
from lexsel.parallel import spans
from lexsel.progress import Stage

SHORTLIST = 4
MOST_PASSES = 20
LEAST_PASS_GAIN = 1e-3  # In nats for each bigram.
LEAST_MOVE_GAIN = 1e-5  # In nats; more than rounding can explain.
WORDS_PER_CHUNK = 100


def class_bigrams(bigrams: csr_array, classes: NDArray[np.int64]) -> Counts:
    """Adds up the bigrams of words into those of their classes."""
    words = np.arange(len(classes))
    members = csr_array((np.ones_like(classes), (words, classes)))
    return np.asarray((members.T @ bigrams @ members).toarray(), np.int64)


def exchange(bigrams: csr_array, classes: NDArray[np.int64], stage: Stage) -> None:
    """Improves `classes` in place, in passes over the words.

    The last word stands for the rare ones, and keeps the last class. All others leave that class.
    """
    neighbours = hstack([bigrams.T, bigrams], format="csr")
    offsets, columns = neighbours.indptr.astype(np.int64), neighbours.indices.astype(np.int64)
    table = class_bigrams(bigrams, classes)
    profiles = np.column_stack([table.T, table, table.sum(axis=0), table.sum(axis=1)]).copy("C")
    slopes = np.empty(profiles.T.shape, np.float32)
    _fill_slopes(profiles, slopes)
    for _ in range(MOST_PASSES):
        gain = 0.0
        for start, stop in spans(len(classes) - 1, WORDS_PER_CHUNK):
            gain += _move_words(
                start, stop, offsets, columns, neighbours.data, classes, profiles, slopes
            )
            stage.advance(stop - start)
        if gain <= LEAST_PASS_GAIN * table.sum():
            break


@kernel
def _move_words(
    start: int,
    stop: int,
    offsets: Counts,
    neighbours: Counts,
    counts: Counts,
    classes: NDArray[np.int64],
    profiles: Counts,
    slopes: NDArray[np.float32],
) -> float:
    """Gives each of these words its best class, and returns the gain."""
    leftover = len(profiles) - 1
    profile = np.empty(profiles.shape[1], np.int64)
    items = np.empty(profiles.shape[1], np.int64)
    scores = np.empty(leftover, np.float32)
    total = 0.0
    for word in range(start, stop):
        repeats = _read_profile(word, offsets, neighbours, counts, classes, profile)
        filled = items[: _list_filled(profile, items)]
        _rank_classes(profile, filled, slopes, scores)
        home = best = classes[word]
        _add(profile, filled, repeats, -1, home, profiles)
        staying = -np.inf if home == leftover else _gain(profile, filled, repeats, home, profiles)
        highest = staying + LEAST_MOVE_GAIN
        for _ in range(min(SHORTLIST, leftover)):
            other = _take_highest(scores)
            gain = _gain(profile, filled, repeats, other, profiles)
            if gain > highest:
                best, highest = other, gain
        _add(profile, filled, repeats, 1, best, profiles)
        if best != home:
            classes[word] = best
            total += highest - staying
            _refresh_slopes(filled, home, profiles, slopes)
            _refresh_slopes(filled, best, profiles, slopes)
    return total


@kernel
def _read_profile(
    word: int,
    offsets: Counts,
    neighbours: Counts,
    counts: Counts,
    classes: NDArray[np.int64],
    profile: Counts,
) -> int:
    """Returns how often the word follows itself, which only the totals include."""
    class_count = len(profile) // 2 - 1
    repeats = 0
    profile[:] = 0
    for record in range(offsets[word], offsets[word + 1]):
        side = neighbours[record] >= len(classes)
        neighbour = neighbours[record] - side * len(classes)
        profile[2 * class_count + side] += counts[record]
        if neighbour == word:
            repeats = counts[record]
        else:
            profile[side * class_count + classes[neighbour]] += counts[record]
    return repeats


@kernel
def _list_filled(profile: Counts, items: Counts) -> int:
    length = 0
    for item in range(len(profile) - 2):
        items[length] = item
        length += profile[item] != 0
    return length


@kernel
def _rank_classes(
    profile: Counts, filled: Counts, slopes: NDArray[np.float32], scores: NDArray[np.float32]
) -> None:
    """Estimates the gain in each class, as if every bigram added what the first one does."""
    for other in range(len(scores)):
        scores[other] = -profile[-2] * slopes[-2, other] - profile[-1] * slopes[-1, other]
    for item in filled:
        count = np.float32(profile[item])
        for other in range(len(scores)):
            scores[other] += count * slopes[item, other]


@kernel
def _take_highest(scores: NDArray[np.float32]) -> int:
    best, highest = 0, scores[0]
    for other in range(len(scores)):
        if scores[other] > highest:
            best, highest = other, scores[other]
    scores[best] = -np.inf
    return best


@kernel
def _gain(profile: Counts, filled: Counts, repeats: int, joined: int, profiles: Counts) -> float:
    """What the word adds to the information by joining this class, up to a constant."""
    own = profiles[joined]
    before, after = joined, len(profiles) + joined  # Both count the bigrams inside the class.
    gain = n_log_n(own[before] + profile[before] + profile[after] + repeats) - n_log_n(own[before])
    for item in filled:
        if item != before and item != after:
            gain += n_log_n(own[item] + profile[item]) - n_log_n(own[item])
    for item in range(-2, 0):
        gain -= n_log_n(own[item] + profile[item]) - n_log_n(own[item])
    return gain


@kernel
def _mirror(item: int, owner: int, class_count: int) -> tuple[int, int]:
    """The class and the item that count the same bigrams from their other end."""
    return (item, class_count + owner) if item < class_count else (item - class_count, owner)


@kernel
def _add(
    profile: Counts, filled: Counts, repeats: int, sign: int, owner: int, profiles: Counts
) -> None:
    for item in filled:
        profiles[owner, item] += sign * profile[item]
        profiles[_mirror(item, owner, len(profiles))] += sign * profile[item]
    for side in range(2):
        profiles[owner, side * len(profiles) + owner] += sign * repeats
        profiles[owner, side - 2] += sign * profile[side - 2]


@kernel
def _set_slope(owner: int, item: int, profiles: Counts, slopes: NDArray[np.float32]) -> None:
    slopes[item, owner] = n_log_n(profiles[owner, item] + 1) - n_log_n(profiles[owner, item])


@kernel
def _refresh_slopes(
    filled: Counts, owner: int, profiles: Counts, slopes: NDArray[np.float32]
) -> None:
    for item in filled:
        other, mirrored = _mirror(item, owner, len(profiles))
        _set_slope(owner, item, profiles, slopes)
        slopes[mirrored, other] = slopes[item, owner]
    for side in range(2):
        _set_slope(owner, side * len(profiles) + owner, profiles, slopes)
        _set_slope(owner, side - 2, profiles, slopes)


@kernel
def _fill_slopes(profiles: Counts, slopes: NDArray[np.float32]) -> None:
    for owner in range(len(profiles)):
        for item in range(len(slopes)):
            _set_slope(owner, item, profiles, slopes)
