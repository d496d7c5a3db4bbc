import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsel.text._tokenizer import fold, token_spans, tokenize

TRICKY = "aeEnsSt l'’.,-19éΣσİßﬁ\u0301\u0323\u00ad\u200d\ufe0f\u1100\u1161\u11a8\uff9eカक\u093c😀\n"
texts = st.text(TRICKY, max_size=12) | st.text(max_size=12)


@pytest.mark.parametrize(
    ("sentence", "tokens"),
    [
        ("The Bank, the river.", "the bank , the river ."),
        ("the bank’s rate; the banks' rates", "the bank 's rate ; the banks ' rates"),
        ("I'll go, DON'T wait", "i 'll go , don't wait"),
        ("l'homme qu’il aime à 3 o'clock", "l' homme qu' il aime à 3 o'clock"),
        ("O'Hara don´t bank¹", "o'hara don't bank 1"),
        ("'salt' and 's", "' salt ' and ' s"),
        ("well-known 1,000.50 v2. 3, 4", "well - known 1,000.50 v2 . 3 , 4"),
        ("CAFE\u0301 Дом ΟΔΟΣ ﬁn Straße", "café дом οδος fin straße"),
        ("soft\u00adware\u200bbug\x00x", "software bug x"),
        (
            "(see https://a.org/bank?x=1). www.b.es, www. c:",
            "( see https://a.org/bank?x=1 ) . www.b.es , www . c :",
        ),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("ok👍🏽❤\ufe0f“so”", 'ok 👍🏽 ❤ " so "'),
        (" \t\r\n\ufeff", ""),
    ],
)
def test_tokens(sentence, tokens):
    assert tokenize(sentence) == tokens.split()


def test_spans_index_the_callers_string():
    sentence = "😀 Cafe\u0301's"
    assert [sentence[a:b] for a, b in token_spans(sentence)] == ["😀", "Cafe\u0301", "'s"]


@given(texts)
def test_spans_are_ordered_and_leave_out_only_blanks(text):
    edges = [0, *(edge for span in token_spans(text) for edge in span), len(text)]
    pieces = [text[a:b] for a, b in pairwise(edges)]
    assert edges == sorted(edges)
    assert all(pieces[1::2])
    for character in "".join(pieces[::2]):
        is_selector = "\ufe00" <= character <= "\ufe0f"
        assert is_selector or unicodedata.category(character) in ("Zs", "Zl", "Zp", "Cc", "Cf")


@given(texts)
def test_fold_matches_its_definition(text):
    visible = "".join(
        c for c in text if unicodedata.category(c) != "Cf" and not "\ufe00" <= c <= "\ufe0f"
    )
    lower = unicodedata.normalize("NFKC", visible.replace("´", "'")).lower().replace(" ", "")
    plain = str.maketrans("‘’ʼ“”„‐‑", "'''\"\"\"--")
    assert fold(text) == unicodedata.normalize("NFC", lower).translate(plain)


@given(st.text("aeiAEIñÑéÉüçệ한글 .'", max_size=20))
def test_normal_form_does_not_matter(text):
    assert tokenize(unicodedata.normalize("NFD", text)) == tokenize(text)


def test_lone_surrogates_survive():
    assert tokenize("a\udc80b") == ["a", "\udc80", "b"]
