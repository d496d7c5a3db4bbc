from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lexsel.memory import aligned_zeros, round_up
from lexsel.text.reading import TextReader
from lexsel.vectors import _glove
from lexsel.vectors._cooccurrence import RECORD
from lexsel.vectors.cooccurrence import Cooccurrences
from lexsel.vectors.settings import Settings
from lexsel.workspace import Workspace


def reference_counts(corpus, words, window):
    counts = Counter()
    for sentence in np.split(corpus.tokens, corpus.offsets[1:-1]):
        kept = sentence[sentence < words].tolist()
        for (i, a), (j, b) in product(enumerate(kept), repeat=2):
            if 0 < abs(i - j) <= window:
                counts[a, b] += 1 / abs(i - j)
    return counts


@given(
    st.lists(st.lists(st.sampled_from("abcdefghijk"), max_size=15), max_size=8).filter(any),
    st.integers(1, 11),
    st.integers(1, 6),
)
def test_tiles_hold_each_cell_once_and_share_no_row(sentences, words, window):
    corpus = TextReader().corpus(sentences)
    words = min(words, len(corpus.counts))
    counts = Cooccurrences(corpus, words, Settings(window=window, x_max=2), Workspace(1))
    expected = reference_counts(corpus, words, window)
    assert len(counts) == len(expected)

    word_of = {row: word for word, row in enumerate(counts.rows.tolist())}
    for blocks in product(range(counts.blocks), repeat=2):
        records, mirrored = counts.tile(*blocks)
        for row, column, log_count, weight in records.tolist():
            cell = (word_of[column], word_of[row]) if mirrored else (word_of[row], word_of[column])
            assert (cell[0] % counts.blocks, cell[1] % counts.blocks) == blocks
            count = expected.pop(cell)
            assert np.exp(log_count) == pytest.approx(count, rel=1e-5)
            assert weight == pytest.approx(min(count / 2, 1) ** 0.75, rel=1e-5)
    assert not expected


def reference_train(weights, scalars, dim, records, rate):
    total = 0
    for row, column, log_count, weight in records.tolist():
        pair = ([0, 1], [row, column])
        vectors = weights[pair]
        bias, bias_squares, vector_squares = scalars[pair].T
        error = vectors[0] @ vectors[1] + bias.sum() - log_count
        gradient = weight * error
        steps = rate * gradient * vectors[::-1]
        weights[pair] -= steps / np.sqrt(vector_squares)[:, None]
        changes = [-gradient / np.sqrt(bias_squares), [gradient**2] * 2, (steps**2).sum(1) / dim]
        scalars[pair] += np.transpose(changes)
        total += weight * error**2 / 2
    return total


@pytest.mark.parametrize("mirrored", [False, True])
@settings(max_examples=15)
@given(dim=st.integers(1, 70), size=st.integers(0, 40))
@example(dim=100, size=40)
def test_kernel_matches_a_float64_reference(simd_level, mirrored, dim, size):
    random = np.random.default_rng(dim)
    weights = aligned_zeros((2, 6, round_up(dim, 16)), np.float32)
    weights[..., :dim] = random.normal(size=(2, 6, dim)) / dim**0.5
    scalars = random.uniform(1, 2, (2, 6, 3)).astype(np.float32)
    columns = [*random.integers(6, size=(2, size)), *random.random((2, size))]
    records = np.rec.fromarrays(columns, RECORD)
    expected = [weights.astype(np.float64), scalars.astype(np.float64)]

    loss = _glove.train(weights, scalars, dim, records, mirrored, 0.3)

    sides = [array[::-1] if mirrored else array for array in expected]
    assert loss == pytest.approx(reference_train(*sides, dim, records, 0.3), rel=1e-4)
    np.testing.assert_allclose(weights, expected[0], atol=1e-4)
    np.testing.assert_allclose(scalars, expected[1], atol=1e-4, rtol=1e-4)
