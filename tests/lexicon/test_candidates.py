"""What becomes a candidate, and how it is spelled."""

import pytest

import lexsel
from tests.world import parallel_text

PAIRS = [
    ("the account", "la cuenta"),
    ("the accounts", "las cuentas"),
    ("we count", "nosotros contamos"),
    ("the girls", "las niñas"),
    ("the meeting", "la reunión"),
    ("we meet", "nosotros conocemos"),
    ("the heart", "el corazon"),
    ("the house", "la casa"),
    ("the House", "la Cámara"),
]
DICTIONARY = """\
account,cuenta,n
count,contar,v
girl,niña,n
heart,corazón,n
child,niño,n
child,niños,n
Germany,Alemania,prop
"""


@pytest.fixture(scope="module")
def candidates(tmp_path_factory):
    path = tmp_path_factory.mktemp("lexicon") / "words.csv"
    path.write_text(DICTIONARY, "utf-8")
    corpora = [parallel_text(200), tuple(zip(*PAIRS * 30, strict=True))]
    model = lexsel.train(
        corpora, source_lang="en", target_lang="es", dictionaries=path, methods="prior"
    )
    return lambda word: [answer.word for answer in model.translate(f"the {word}", word, k=100)]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("accounts", ["cuenta"]),
        ("count", ["contar"]),
        ("girls", ["niña"]),
        ("child", ["niño"]),
        ("heart", ["corazón"]),
        ("germany", ["Alemania"]),
        ("dog", ["perro"]),
    ],
)
def test_lists_hold_each_lemma_once_and_nothing_stray(candidates, word, expected):
    assert candidates(word) == expected


def test_the_form_of_a_word_is_evidence(candidates):
    assert candidates("meeting") == ["reunión", "conocer"]
    assert candidates("meet") == ["conocer", "reunión"]


def test_a_capital_inside_a_sentence_is_evidence(candidates):
    assert [candidates(word)[0] for word in ("house", "House")] == ["casa", "Cámara"]
