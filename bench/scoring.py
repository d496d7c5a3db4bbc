"""Times H1 and H2 from Python strings, beside tuned NumPy.

python -m bench.scoring

NumPy gets what a careful user would give it: a dict of rows, and unit vectors made beforehand.
"One input" repeats a call, so its rows stay in cache. "Distinct" goes through thousands of calls
with words drawn by Zipf's law, so most rows come from memory.
"""

import time
from functools import partial
from string import ascii_lowercase

import numpy as np

from lexsel import Vectors
from lexsel.cli.display import table

VOCABULARY, DIM = 54_000, 300
SIZES = {(2, 5): 4000, (10, 20): 4000, (100, 200): 40}  # Senses by words, and calls to time.
BATCH = 40_000
ROUNDS = 5


def made_up_vectors(random):
    letters = np.array(list(ascii_lowercase + "ó"))  # About a quarter of the words are not ASCII.
    words = {}
    while len(words) < VOCABULARY:
        words["".join(letters[random.integers(len(letters), size=random.integers(3, 13))])] = None
    return Vectors(words, random.standard_normal((VOCABULARY, DIM), np.float32))


def draw_ids(random, count, length):
    """Content words by Zipf's law: the hundred most frequent would be stop words."""
    weights = 1 / np.arange(100, VOCABULARY + 100)
    return random.choice(VOCABULARY, (count, length), p=weights / weights.sum())


def spell(vectors, ids):
    """New string objects, as a caller's tokenizer would make them."""
    return [" ".join(vectors.words[id] for id in row).split() for row in ids.tolist()]


def numpy_scorers(vectors):
    rows = {word: row for row, word in enumerate(vectors.words)}
    matrix = vectors.matrix
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)

    def take(source, words):
        return source.take([rows[word] for word in words], 0)

    def cosine_h1(senses, context):
        return take(unit, senses) @ take(unit, context).sum(0)

    def cosine_h1_by_indexing(senses, context):  # The usual idiom, a little slower than `take`.
        return unit[[rows[w] for w in senses]] @ unit[[rows[w] for w in context]].sum(0)

    def cosine_h2(senses, context):
        total = take(matrix, context).sum(0)
        return take(unit, senses) @ total / (total @ total) ** 0.5

    def manhattan_h1(senses, context):
        differences = take(matrix, senses)[:, None] - take(matrix, context)
        return -np.abs(differences, out=differences).sum((1, 2))

    def euclidean_h1(senses, context):  # By one matrix product, which is quick but loses digits.
        left, right = take(matrix, senses), take(matrix, context)
        squares = np.vecdot(left, left)[:, None] + np.vecdot(right, right) - 2 * (left @ right.T)
        return -np.sqrt(np.maximum(squares, 0)).sum(1)

    return {
        "cosine H1": (("h1", "cosine"), cosine_h1),
        "cosine H1, NumPy indexing": (("h1", "cosine"), cosine_h1_by_indexing),
        "cosine H2": (("h2", "cosine"), cosine_h2),
        "Manhattan H1": (("h1", "manhattan"), manhattan_h1),
        "Euclidean H1": (("h1", "euclidean"), euclidean_h1),
    }


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def side_by_side(vectors, options, peer, calls):
    """Microseconds a call for lexsel and for NumPy: medians of rounds that take turns."""
    scoring, similarity = options

    def ours():
        for senses, context in calls:
            vectors.score(senses, context, scoring=scoring, similarity=similarity)

    def theirs():
        for senses, context in calls:
            peer(senses, context)

    np.testing.assert_allclose(vectors.score(*calls[0], *options), peer(*calls[0]), 1e-3, 1e-4)
    rounds = [(seconds(ours), seconds(theirs)) for _ in range(ROUNDS)]
    return np.median(rounds, axis=0) / len(calls) * 1e6


def single_calls(vectors, random):
    header = ["one input: µs", "NumPy", "ratio", "distinct: µs", "NumPy", "ratio"]
    rows = [["senses by words", "score", *header]]
    peers = numpy_scorers(vectors)
    for size, count in SIZES.items():
        sides = (spell(vectors, draw_ids(random, count, length)) for length in size)
        calls = list(zip(*sides, strict=True))
        for name, (options, peer) in peers.items():
            row = ["{} by {}".format(*size), name]
            for workload in calls[:1] * (count // 4), calls:
                ours, theirs = side_by_side(vectors, options, peer, workload)
                row += [f"{ours:.2f}", f"{theirs:.1f}", f"{theirs / ours:.1f}"]
            rows.append(row)
    return table(rows, "<<>>>>>>")


def squared_distance(sense, context):
    total = 0.0
    for index in range(len(sense)):
        total -= (sense[index] - context[index]) ** 2
    return total


def batches(vectors, random):
    ids = [draw_ids(random, BATCH, length) for length in (10, 20)]
    words = [spell(vectors, side) for side in ids]
    rows = [
        ["10 by 20, µs a context", "words, 1 thread", "2 threads", "ids, 1 thread", "2 threads"]
    ]
    for options in (
        ("h1", "cosine"),
        ("h2", "cosine"),
        ("h1", "manhattan"),
        ("h2", squared_distance),
    ):
        rows.append([f"{options[0]} {getattr(options[1], '__name__', options[1])}"])
        for arguments in words, ids:
            for threads in 1, 2:
                call = partial(vectors.score_batch, *arguments, *options, threads=threads)
                rows[-1].append(f"{np.median([seconds(call) for _ in range(3)]) / BATCH * 1e6:.2f}")
    return table(rows, "<>>>>")


def main():
    random = np.random.default_rng(0)
    vectors = made_up_vectors(random)
    print(single_calls(vectors, random), batches(vectors, random), sep="\n\n")


if __name__ == "__main__":
    main()
