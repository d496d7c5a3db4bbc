import pytest

import lexsel
from lexsel import LexselError


def words(answers):
    return [answer.word for answer in answers]


def test_a_glossary_overrides_its_words_and_their_inflections(model):
    terms = {"Bank": "Caja Rural", "widget": ["chisme", "cacharro"], "river boat": "barcaza"}
    custom = model.with_glossary(terms)
    assert custom.translate("wet bank", "bank") == [("Caja Rural", 1.0)]
    assert words(custom.translate("two Banks", "banks")) == ["Caja Rural"]
    assert custom.translate("a widget", "widget") == [("chisme", 0.5), ("cacharro", 0.5)]
    assert custom.translate("wet river", "river") == model.translate("wet river", "river")
    assert words(model.translate("wet bank", "bank", k=1)) == ["orilla"]

    glosses = custom.gloss("the river boat, the river", k=1)
    assert [(gloss.word, *words(gloss.translations)) for gloss in glosses] == [
        ("river boat", "barcaza"),
        ("river", "río"),
    ]
    assert words(custom.translate_batch(["a widget"], ["widget"], k=1)[0]) == ["chisme"]
    assert words(custom.translate("bank", "bank", 1, candidates=["banco", "caja rural"])) == [
        "caja rural"
    ]


def test_a_term_with_a_part_of_speech_leaves_the_others_alone(model, tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text("English;Spanish;POS\nbank;inclinar;verb\n")
    custom = model.with_glossary(path)
    assert words(custom.translate("wet bank", "bank", k=1)) == ["orilla"]
    assert words(custom.translate("wet bank", "bank", pos="v")) == ["inclinar"]


def test_a_glossary_is_saved_with_its_model(model, tmp_path):
    model.with_glossary({"bank": "caja"}).save(tmp_path / "model")
    assert words(lexsel.load(tmp_path / "model").translate("bank", "bank")) == ["caja"]


def test_an_empty_glossary_changes_nothing(model):
    assert model.with_glossary({}).gloss("wet bank") == model.gloss("wet bank")


@pytest.mark.parametrize("glossary", [{"": "x"}, {"a": None}, {1: "x"}, ["a"], {"a " * 30: "x"}])
def test_a_bad_glossary_is_refused(model, glossary):
    with pytest.raises(LexselError, match="glossary"):
        model.with_glossary(glossary)


@pytest.mark.parametrize(
    ("terms", "text", "expected"),
    [
        ({"bank": "X", "banks abroad": "Y"}, "banks", [("banks", "X")]),
        ({"wet bank": "X", "banks": "Y"}, "wet banks, banks", [("wet banks", "X"), ("banks", "Y")]),
        ({"view": "X"}, "point of view", [("point",), ("view", "X")]),
        ({"bank": "X", "bank on": "Y"}, "the bank on", [("bank", "X")]),
    ],
)
def test_terms_that_overlap(model, terms, text, expected):
    glosses = model.with_glossary(terms).gloss(text)
    assert [(gloss.word, *words(gloss.translations)) for gloss in glosses] == expected


def test_an_acronym_is_not_the_function_word_that_it_spells(model):
    glosses = model.with_glossary({"IT": "informática"}).gloss("It is the IT of it")
    assert [(gloss.word, gloss.translations[0].word) for gloss in glosses] == [
        ("IT", "informática")
    ]
