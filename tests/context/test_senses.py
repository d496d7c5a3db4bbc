"""One training step against a plain float64 reference."""

import numpy as np

from lexsel.context._senses import LESSON, Learner
from lexsel.context.senses import Rates
from lexsel.context.tables import SparseTable
from lexsel.lexicon._lexicon import COST_STEPS_PER_NAT
from lexsel.text._word_index import EDGE

RATES = Rates(senses=0.5, words=0.2, start=2.0, dropout=0.0, sure_prior=1e-9)


def test_a_step_follows_the_gradient(model, simd_level):
    lexicon, window = model.contents.lexicon, model.contents.scorers["senses"].dense[0].window
    random = np.random.default_rng(0)
    words = random.normal(0, 0.2, (len(window.row_weights), 32)).astype(np.float32)
    senses = random.normal(0, 0.2, (32 + len(lexicon.candidate_targets), 96)).astype(np.float32)
    rows = np.full((len(lexicon.candidate_targets), 3), -1, np.int32)
    rows[:, 0], rows[:, 2] = 32 + np.arange(len(rows)), lexicon.candidate_classes

    river, bank = map(lexicon.source.token, ["river", "bank"])
    menu = lexicon.unit_menus[bank]
    items = slice(*lexicon.menu_offsets[menu : menu + 2])
    first = lexicon.candidate_offsets[lexicon.source.unit_entries()[bank]]
    used = rows[first + lexicon.menu_members[items].astype(int)]
    word_row = window.form_rows[river >> 1]
    far = window.row_weights[word_row] / np.sqrt(0.25 + window.row_weights[word_row] ** 2)
    context = np.concatenate([far * words[word_row], words[word_row], np.zeros(32)])
    scores = (
        lexicon.menu_costs[items] / -float(COST_STEPS_PER_NAT)
        + (senses[used[:, 0]] + senses[used[:, 2]]) @ context
    )
    gradients = (np.arange(len(scores)) == 1) - np.exp(scores) / np.exp(scores).sum()

    factors = np.bincount(used[:, [0, 2]].ravel(), np.repeat(gradients, 2), len(senses))
    factors[np.abs(factors) < 0.01] = 0
    steps = RATES.senses * factors / np.sqrt(RATES.start + factors**2 * (context @ context))
    expected_senses = senses + np.outer(steps, context)
    expected_words, squares = words.astype(float), RATES.start
    backward = (factors @ senses).reshape(3, 32)
    for gradient in far * backward[0], backward[1]:
        squares += gradient @ gradient
        expected_words[word_row] += RATES.words * gradient / np.sqrt(squares)

    nothing = [np.zeros(0, kind) for kind in (np.int32, np.uint8, np.float32)]
    sparse = [SparseTable(side, np.zeros(1, np.int32), *nothing) for side in (-1, 1)]
    tokens = np.array([EDGE, river, bank, EDGE], np.int32)
    learner = Learner(lexicon, window, words, senses, rows, sparse, tokens, [1.0], RATES)
    learner.learn(np.array([(2, 0b10, 0)], LESSON), 1)

    np.testing.assert_allclose(senses, expected_senses, atol=1e-4)
    np.testing.assert_allclose(words, expected_words, atol=1e-4)
