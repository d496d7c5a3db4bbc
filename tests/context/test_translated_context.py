"""`h1` and `h2` in a model, against `Vectors.score` on the vectors that it stores."""

import numpy as np
import pytest

import lexsel
from lexsel.context import h1, h2
from lexsel.context.translated_context import REACH


@pytest.mark.parametrize(("method", "weight"), [("h1", h1.WEIGHT), ("h2", h2.WEIGHT)])
@pytest.mark.parametrize(
    ("sentence", "gloss"),
    [
        ("the money, bank zzz dog viewpoint", ["dinero", "perro", "punto de vista"]),
        ("river" + " the" * REACH + " bank dog", ["perro"]),
        ("the bank", []),
    ],
)
def test_the_score_is_the_prior_plus_the_papers(model, simd_level, method, weight, sentence, gloss):
    table = model.contents.scorers[method].dense[0]
    rows = table.senses.unpack()[table.target_rows]
    vectors = lexsel.Vectors(model.contents.lexicon.targets, rows)
    senses, priors = zip(*model.translate(sentence, "bank", 9, method="prior"), strict=True)
    odds = priors * np.exp(weight * vectors.score(senses, gloss, method))
    expected = dict(zip(senses, odds / odds.sum(), strict=True))
    assert dict(model.translate(sentence, "bank", 9, method=method)) == pytest.approx(
        expected, 1e-3
    )


def test_the_file_holds_the_vectors_once(model_path):
    scorers = lexsel.load(model_path).contents.scorers
    first, second = (scorers[method].dense[0] for method in ("h1", "h2"))
    assert first.words.codes is first.senses.codes is second.senses.codes
