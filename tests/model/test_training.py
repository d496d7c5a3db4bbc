import math
import sys
import threading

import pytest

import lexsel
from lexsel import LexselError
from tests.world import parallel_text

TEXT = parallel_text(300)


def train(corpora=(TEXT,), **options):
    defaults = {"source_lang": "en", "target_lang": "es", "dim": 32, "threads": 1}
    return lexsel.train(corpora, **defaults | options)


def prior(model, word):
    return dict(model.translate(word, word, k=100, method="prior"))


def test_one_seed_gives_the_same_file_and_nothing_is_printed(tmp_path, capfd):
    for name in "ab":
        train(seed=7).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert capfd.readouterr() == ("", "")
    assert sys.float_info.min / 4 > 0


@pytest.mark.parametrize("languages", [("en", "es"), ("qaa", "qab-Latn")])
def test_it_needs_no_dictionary_nor_a_known_language(languages):
    model = train(source_lang=languages[0], target_lang=languages[1], threads=2)
    assert model.methods == ("senses", "prior")
    assert model.translate("fish river wet bank", "bank")[0].word == "orilla"


def test_case_and_normal_form_are_folded():
    pairs = ["дом", "café", "дом café"] * 20, ["casa", "bar", "casa bar"] * 20
    model = train([pairs], source_lang="qaa")
    assert model.translate("Дом!", "дом")[0].word == "casa"
    assert model.translate("un cafe\u0301", (3, 8))[0].word == "bar"


def test_a_single_pair_trains():
    assert prior(train([(["dog"], ["perro"])]), "dog") == {"perro": 1.0}


def test_weights_decide_between_corpora():
    corpora = [(["the car"] * 30, [f"el {word}"] * 30) for word in ("coche", "carro")]
    shares = [prior(train([TEXT, *corpora], weights=[1, 1, w]), "car")["carro"] for w in (0.1, 10)]
    assert shares[0] < 0.2 < 0.8 < shares[1]


def test_glosses_and_examples_teach_words_that_the_corpus_lacks(tmp_path):
    (tmp_path / "words").write_text(
        "source,target,gloss\n"
        "current,corriente,water in a river or lake\ncurrent,vigente,a tax price or debt\n"
        "net,red,\nnet,neto,\n"
    )
    rows = ["net fish boat\t0\t3\tred", "net price tax\t0\t3\tneto|limpio"] * 5
    (tmp_path / "examples").write_text("\n".join(["sentence\tstart\tend\ttargets", *rows]))
    model = train(dictionaries=[tmp_path / "words"], examples=[tmp_path / "examples"])
    for word, by_water, by_money in ("current", "corriente", "vigente"), ("net", "red", "neto"):
        assert model.translate(f"river fish lake boat {word}", word)[0].word == by_water
        assert model.translate(f"tax price debt loan {word}", word)[0].word == by_money


@pytest.mark.parametrize(
    "option",
    [
        {"source_lang": "English"},
        {"methods": ["magic"]},
        {"dim": 100},
        {"dim": 10**12},
        {"weights": [1, 2]},
        {"weights": [-1]},
        {"seed": -1},
        {"temperature": 0},
        {"notice": None},
        {"encoding": "klingon", "dictionaries": __file__},
    ],
)
def test_a_bad_option_is_named(option):
    with pytest.raises(LexselError, match=next(iter(option)).removesuffix("s")):
        train(**option)


def test_tables_may_have_an_encoding_of_their_own(tmp_path):
    (tmp_path / "words").write_text("year;año", "cp1252")
    with pytest.raises(LexselError, match=r"line 1: .* table_encoding"):
        train(dictionaries=tmp_path / "words")
    assert "año" in prior(train(dictionaries=tmp_path / "words", table_encoding="cp1252"), "year")


def test_text_without_words_is_refused():
    with pytest.raises(LexselError, match="no word could be paired"):
        train([(["1 2 ."], ["1 2 ."])])


@pytest.mark.parametrize("stage", ["Reading", "Learning senses"])
def test_an_error_in_the_callback_reaches_the_caller(stage):
    def interrupt(name, done, total):
        if name == stage and done:
            raise KeyboardInterrupt

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        train(progress=interrupt, threads=2)
    assert threading.active_count() == before


def test_skipped_pairs_are_counted_by_reason():
    with pytest.warns(UserWarning, match="1 of 303 sentence pairs got no links"):
        model = train([TEXT, [("dog", ""), ("", ""), ("dog " * 5000, "perro")]], methods="prior")
    assert list(model.skipped.values()) == [2, 1]
    with pytest.raises(LexselError, match="no sentence pair can be used: a side has over"):
        train([[("dog " * 5000, "perro")]])


def test_a_lone_tuple_of_files_is_one_corpus(world):
    assert "perro" in prior(train((world.source, world.target), methods="prior"), "dog")


def test_temperature_flattens_the_probabilities():
    def log_odds(temperature):
        answers = dict(train(temperature=temperature).translate("fish bank", "bank"))
        return math.log(answers["orilla"] / answers["banco"])

    assert log_odds(2) == pytest.approx(log_odds(1) / 2, abs=0.1)
