import numpy as np
import pytest

import lexsel
from lexsel.alignment import bitext, training
from lexsel.text.reading import read_corpus
from tests.alignment.planted import planted


def test_finds_the_planted_links(simd_level):
    text = planted(600)
    assert text.error_rate(lexsel.align(text.source, text.target, attach=False)) < 0.01


def test_a_sample_is_enough_for_the_early_passes(monkeypatch):
    monkeypatch.setattr(training, "SAMPLE_CELLS", 200_000)
    text = planted(1500)
    assert text.error_rate(lexsel.align(text.source, text.target, attach=False)) < 0.01


def test_neither_threads_nor_chunks_change_a_bit(monkeypatch):
    text = planted(600)
    whole = lexsel.align(text.source, text.target, threads=1)
    monkeypatch.setattr(bitext, "CELLS_PER_CHUNK", 5000)
    chunked = lexsel.align(text.source, text.target, threads=3)
    assert whole == chunked
    assert np.array_equal(whole.probability, chunked.probability)


def test_corpora_must_have_equally_many_sentences():
    with pytest.raises(lexsel.LexselError, match=r"2 sentences .* has 1"):
        training.align_corpora(read_corpus(["a", "b"]), read_corpus(["c"]))


def test_text_with_nothing_to_align_gives_no_links():
    assert training.align_corpora(read_corpus(["a", ""]), read_corpus(["", "b"])) == [[], []]
