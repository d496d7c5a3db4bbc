import numpy as np
import pytest

from lexsel import LexselError, Mapper, Vectors
from lexsel.context.mapper import PRESETS
from tests.world import TOPICS

MONEY, RIVER = (list(TOPICS[sense].values()) for sense in ("banco", "orilla"))
ROWS = {"banco": [1, 0, 0], "orilla": [0, 1, 0], "casa": [0, 0, 1], "de": [9, 0, 0]}
ROWS |= dict.fromkeys(MONEY, (0.9, 0.1, 0)) | dict.fromkeys(RIVER, (0.1, 0.9, 0))
VECTORS = Vectors(ROWS, list(ROWS.values()))
SENSES = ["banco", "orilla"]


def mapper(model=None, **settings):
    return Mapper(VECTORS, model, **{"language": "es", "max_answers": None} | settings)


def words(senses):
    return [sense.word for sense in senses]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("sense", TOPICS)
def test_each_preset_finds_the_planted_sense(model, preset, sense):
    sentence = f"The {' and the '.join(TOPICS[sense])} of the Bank."
    assert words(Mapper.preset(preset, VECTORS, model).translate(sentence, "bank")) == [sense]


def test_the_presets_are_the_papers():
    made = [Mapper.preset(name, VECTORS) for name in ("cbow", "skipgram", "glove")]
    assert [(m.similarity, m.normalize, m.window) for m in made] == [
        ("euclidean", False, 5),
        ("manhattan", True, 5),
        ("manhattan", False, None),
    ]
    shared = {(m.scoring, m.average, m.max_answers, m.max_candidates, m.min_score) for m in made}
    assert shared == {("h2", False, 1, 2, None)}
    assert Mapper.preset("glove", VECTORS, window=3).window == 3


def test_a_gloss_is_ranked_as_the_callers_translation_would_be(model):
    expected = mapper(window=1).rank(["orilla", "casa"], "dinero río de banco pez deuda", 3)
    sentence = "money river of bank fish debt"
    for word in "bank", (15, 19):
        ranked = mapper(model, window=1).translate(sentence, word, candidates=["orilla", "casa"])
        assert ranked == expected


@pytest.mark.parametrize(
    ("context", "position"),
    [
        ("dinero río de la , 12 banco de Pez, zzz deuda", 6),
        ("dinero río de la , 12 banco de Pez, zzz deuda", (22, 27)),
        (["dinero", "río de la", "entidad bancaria", "de", "Pez zzz", "deuda"], 2),
    ],
)
def test_the_window_counts_content_words_around_the_translation(context, position):
    for window, kept in [
        (1, "río pez"),
        (2, "dinero río pez"),
        (None, "dinero río pez deuda"),
    ]:
        ranked = mapper(scoring="h1", window=window).rank(SENSES, context, position)
        assert dict(ranked) == pytest.approx(
            dict(zip(SENSES, VECTORS.score(SENSES, kept), strict=True))
        )


@pytest.mark.parametrize(
    ("context", "position"),
    [("un e-mail banco", 2), ("un e-mail banco", (10, 15)), (["un e-mail", "banco"], 1)],
)
def test_a_hyphenated_word_keeps_its_vector_however_the_position_is_given(context, position):
    vectors = Vectors(["banco", "carta", "e-mail"], [[1, 0], [0, 1], [0, 1]])
    assert words(Mapper(vectors).rank(["banco", "carta"], context, position)) == ["carta"]


def test_without_a_position_the_whole_sentence_counts():
    assert words(mapper(window=1).rank(SENSES, "dinero casa río agua casa")) == SENSES[::-1]


def test_stop_words_leave_senses_and_contexts():
    phrase, plain = (mapper().rank([sense], "río") for sense in ("de orilla", "orilla"))
    assert phrase[0].score == plain[0].score
    assert words(mapper(language=None).rank(SENSES, "de río")) == SENSES
    assert words(mapper(language=None, stop_words=["DE"]).rank(SENSES, "de río")) == SENSES[::-1]


def test_order_decides_ties_and_empty_contexts():
    everything = mapper(max_candidates=None, similarity="euclidean")
    candidates = ["zzz", "pez", "agua", "pez", "banco"]
    assert words(everything.rank(candidates, "de yyy")) == ["zzz", "pez", "agua", "banco"]
    assert words(everything.rank(candidates, "río")) == ["pez", "agua", "banco", "zzz"]
    assert everything.rank(["zzz"], "río") == [("zzz", -np.inf)]


def test_limits():
    candidates = ["casa", "banco", "orilla"]
    assert words(mapper().rank(candidates, "río")) == ["banco", "casa"]
    assert words(mapper(max_candidates=3, max_answers=1).rank(candidates, "río")) == ["orilla"]
    assert words(mapper(max_candidates=3, min_score=0.1).rank(candidates, "río")) == SENSES[::-1]


def test_a_word_that_the_model_lacks_has_no_answer(model):
    assert mapper(model).translate("river zzz", "zzz") == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: mapper(similarity="dot"), "similarity must be"),
        (lambda _: mapper(window=-1), "window must be"),
        (lambda _: mapper(min_score=np.nan), "min_score must be"),
        (lambda _: mapper(stop_words="de"), "stop_words must be a list"),
        (lambda _: Mapper("vectors.bin"), "vectors must be"),
        (lambda _: Mapper.preset("bert", VECTORS), "preset must be"),
        (lambda _: mapper().rank("banco", "río"), "candidates must be a list"),
        (lambda _: mapper().rank(SENSES, "el río", 2), "position must be .* 0 to 1"),
        (lambda _: mapper().rank(SENSES, "el río", (3, 9)), "span's end"),
        (lambda _: mapper().translate("a bank", "bank"), "has no model"),
        (lambda model: mapper(model).translate("banks", "bank"), "not a whole word"),
    ],
)
def test_bad_arguments_are_named(model, call, message):
    with pytest.raises(LexselError, match=message):
        call(model)
