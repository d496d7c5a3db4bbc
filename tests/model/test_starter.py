import pytest

import lexsel
from lexsel.model.model import STARTER


@pytest.fixture(scope="module")
def starter():
    return lexsel.load()


def test_it_is_small_and_carries_its_notice(starter):
    assert STARTER.stat().st_size <= 25_000_000
    assert starter.contents.notice == STARTER.with_name("NOTICE").read_text("utf-8")


@pytest.mark.parametrize(
    ("sentence", "word", "expected"),
    [
        ("We ate our lunch on the bank of the river.", "bank", "orilla|ribera"),
        ("She put her money in the bank.", "bank", "banco"),
        ("We sat down at the table for dinner.", "table", "mesa"),
        ("The figures in this table show the annual rates.", "table", "tabla|cuadro"),
        ("The lawyer charged a fee of 200 dollars.", "charged", "cobrar"),
        ("The police charged him with a serious crime.", "charged", "acusar"),
        ("There is a charge for delivery.", "charge", "cargo|carga|coste|costo|precio"),
        ("They charge for delivery.", "charge", "cobrar"),
        ("Please fill out this form.", "fill", "rellenar|llenar|completar"),
        ("He was charged with murder.", "charged", "acusar"),
        ("He took off his coat.", "took", "quitar|quitarse"),
        ("I understand your viewpoint.", "viewpoint", "punto de vista"),
        ("I am very tired.", "tired", "cansado"),
        ("Her daughter lives in Germany.", "daughter", "hija"),
        ("Her daughter lives in Germany.", "Germany", "Alemania"),
    ],
)
def test_the_sentence_decides(starter, simd_level, sentence, word, expected):
    assert starter.translate(sentence, word)[0].word in expected.split("|")


def test_the_command_uses_it_by_default(cli):
    assert "orilla" in cli("translate", "We ate our lunch on the [bank] of the river.").out
    assert "Princeton" in cli("info", "--notice").out
