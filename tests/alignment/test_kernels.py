"""The native passes against the plain model in reference.py."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lexsel.alignment._counting import ONE, expected_counts
from lexsel.alignment._lattice import Lattice, Tables, Text
from lexsel.alignment.decoding import LinkRule
from lexsel.alignment.forms import Forms
from lexsel.alignment.training import fit
from lexsel.text.reading import TextReader
from lexsel.workspace import Workspace
from tests.alignment import reference
from tests.alignment.planted import planted, source_word, target_word

FIRST = np.zeros(1, np.int64)


def sentences(word):
    """Known words, new forms of them, and strangers that both sides may share."""
    known = st.integers(0, 12).map(word)
    words = known | known.map(lambda w: w[:4] + "x") | st.sampled_from(["1984", "oslo", "же"])
    return st.integers(1, 35).flatmap(lambda n: st.lists(words, min_size=n, max_size=n))


pairs = given(sentences(source_word), sentences(target_word))


@pytest.fixture(scope="module")
def trained():
    text = planted(80, words=30)
    sides, forms = TextReader().bitext(text.source, text.target), (Forms(0), Forms(1))
    words = [own.learn(side.vocabulary) for own, side in zip(forms, sides, strict=True)]
    return forms, fit(*sides, words, Workspace())


def prepare(trained, source, target):
    forms, parameters = trained
    words = [forms[0].describe(source), forms[1].describe(target)]
    texts = [Text(w, np.arange(len(w), dtype=np.uint32), np.array([0, len(w)])) for w in words]
    return Lattice(Tables(parameters), *texts, max(map(len, words))), parameters, *words


def agreed_counts(forward, reverse, source_units, target_units):
    """The counts that are surely kept, and all that might be."""
    agreed = np.sqrt(forward.T * reverse)
    is_sure = (agreed > 0.011) & (agreed > 1.01 / (sum(agreed.shape) + 2))
    low, high = Counter(), Counter()
    for (i, j), count in np.ndenumerate(agreed):
        low[source_units[i], target_units[j]] += count * is_sure[i, j]
        high[source_units[i], target_units[j]] += count
    return low, high


def assert_between(found, low, high):
    totals = Counter()
    for source, target, count in found.tolist():
        totals[source, target] += count / ONE
    assert set(totals) <= set(high)
    assert all(low[pair] - 1e-3 <= totals[pair] <= high[pair] + 1e-3 for pair in high)


@settings(max_examples=20)
@pairs
@example(["oslo"] * 14, ["oslo"] * 30)  # With their boundaries, these fill whole vectors.
def test_link_probabilities(trained, simd_level, source, target):
    lattice, parameters, e, f = prepare(trained, source, target)
    expected = (reference.hmm(parameters, f, e)[0].T + reference.hmm(parameters, e, f)[0]) / 2
    links, _ = LinkRule(threshold=0.001, attach=False).apply(lattice, FIRST)
    found = np.zeros_like(expected)
    found[links["source"], links["target"]] = links["probability"]
    np.testing.assert_allclose(np.maximum(found, 0.001), np.maximum(expected, 0.001), rtol=1e-3)


@settings(max_examples=15)
@pairs
def test_hmm_counts(trained, simd_level, source, target):
    lattice, parameters, e, f = prepare(trained, source, target)
    links, jumps = expected_counts(lattice, FIRST, True)
    expected = np.zeros(jumps.shape)
    posteriors = []
    for explained, other in ((f, e), (e, f)):
        posterior, steps = reference.hmm(parameters, explained, other)
        posteriors.append(posterior)
        classes = reference.jump_classes(parameters, explained)
        np.add.at(expected[0], classes[:-1], steps)
        np.add.at(expected[1], classes[1:], steps)
    np.testing.assert_allclose(jumps / ONE, expected, atol=1e-3)
    assert_between(links, *agreed_counts(*posteriors, e["units"][:, 0], f["units"][:, 0]))


@settings(max_examples=15)
@pairs
def test_model1_counts(trained, simd_level, source, target):
    lattice, parameters, e, f = prepare(trained, source, target)
    links, _ = expected_counts(lattice, FIRST, False)
    posteriors = reference.model1(parameters, f, e), reference.model1(parameters, e, f)
    assert_between(links, *agreed_counts(*posteriors, e["units"][:, -1], f["units"][:, -1]))


@settings(max_examples=10)
@pairs
def test_each_direction_gives_a_word_its_likeliest_partner(trained, source, target):
    lattice, parameters, e, f = prepare(trained, source, target)
    for method, own, other, explained, partners in (
        ("forward", "target", "source", f, e),
        ("reverse", "source", "target", e, f),
    ):
        posterior = reference.hmm(parameters, explained, partners)[0]
        chances = np.column_stack([posterior, 1 - posterior.sum(axis=1)])
        links, _ = LinkRule(method).apply(lattice, FIRST)
        assert len(set(links[own])) == len(links)
        chosen = np.full(len(explained), -1)
        chosen[links[own]] = links[other]
        np.testing.assert_allclose(chances[range(len(chosen)), chosen], chances.max(1), atol=1e-3)
