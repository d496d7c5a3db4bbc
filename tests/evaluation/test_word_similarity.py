import pytest

from lexsel import LexselError, Vectors
from lexsel.evaluation.word_similarity import Score, analogies, word_similarity

VECTORS = Vectors(
    ["man", "woman", "king", "queen", "new york"],
    [[1, 0, 0], [0, 1, 0], [2, 0, 2], [0, 3, 4], [-1, 0, 0]],
)
RATINGS = "Man\tking\t9\nwoman\tqueen\t5\nman\twoman\t5\nman\tNew York\t1\nman\tunseen\t3\n"


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "gold").write_bytes(text.encode())
        return tmp_path / "gold"

    return write


@pytest.mark.parametrize(
    "text",
    [
        RATINGS,
        "\ufeff# A comment\r\n" + RATINGS.replace("\n", "\r\n\r\n"),
        "first;second;rating\n" + RATINGS.replace("\t", ";") + ";;\n",
        RATINGS.replace("\t", ", "),
        RATINGS.replace("\t", " ").replace("New York", '"New York"'),
    ],
)
def test_spearman_shares_tied_ranks_and_skips_unknown_words(write, text):
    assert word_similarity(VECTORS, write(text)) == Score(pytest.approx(0.9**0.5), 4, 5)


def test_analogies_leave_out_the_words_of_the_question(write):
    questions = ": royal\nMan Woman King Queen\nman man king woman\nman woman uncle aunt\n"
    assert analogies(VECTORS, write(questions)) == Score(0.5, 2, 3)


@pytest.mark.parametrize(
    ("measure", "text", "message"),
    [
        (word_similarity, "man;king;7,5\n", "line 1: expected two words and a rating"),
        (word_similarity, "man\tking\tn/a\n" + RATINGS, "line 1"),
        (word_similarity, RATINGS + "man king\n", "line 6"),
        (word_similarity, "man king 1\n", "cannot be ranked"),
        (word_similarity, "", "is empty"),
        (word_similarity, "a b 1\n", "none of its 1 items"),
        (analogies, "\nman woman king\n", "line 2: expected four words"),
        (analogies, "", "none of its 0 items"),
    ],
)
def test_unusable_test_sets_get_a_clear_error(write, measure, text, message):
    with pytest.raises(LexselError, match=message):
        measure(VECTORS, write(text))
