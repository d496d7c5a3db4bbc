"""Microbenchmarks of H1 and H2: `pytest bench`."""

import numpy as np
import pytest

from bench.scoring import draw_ids, made_up_vectors, spell


@pytest.fixture(scope="module")
def vectors():
    return made_up_vectors(np.random.default_rng(0))


@pytest.fixture(scope="module")
def ids():
    return [draw_ids(np.random.default_rng(length), 4000, length) for length in (10, 20)]


@pytest.mark.parametrize("similarity", ["cosine", "euclidean", "manhattan"])
@pytest.mark.parametrize("scoring", ["h1", "h2"])
def test_score(benchmark, vectors, ids, scoring, similarity):
    calls = list(zip(*(spell(vectors, side) for side in ids), strict=True))
    scores = benchmark(lambda: [vectors.score(*call, scoring, similarity) for call in calls])
    assert np.isfinite(scores).all()


@pytest.mark.parametrize("threads", [1, 2])
def test_score_batch(benchmark, vectors, ids, threads):
    assert np.isfinite(benchmark(vectors.score_batch, *ids, threads=threads)).all()
