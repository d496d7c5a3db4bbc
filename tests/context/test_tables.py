"""The query kernel against a plain float64 reference."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexsel import Model
from lexsel.context.tables import PackedMatrix
from lexsel.lexicon._lexicon import COST_STEPS_PER_NAT
from lexsel.text._word_index import EDGE
from tests.world import ADJECTIVES, NEUTRAL, TOPICS

WORDS = [*NEUTRAL, *TOPICS["banco"], *TOPICS["orilla"], *ADJECTIVES["orilla"], "zzz", "."]
contexts = st.lists(st.sampled_from(WORDS), max_size=20)


def context_vector(table, before, after):
    window, vectors = table.window, table.words.unpack().astype(float)

    def terms(tokens, weights):
        pairs = zip(tokens, weights, strict=False)
        known = [(window.form_rows[token >> 1], weight) for token, weight in pairs if token >= 0]
        return [(row, weight) for row, weight in known if row >= 0]

    def total(weighted):
        return sum((weight * vectors[row] for row, weight in weighted), np.zeros(vectors.shape[1]))

    far = terms(before, window.far_weights) + terms(after, window.far_weights)
    far = [(row, weight * window.row_weights[row]) for row, weight in far]
    whole = total(far) / np.sqrt(0.25 + sum(weight**2 for _, weight in far))
    near = [total(terms(side, window.near_weights)) for side in (before, after)]
    return np.concatenate([whole, *near])


def reference(contents, before, after):
    lexicon, scorer = contents.lexicon, contents.scorers["senses"]
    index = lexicon.source
    unit = index.token("bank")
    entry, menu = index.unit_entries()[unit], lexicon.unit_menus[unit]
    items = slice(*lexicon.menu_offsets[menu : menu + 2])
    members = lexicon.menu_members[items].astype(int)
    candidates = lexicon.candidate_offsets[entry] + members
    sides = {-1: [*map(index.token, before[::-1])], 1: [*map(index.token, after)]}

    scores = scorer.prior_weight * (lexicon.menu_costs[items] / -float(COST_STEPS_PER_NAT))
    for table in scorer.dense:
        rows = table.senses.unpack()[table.candidate_rows[candidates]]
        scores += rows @ context_vector(table, sides[-1], sides[1])
    for table in scorer.sparse:
        token = [*sides[table.side], EDGE][0]
        context = index.lemmas[token >> 1] if token >= 0 else token
        for record in range(*table.offsets.take([entry, entry + 1], mode="clip")):
            if table.contexts[record] == context:
                scores[members == table.members[record]] += table.weights[record]
    weights = np.exp(scores - scores.max())
    words = [lexicon.targets[target] for target in lexicon.candidate_targets[candidates]]
    return dict(zip(words, weights / weights.sum(), strict=True))


@pytest.fixture(scope="module", params=[32, 96])
def scrambled(model, request):
    """The model with random vectors, so that no answer is near certain."""
    random = np.random.default_rng(0)
    scorer = model.contents.scorers["senses"]
    table = scorer.dense[0]

    def noise(rows, width):
        return PackedMatrix.pack(random.normal(0, 0.2, (rows, width)).astype(np.float32))

    words, senses = (
        noise(len(table.words), request.param),
        noise(len(table.senses), 3 * request.param),
    )
    scorer = replace(scorer, prior_weight=0.7, dense=(replace(table, words=words, senses=senses),))
    return Model(replace(model.contents, scorers={"senses": scorer}))


@settings(max_examples=30)
@given(contexts, contexts)
def test_scores_match_the_reference(scrambled, simd_level, before, after):
    answers = scrambled.translate(" ".join([*before, "bank", *after]), "bank", k=100)
    assert dict(answers) == pytest.approx(reference(scrambled.contents, before, after), rel=1e-3)


def test_packing_keeps_length_and_direction():
    matrix = np.random.default_rng(0).normal(size=(50, 128)).astype(np.float32)
    matrix[0] = 0
    unpacked = PackedMatrix.pack(matrix).unpack()
    lengths = np.linalg.norm(matrix, axis=1)
    np.testing.assert_allclose(np.linalg.norm(unpacked, axis=1), lengths, rtol=1e-5)
    assert np.all(np.sum(matrix * unpacked, axis=1)[1:] > 0.98 * lengths[1:] ** 2)
