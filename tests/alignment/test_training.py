import numpy as np
import pytest

import lexsel
from lexsel import tally
from lexsel.alignment import bitext, training
from lexsel.text.reading import TextReader
from lexsel.workspace import Workspace
from tests.alignment.planted import planted


def align_texts(*sides):
    return training.align_corpora(*map(TextReader().corpus, sides), Workspace())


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
    monkeypatch.setattr(bitext, "LEAST_CHUNK_CELLS", 5000)
    monkeypatch.setattr(bitext, "PAIRS_PER_BLOCK", 70)
    chunked = lexsel.align(text.source, text.target, threads=3)
    assert whole == chunked
    assert np.array_equal(whole.probability, chunked.probability)


def test_a_pruned_table_is_reported_and_still_aligns(monkeypatch):
    monkeypatch.setattr(tally, "LEAST_KEYS", 0)
    text = planted(1500)
    with pytest.warns(UserWarning, match="word pairs were pruned, to stay within memory=1M"):
        links = lexsel.align(text.source, text.target, attach=False, memory="1M")
    assert text.error_rate(links) < 0.01


def test_corpora_must_have_equally_many_sentences():
    with pytest.raises(lexsel.LexselError, match=r"2 sentences .* has 1"):
        align_texts(["a", "b"], ["c"])


def test_text_with_nothing_to_align_gives_no_links():
    assert align_texts(["a", ""], ["", "b"]) == [[], []]
