"""Microbenchmarks of the aligner, on made-up text: `pytest bench`."""

import pytest

import lexsel
from tests.alignment.planted import planted


@pytest.fixture(scope="module")
def text():
    return planted(20_000, words=340)


@pytest.fixture(scope="module")
def aligner(text):
    return lexsel.Aligner.train(text.source, text.target)


@pytest.mark.parametrize("threads", [1, 2])
def test_train_and_align(benchmark, text, threads):
    assert benchmark(lexsel.align, text.source, text.target, threads=threads)[0]


def test_align_new_pairs(benchmark, aligner):
    new = planted(1000, seed=2, words=340)
    assert all(benchmark(lambda: list(map(aligner.align, new.source, new.target))))
