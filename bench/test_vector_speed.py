"""One epoch of each method at each level of the kernels, and the loading of vector files."""

import numpy as np
import pytest

from lexsel import Vectors
from lexsel.progress import Stage
from lexsel.text.reading import TextReader
from lexsel.vectors.cooccurrence import Cooccurrences
from lexsel.vectors.formats import FORMATS
from lexsel.vectors.glove import Glove
from lexsel.vectors.settings import METHODS, Settings
from lexsel.vectors.word2vec import Word2Vec
from lexsel.workspace import Workspace
from tests.conftest import simd_level as simd_level


@pytest.fixture(scope="module")
def corpus():
    """200,000 tokens by Zipf's law."""
    ranks = 20_000 ** np.random.default_rng(0).random((10_000, 20))
    return TextReader().corpus(ranks.astype(int).astype(str).tolist())


@pytest.mark.parametrize("dim", [100, 300])
@pytest.mark.parametrize("method", METHODS)
def test_epoch(benchmark, corpus, method, dim, simd_level):
    settings, words = Settings(method=method, dim=dim), len(corpus.counts)
    if method == "glove":
        trainer = Glove(Cooccurrences(corpus, words, settings, Workspace(1)), settings, 1)
    else:
        trainer = Word2Vec(corpus, words, settings, 1)
    assert benchmark.pedantic(trainer.run_epoch, (1, Stage(None, "")), rounds=3) > 0


def test_counting(benchmark, corpus):
    assert len(
        benchmark(Cooccurrences, corpus, len(corpus.counts), Settings(window=10), Workspace(1))
    )


@pytest.mark.parametrize("format", FORMATS)
def test_loading(benchmark, tmp_path, format):
    matrix = np.random.default_rng(0).normal(size=(5000, 300))
    Vectors(map(str, range(5000)), matrix).save(tmp_path / "vectors", format)
    assert len(benchmark(Vectors.load, tmp_path / "vectors")) == 5000
