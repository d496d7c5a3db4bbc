"""Files that earlier releases wrote still open. Never regenerate those in tests/stored."""

from pathlib import Path

import pytest

import lexsel

STORED = Path(__file__).parent / "stored"


def test_a_model_of_version_1():
    model = lexsel.load(STORED / "model-1.lexsel")
    assert len(model.methods) == 10
    for method in set(model.methods) - {"prior"}:
        assert model.translate("fish river wet bank", "bank", method=method)[0].word == "orilla"
    assert model.translate("bank", "bank", method="prior")[0].word == "banco"
    assert model.translate("a widget", "widget") == [("chisme", 1.0)]


def test_vectors_of_version_1():
    vectors = lexsel.Vectors.load(STORED / "vectors-1.lexsel")
    assert list(vectors.words) == ["sol", "niño"]
    assert vectors["niño"].tolist() == pytest.approx([3, 4.5])


def test_an_aligner_of_version_1():
    aligner = lexsel.Aligner.load(STORED / "aligner-1.lexsel")
    assert aligner.align("river dog.", "río perro.") == [(0, 0), (1, 1), (2, 2)]
