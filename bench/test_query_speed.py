"""Microbenchmarks of the starter model: `pytest bench`."""

import random

import pytest

import lexsel
from lexsel.text.reading import TextReader


@pytest.fixture(scope="module")
def model():
    return lexsel.load()


@pytest.fixture(scope="module")
def requests(model):
    """Distinct sentences of twenty words by Zipf's law, and the middle word of each."""
    forms = [form for form in model.contents.lexicon.source.forms if form.isalpha()][:20_000]
    weights = [1 / rank for rank in range(1, len(forms) + 1)]
    words = random.Random(0).choices(forms, weights, k=100_000)
    return [" ".join(words[n : n + 20]) for n in range(0, len(words), 20)], words[10::20]


def test_translate(benchmark, model, requests):
    assert any(benchmark(lambda: list(map(model.translate, *requests))))


@pytest.mark.parametrize("threads", [1, 2])
def test_translate_batch(benchmark, model, requests, threads):
    assert any(benchmark(model.translate_batch, *requests, threads=threads))


def test_gloss(benchmark, model, requests):
    assert benchmark(model.gloss, " ".join(requests[0]))


def test_load(benchmark):
    assert benchmark(lexsel.load).methods


def test_encode(benchmark, requests):
    assert len(benchmark(TextReader().corpus, requests[0])) == len(requests[0])
