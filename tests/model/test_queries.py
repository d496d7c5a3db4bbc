import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsel import LexselError, Translation

RIVER = "The boat and the fish by the wet bank of the river."
MONEY = "The loan and the debt of the rich bank."


def best(answers):
    return answers[0].word


def test_answers_are_named_tuples(model):
    answer = model.translate(RIVER, "bank", k=1)
    assert answer == [Translation(word="orilla", probability=pytest.approx(1, abs=0.2))]
    assert pickle.loads(pickle.dumps(answer)) == answer


def test_a_word_means_its_first_whole_match_in_any_case(model):
    sentence = "Embankment: river water wet BANK" + " house" * 20 + " loan debt rich bank"
    assert best(model.translate(sentence, "bank")) == "orilla"
    assert best(model.translate(sentence, (len(sentence) - 4, len(sentence)))) == "banco"


@pytest.mark.parametrize("word", ["bank", "bank’s", (11, 15), (12, 13), [10, 17]])
def test_ways_to_point_at_a_word(model, word):
    assert best(model.translate("😀 fish wet bank’s mud", word)) == "orilla"


@pytest.mark.parametrize(
    "word", ["ban", "", " ", (3, 4), (0, 0), (5, 2), (-1, 3), (0, 999), 7, None]
)
def test_a_word_that_is_not_there_is_an_error(model, word):
    with pytest.raises(LexselError, match="word"):
        model.translate(RIVER, word)


@pytest.mark.parametrize("word", ["zzz", ".", "12", "fish boat"])
def test_what_cannot_be_translated_gives_nothing(model, word):
    assert model.translate("zzz 12 fish boat.", word) == []


@pytest.mark.parametrize(
    "option", [{"k": 0}, {"k": 1.5}, {"pos": "x"}, {"method": "x"}, {"min_probability": 2}]
)
def test_a_bad_option_is_named(model, option):
    with pytest.raises(LexselError, match=next(iter(option))):
        model.translate(RIVER, "bank", **option)


def test_a_part_of_speech_narrows_the_candidates(model):
    assert best(model.translate(RIVER, "bank", pos="v")) == "ladear"
    assert "ladear" not in dict(model.translate(RIVER, "bank", pos="n"))
    assert best(model.translate("a heron", "heron", pos="r")) == "garza"


def test_a_least_probability_abstains(model):
    assert len(model.translate("bank", "bank", method="prior", min_probability=0.5)) == 1
    assert model.translate("bank", "bank", method="prior", min_probability=0.99) == []


@pytest.mark.parametrize(
    ("sentence", "word", "expected"),
    [
        ("we take the boat", "take", "tomar"),
        ("we take off now", "take", "despegar"),
        ("we take off now", "take off", "despegar"),
        ("we take the boat off.", "take", "despegar"),
        ("a take off now", "take", "tomar"),
        ("my point of view", "my point of view", "punto de vista"),
        ("my point of view", "point of view", "punto de vista"),
        ("the viewpoint", "viewpoint", "punto de vista"),
        ("the city of paris", "paris", "París"),
    ],
)
def test_phrases_and_names(model, sentence, word, expected):
    assert best(model.translate(sentence, word)) == expected


def test_the_callers_candidates_are_ranked(model):
    candidates = ["xyzzy", "Orillas", "banco", "perro", "banco"]
    answers = model.translate(RIVER, "bank", k=9, candidates=candidates)
    assert best(answers) == "Orillas"
    assert sorted(dict(answers)) == sorted(set(candidates))
    assert sum(dict(answers).values()) == pytest.approx(1)
    lookalikes = ["bancarrota", "banco de arena", "bancos"]
    assert best(model.translate(MONEY, "bank", candidates=lookalikes)) == "bancos"
    assert best(model.translate(MONEY, "bank", candidates=candidates)) == "banco"
    assert len(model.translate("zzz", "zzz", candidates=["banco", "perro"])) == 2
    assert model.translate(RIVER, "bank", candidates=[]) == []


def test_gloss_gives_content_words_and_phrases(model):
    text = "The heron, 12 zzz; we take off from the wet bank: a point of view."
    glosses = model.gloss(text, k=1)
    assert [(gloss.word, [*dict(gloss.translations)]) for gloss in glosses] == [
        ("heron", ["garza"]),
        ("zzz", []),
        ("take off", ["despegar"]),
        ("wet", ["húmedo"]),
        ("bank", ["orilla"]),
        ("point of view", ["punto de vista"]),
    ]


@given(
    st.lists(st.sampled_from(["bank", "take", "off", " ", " ", "’s", "é"]) | st.text(max_size=2))
)
def test_gloss_agrees_with_translate_on_any_text(model, pieces):
    text = "".join(pieces)
    for word, start, end, translations in model.gloss(text, k=2):
        assert text[start:end] == word
        assert model.translate(text, (start, end), k=2) == translations


@pytest.mark.parametrize("gap", ["\n\n", "\r\n \r\n", "\u2029"])
def test_nothing_reaches_across_paragraphs(model, gap):
    glosses = model.gloss(f"we take{gap}off point of\nview wet{gap}bank")
    assert [gloss.word for gloss in glosses] == ["take", "point of\nview", "wet", "bank"]
    assert model.explain(f"wet{gap}bank", "bank") == (model.translate("bank", "bank"), [])


def test_explain_measures_each_words_effect(model):
    translations, influences = model.explain("house wet bank dog", "bank")
    strongest = influences[0]
    assert (strongest.word, strongest.start, strongest.end) == ("wet", 6, 9)
    without = dict(model.translate("house zzz bank dog", "bank"))["orilla"]
    assert strongest.shift == pytest.approx(translations[0].probability - without, abs=1e-5)
    assert model.explain(RIVER, "bank", method="prior").influences == []


def test_a_batch_names_its_bad_item(model):
    with pytest.raises(LexselError, match="item 1: 'bank' is not"):
        model.translate_batch([RIVER, "dog"], ["bank", "bank"])
    with pytest.raises(LexselError, match="item 0: a sentence must be a string"):
        model.translate_batch([None], ["bank"])
    with pytest.raises(LexselError, match="2 sentences but 1 words"):
        model.translate_batch([RIVER, MONEY], ["bank"])


def test_a_batch_takes_any_iterables_and_a_class_for_each(model):
    answers = model.translate_batch(iter([RIVER, RIVER]), iter(["bank", "bank"]), pos=["v", None])
    assert list(map(best, answers)) == ["ladear", "orilla"]
    assert model.translate_batch([], []) == []


def test_threads_share_a_model(model):
    sentences = [f"{RIVER} Cafe\u0301 {chr(0x4E00 + number)}" for number in range(2000)]
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda sentence: model.translate(sentence, "bank"), sentences))
    assert answers == [model.translate(sentence, "bank") for sentence in sentences]
