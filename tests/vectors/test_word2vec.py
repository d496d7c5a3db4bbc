from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lexsel.memory import aligned_zeros, round_up
from lexsel.text.reading import TextReader
from lexsel.vectors import _word2vec
from lexsel.vectors.settings import Settings
from lexsel.vectors.word2vec import PIECE_TOKENS, cut_pieces, falling_rates, keep_chances
from tests.vectors.made_up import topic_sentences

GROUP, MAX_INPUTS = 6, 16  # How many outputs and inputs the kernel moves at once.


def sampler_for(corpus, window=5, negatives=5, keep=None, words=None):
    keep = keep_chances(corpus.counts, 0) if keep is None else keep
    noise = _word2vec.alias_table(corpus.counts[:words] ** 0.75)
    return _word2vec.Sampler(corpus.tokens, corpus.offsets, keep, noise, window, negatives)


def reference_step(weights, context, mean, samples, signs, rate):
    """Predicts the samples from the mean, if given, or else from each word. Returns the loss."""
    inputs, outputs = weights
    before = outputs[samples]
    margins = signs * ((inputs[context] if mean is None else mean[None]) @ before.T)
    for word, gradient in zip(context, rate * signs / (1 + np.exp(margins)), strict=False):
        np.add.at(outputs, samples, np.outer(gradient, inputs[word] if mean is None else mean))
        np.add.at(inputs, word if mean is None else context, gradient @ before)
    return np.logaddexp(0, -margins).sum()


def reference_train(weights, drawn, cbow, rate):
    words, windows, all_samples = drawn
    signs = np.array([1] + [-1] * (all_samples.shape[1] - 1))
    groups = [slice(start, start + GROUP) for start in range(0, len(signs), GROUP)]
    loss = predictions = 0
    for (first, centre, end), samples in zip(windows, all_samples, strict=True):
        context = np.delete(words[first:end], centre - first)
        mean = weights[0, context].mean(0) if cbow else None
        parts = (
            [context] if cbow else np.split(context, range(MAX_INPUTS, len(context), MAX_INPUTS))
        )
        for part, group in product(parts, groups):
            loss += reference_step(weights, part, mean, samples[group], signs[group], rate)
        predictions += 1 if cbow else len(context)
    return loss, predictions


@pytest.mark.parametrize("cbow", [False, True])
@settings(max_examples=15)
@given(dim=st.integers(1, 70), window=st.integers(1, 14), negatives=st.integers(1, 16))
@example(dim=100, window=5, negatives=5)
@example(dim=17, window=14, negatives=15)
def test_kernel_matches_a_float64_reference(simd_level, cbow, dim, window, negatives):
    corpus = TextReader().corpus([*topic_sentences(2, 28), ["t0w0"], [], ["t0w1", "t1w1"]])
    sampler, pieces = sampler_for(corpus, window, negatives), cut_pieces(corpus.offsets)
    weights = aligned_zeros((2, len(corpus.counts), round_up(dim, 16)), np.float32)
    weights[..., :dim] = (
        np.random.default_rng(dim).normal(size=weights[..., :dim].shape) / dim**0.25
    )
    expected = weights.astype(np.float64)

    worker = _word2vec.Worker(sampler, weights, dim, cbow, own_rows=window)
    result = worker.train(pieces, np.uint64([7]), np.array([0.01]))
    worker.merge_all()

    wanted = reference_train(expected, sampler.draw(pieces[0], 7), cbow, 0.01)
    assert result == pytest.approx(wanted, rel=1e-5)
    np.testing.assert_allclose(weights, expected, atol=2e-5)


def test_no_change_to_a_copied_row_is_lost(simd_level):
    corpus = TextReader().corpus(topic_sentences(1000, words=50))
    pieces = cut_pieces(corpus.offsets)
    start = np.random.default_rng(0).normal(0, 0.1, (2, 200, 16)).astype(np.float32)

    def trained(own_rows):
        weights = start.copy()
        worker = _word2vec.Worker(sampler_for(corpus), weights, 16, False, own_rows)
        worker.train(pieces, np.ones(len(pieces), np.uint64), np.full(len(pieces), 0.01))
        worker.merge_all()
        return weights

    assert (trained(150) != start).any(2).all()
    np.testing.assert_allclose(trained(150), trained(1), atol=1e-5)


def test_windows_that_share_a_word_do_not_share_their_negatives():
    corpus = TextReader().corpus([[str(n) for n in range(2000)]])
    *_, samples = sampler_for(corpus).draw(cut_pieces(corpus.offsets)[0], 1)
    for distance in range(1, 11):
        assert np.mean(samples[distance:, 1:, None] == samples[:-distance, None, 1:]) < 0.005


def test_windows_take_every_reach_and_stay_in_their_sentence():
    corpus = TextReader().corpus(topic_sentences(200, length=8))
    words, windows, samples = sampler_for(corpus, window=3).draw(cut_pieces(corpus.offsets)[0], 1)
    first, centre, end = windows.T
    assert (first // 8 == centre // 8).all()
    assert ((end - 1) // 8 == centre // 8).all()
    assert set((end - 1 - centre)[centre % 8 < 4]) == {1, 2, 3}
    assert (samples[:, 0] == corpus.tokens).all()
    assert (words == corpus.tokens).all()


def test_words_are_kept_and_negatives_drawn_at_their_rates():
    corpus = TextReader().corpus([["a"] * 1600 + ["b"] * 400 + ["rare"] * 3])
    keep = np.uint32([2**30, 2**32 - 1])
    *_, samples = sampler_for(corpus, 2, 50, keep, words=2).draw(cut_pieces(corpus.offsets)[0], 1)
    assert np.bincount(samples[:, 0]) == pytest.approx([400, 400], rel=0.15)
    assert np.mean(samples[:, 1:] == 0) == pytest.approx(1 / (1 + 0.25**0.75), abs=0.02)


@given(st.lists(st.integers(1, 2**40), min_size=1, max_size=30))
def test_alias_table_gives_each_word_its_share(counts):
    weights = np.array(counts, float)
    thresholds, aliases = _word2vec.alias_table(weights).T
    shares = thresholds / 2**32
    np.add.at(shares, aliases, 1 - shares)
    np.testing.assert_allclose(shares / len(counts), weights / weights.sum(), atol=1e-8)


@given(st.lists(st.sampled_from([0, 1, 2, 30, 2047, 2048, 2049, 13_000]), min_size=1).filter(sum))
def test_pieces_cover_every_token_and_cut_only_long_sentences(lengths):
    offsets = np.cumsum([0, *lengths])
    pieces = cut_pieces(offsets)
    assert (pieces[0, 0], pieces[-1, 1]) == (0, offsets[-1])
    assert all(before[1] == after[0] for before, after in pairwise(pieces))
    for start, stop, sentence in pieces:
        assert offsets[sentence] <= start < offsets[sentence + 1]
        assert 0 < stop - start <= 2 * PIECE_TOKENS
        assert start == offsets[sentence] or lengths[sentence] > PIECE_TOKENS


def test_counts_and_positions_have_64_bits():
    chances = keep_chances(np.array([2**32 + 5, 5]), 1e-3) / 2**32
    assert chances == pytest.approx([1e-3**0.5 + 1e-3, 1], abs=1e-6)
    rates = falling_rates(np.array([2, 2, 2]) * 10**9, 1, Settings(epochs=1, rate=1))
    assert rates == pytest.approx([5 / 6, 1 / 2, 1 / 6])
