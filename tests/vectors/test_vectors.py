import multiprocessing
import pickle

import numpy as np
import pandas as pd
import pytest

from lexsel import LexselError, Vectors

ROYALS = Vectors(
    ["man", "woman", "king", "queen", "zero"],
    [[1, 0, 0], [0, 1, 0], [2, 0, 2], [0, 3, 3], [0, 0, 0]],
)
CLOUD = Vectors(map(str, range(1500)), np.random.default_rng(0).normal(size=(1500, 12)))


def words_of(neighbours):
    return [word for word, _ in neighbours]


def test_words_are_found_as_written_and_then_folded():
    vectors = Vectors(["дом", "caf\u00e9", "US", "us"], [[1], [2], [3], [4]])
    assert vectors[["Дом", "cafe\u0301", "US", "Us"]].tolist() == [[1], [2], [3], [4]]
    assert (vectors["us"].shape, len(vectors), list(vectors)) == ((1,), 4, vectors.words)
    assert ("ДОМ" in vectors, "house" in vectors, 1 in vectors) == (True, False, False)
    with pytest.raises(KeyError, match=r"^the word 'house' has no vector$"):
        vectors["house"]


@pytest.mark.parametrize(
    ("words", "matrix", "message"),
    [
        (["a", "b"], [[1]], r"2 words, but its shape is \(1, 1\)"),
        (["a"], [1], "shape"),
        (["a", "a"], [[1], [2]], "'a' is listed twice"),
        (["a", "b"], [[1], [np.nan]], "'b' is not finite"),
        ([1], [[1]], "must be strings"),
        (["a"], [["x"]], "only numbers"),
    ],
)
def test_words_and_matrix_must_fit(words, matrix, message):
    with pytest.raises(LexselError, match=message):
        Vectors(words, matrix)


def test_the_callers_matrix_is_shared_and_stays_writable():
    matrix = np.ones((1, 2), np.float32)
    vectors = Vectors(np.array(["a"]), matrix)
    assert np.shares_memory(vectors.matrix, matrix)
    assert (matrix.flags.writeable, vectors.matrix.flags.writeable) == (True, False)


@pytest.mark.parametrize("threads", [1, 3])
def test_exact_neighbours_match_numpy_alone_and_in_a_batch(threads, monkeypatch):
    monkeypatch.setattr("lexsel.vectors.neighbours.MIN_PRODUCTS_PER_THREAD", 1)
    unit = CLOUD.matrix / np.linalg.norm(CLOUD.matrix, axis=1, keepdims=True)
    batch = CLOUD.nearest(CLOUD.words[:40], k=5, threads=threads)
    for row, cosines in enumerate(unit[:40] @ unit.T):
        best = np.argsort(-cosines)[1:6]
        assert words_of(batch[row]) == words_of(CLOUD.nearest(str(row), 5)) == list(map(str, best))
        assert [cosine for _, cosine in batch[row]] == pytest.approx(cosines[best], abs=1e-5)


def test_vectors_and_sums_of_words_are_queries():
    assert ROYALS.nearest([0, 5, 5], k=1) == [("queen", pytest.approx(1))]
    assert list(map(words_of, ROYALS.nearest(np.eye(3)[:2], k=1))) == [["man"], ["woman"]]
    assert words_of(ROYALS.nearest(positive=["king", "woman"], negative=["man"], k=1)) == ["queen"]
    assert words_of(ROYALS.nearest("king", positive="woman", negative="man", k=1)) == ["queen"]
    assert ROYALS.nearest([]) == []


def test_numpys_strings_are_words():
    words = np.array(["1", "2"])
    assert CLOUD.nearest(words) == CLOUD.nearest(["1", "2"])
    assert np.array_equal(CLOUD[words], CLOUD.matrix[1:3])


@pytest.mark.parametrize("approximate", [False, True])
def test_only_real_neighbours_are_listed(approximate):
    neighbours = ROYALS.nearest("man", k=10**12, approximate=approximate)
    assert sorted(words_of(neighbours)) == ["king", "queen", "woman", "zero"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("zero", "zero or not finite"),
        ([np.nan, 1, 1], "zero or not finite"),
        ([1, 2], "needs 3 numbers"),
        (["man", "prince"], "'prince' has no vector"),
        (None, "either a query"),
    ],
)
def test_bad_queries_get_a_clear_error(query, message):
    with pytest.raises(LexselError, match=message):
        ROYALS.nearest(query)


def test_the_graph_finds_nearly_all_exact_neighbours():
    exact, rough = (CLOUD.nearest(CLOUD.words[:100], approximate=flag) for flag in (False, True))
    shared = [set(words_of(a)) & set(words_of(b)) for a, b in zip(exact, rough, strict=True)]
    assert sum(map(len, shared)) >= 980


def search_all_ways(vectors):
    return [
        vectors.nearest(vectors.words[:50], approximate=flag, threads=2) for flag in (False, True)
    ]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_gets_the_same_answer():
    expected = search_all_ways(CLOUD)

    def child():
        assert search_all_ways(CLOUD) == expected
        assert search_all_ways(Vectors(CLOUD.words, CLOUD.matrix))[0] == expected[0]

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(60)
    assert process.exitcode == 0


def test_vectors_can_be_sent_to_another_process():
    expected = ROYALS.nearest("king")
    assert pickle.loads(pickle.dumps(ROYALS)).nearest("king") == expected


def test_what_gensims_users_try():
    vectors = Vectors(["a", "b"], [[1, 0], [1, 1]])
    assert vectors.similarity("a", "B") == pytest.approx(0.5**0.5)
    assert vectors.nearest(positive=["a"], negative=None) == vectors.nearest(pd.Series(["a"]))[0]
    for words in [("a", 1.0)], [vectors["a"]], 0:
        with pytest.raises(LexselError, match="a word must be a string"):
            vectors.nearest(positive=words)
