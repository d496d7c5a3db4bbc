"""What every method promises."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexsel
from lexsel.context.methods import METHODS
from tests.world import ADJECTIVES, NEUTRAL, TOPICS

pytestmark = pytest.mark.parametrize("method", METHODS)

WORDS = [*NEUTRAL, *TOPICS["banco"], *ADJECTIVES["orilla"], "Bank", "take", "off", "zzz", ",", "é"]
contexts = st.lists(st.sampled_from(WORDS), max_size=40).map(" ".join)


@settings(max_examples=30)
@given(contexts, st.sampled_from(["bank", "banks", "river", "heron"]), contexts)
def test_answers_are_a_ranked_distribution(model, method, before, word, after):
    span = (len(before) + 1, len(before) + 1 + len(word))
    answers = model.translate(f"{before} {word} {after}", span, k=1000, method=method)
    probabilities = [answer.probability for answer in answers]
    assert sum(probabilities) == pytest.approx(1, abs=1e-5)
    assert probabilities == sorted(probabilities, reverse=True)
    assert min(probabilities) > 0
    assert len({answer.word for answer in answers}) == len(answers)


@pytest.mark.parametrize("sense", TOPICS)
def test_the_planted_sense_is_found(model, method, sense, simd_level):
    expected = "banco" if method == "prior" else sense
    for adjective in ADJECTIVES[sense]:
        sentence = f"{' '.join(TOPICS[sense])} {adjective} bank."
        assert model.translate(sentence, "bank", method=method)[0].word == expected


def test_a_word_needs_no_context(model, method):
    assert model.translate("river", "river", method=method)[0].word == "río"


def test_a_saved_model_answers_the_same(model, model_path, method):
    question = "wet bank fish money", "bank"
    loaded = lexsel.load(model_path)
    assert loaded.translate(*question, method=method) == model.translate(*question, method=method)


def test_a_batch_answers_as_single_calls_do(model, method):
    sentences = [f"{first} {second} bank" for first in WORDS for second in WORDS] * 8
    expected = [model.translate(sentence, "bank", method=method) for sentence in sentences]
    words = ["bank"] * len(sentences)
    assert model.translate_batch(sentences, words, method=method, threads=3) == expected
