import pickle
from itertools import product

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexsel import LexselError, Vectors

SIMILARITIES = ["cosine", "euclidean", "manhattan"]
OPTIONS = list(product(["h1", "h2"], SIMILARITIES, [False, True], [False, True]))
WORDS = ["zero", "a", "añejo", "дом", "eightchr", "aratherlongword", *map(str, range(20))]


def made_up(dim):
    matrix = np.random.default_rng(dim).normal(0.2, 1, (len(WORDS), dim))
    matrix[0] = 0
    return Vectors(WORDS, matrix)


def unit(vector):
    return vector / (np.linalg.norm(vector) or 1)


def lopsided(sense, context):
    return (sense * context).sum() + 2 * sense[0] + len(sense)


FUNCTIONS = {
    "cosine": lambda a, b: unit(a) @ unit(b),
    "euclidean": lambda a, b: -np.linalg.norm(a - b),
    "manhattan": lambda a, b: -np.abs(a - b).sum(),
    lopsided: lopsided,
}


def reference(vectors, senses, context, scoring, similarity, normalize, average):
    def rows(words):
        known = [vectors[word].astype(np.float64) for word in words if word in vectors]
        return [unit(row) for row in known] if normalize else known

    def score(parts, words):
        if not parts or not words:
            return 0 if parts else -np.inf
        sense, combine = np.mean(parts, axis=0), np.mean if average else np.sum
        if scoring == "h2":
            return FUNCTIONS[similarity](sense, combine(words, axis=0))
        return combine([FUNCTIONS[similarity](sense, word) for word in words])

    return [score(rows(sense.split()), rows(context)) for sense in senses]


def test_the_papers_example():
    context = ["cashed", "check", "loan", "river", "water", "currents", "fish"]
    to_money = [0.293907, 0.163442, 0.229422, 0.161156, 0.245526, 0.01496, 0.112737]
    to_riverside = [0.01455, 0.039154, 0.11067, 0.595411, 0.287399, 0.094783, 0.271241]
    cosines = np.array([to_money, to_riverside]).T
    words = np.hstack([cosines, np.diag(np.sqrt(1 - np.square(cosines).sum(1)))])
    matrix = np.vstack([np.eye(2, 9), words]) * np.arange(1, 10)[:, None]
    vectors = Vectors(["money", "riverside", *context], matrix)
    first, second = (vectors.score(["money", "riverside"], c) for c in (context[:3], context[3:]))
    assert first.dtype == np.float32
    assert first == pytest.approx([0.686771, 0.164374], abs=1e-5)
    assert second == pytest.approx([0.534379, 1.248834], abs=1e-5)


words = st.sampled_from([*WORDS, "unknown", "AÑEJO", "A", ""])
senses = st.lists(st.lists(words, min_size=1, max_size=3).map(" ".join), max_size=9)


@settings(max_examples=25)
@given(st.sampled_from([3, 15, 16, 17, 31, 64, 100, 129, 300]), senses, st.lists(words))
def test_every_option_agrees_with_float64(simd_level, dim, senses, context):
    vectors = made_up(dim)
    for options in OPTIONS:
        expected = reference(vectors, senses, context, *options)
        assert vectors.score(senses, context, *options) == pytest.approx(expected, 2e-5, 2e-5)


@pytest.mark.parametrize("dim", [20, 300, 2000])
def test_a_context_of_many_tiles(simd_level, dim):
    vectors, senses, context = made_up(dim), ["a", "1", "2 3"], WORDS * 3
    for options in OPTIONS:
        expected = reference(vectors, senses, context, *options)
        assert vectors.score(senses, context, *options) == pytest.approx(expected, 2e-5, 2e-5)


@pytest.mark.parametrize("dim", [5, 40])
def test_a_callers_function_runs_in_the_same_loop(simd_level, dim):
    vectors, senses, context = made_up(dim), ["a", "?", "1 2", "zero"], ["3", "?", "4", "zero"]
    for scoring, *flags in product(["h1", "h2"], [False, True], [False, True]):
        expected = reference(vectors, senses, context, scoring, lopsided, *flags)
        scores = vectors.score(senses, context, scoring, lopsided, *flags)
        assert scores == pytest.approx(expected, 1e-5, 1e-5)


def test_a_compiled_function_is_taken_too():
    vectors = made_up(20)
    scores = vectors.score_batch(["a"], [["1"]], similarity=numba.njit(lambda a, b: a[0] - b[1]))
    assert scores[0, 0] == pytest.approx(vectors["a"][0] - vectors["1"][1])


def overwriting(sense, context):
    sense[0] = 1
    return 0


@pytest.mark.parametrize(
    ("function", "message"),
    [(overwriting, "Numba can compile"), (max, "Numba can compile"), (lambda a, b: a[5], "raised")],
)
def test_a_faulty_function_is_an_error(function, message):
    with pytest.raises(LexselError, match=message):
        made_up(5).score(["a"], ["1"], similarity=function)


@pytest.mark.parametrize("options", OPTIONS)
def test_nothing_to_compare_and_extreme_lengths_never_give_nan(options):
    vectors = Vectors(["zero", "tiny", "huge"], [[0, 0], [1e-42, 0], [7e11, -7e11]])
    for context in [], ["unknown"]:
        assert vectors.score(["huge", "unknown"], context, *options).tolist() == [0, -np.inf]
    for context in ["zero"], ["tiny"], ["huge"] * 1000:
        assert np.isfinite(vectors.score([*vectors, "tiny zero"], context, *options)).all()
    assert Vectors([], np.zeros((0, 4))).score(["a"], ["b"], *options).tolist() == [-np.inf]


@given(st.lists(st.text(max_size=30) | st.text("aéÿ\0", max_size=30), unique=True, max_size=70))
def test_any_word_finds_its_own_row(words):
    vectors = Vectors(words, np.arange(len(words))[:, None])
    scores = vectors.score(words, words[:1], similarity="manhattan")
    assert scores.tolist() == [-row for row in range(len(words))]


def test_vectors_that_would_overflow_are_refused():
    with pytest.raises(LexselError, match="row 2 is longer than 1e"):
        Vectors(["a", "b"], [[1], [1e30]]).score(["a"], ["a"])


def test_every_way_to_name_the_words_gives_the_same():
    vectors = made_up(20)
    expected = vectors.score(["a"], ["añejo", "дом"]).tolist()
    for senses, context in [
        ("a", "Añejo, дом!"),
        (iter(["A"]), ("an\u0303ejo", np.str_("дом"))),
        (np.array(["a"]), np.array([2, -1, 3])),
        ([np.int32(1)], [2, "дом"]),
    ]:
        assert vectors.score(senses, context).tolist() == expected
    assert pickle.loads(pickle.dumps(vectors)).score(["a"], [2, 3]).tolist() == expected


@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_is_its_single_calls(monkeypatch, threads):
    monkeypatch.setattr("lexsel.vectors.scoring.MAX_CONTEXTS_PER_CHUNK", 7)
    vectors, random = made_up(40), np.random.default_rng(1)
    senses, contexts = (random.integers(-1, len(WORDS), (50, size)) for size in (3, 6))
    expected = [vectors.score(*pair, "h2").tolist() for pair in zip(senses, contexts, strict=True)]
    spelled = np.array([*WORDS, "unknown"])
    for arguments in [
        (senses, contexts.astype(np.int32)),
        (spelled[senses].tolist(), map(" ".join, spelled[contexts])),
    ]:
        assert vectors.score_batch(*arguments, "h2", threads=threads).tolist() == expected
    shared = vectors.score_batch(["a", "1 2"], contexts, threads=threads)
    assert shared.tolist() == [vectors.score(["a", "1 2"], row).tolist() for row in contexts]


def test_ragged_and_empty_batches():
    vectors = made_up(8)
    scores = vectors.score_batch([["a"], [], ["a", "1"]], [[], ["a"], []])
    assert scores.tolist() == [[0, -np.inf], [-np.inf, -np.inf], [0, 0]]
    assert vectors.score_batch(["a"], []).shape == (0, 1)
    assert vectors.score_batch([], [["a"]]).shape == (1, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda v: v.score(["a"], ["a"], scoring="h3"), "scoring must be one of h1, h2"),
        (lambda v: v.score(["a"], ["a"], similarity=None), "similarity must be one of"),
        (lambda v: v.score(["a"], [26]), "from -1 to 25, not 26"),
        (lambda v: v.score([-2], []), "from -1 to 25, not -2"),
        (lambda v: v.score([None], []), "a string or an id"),
        (lambda v: v.score(["a"], b"a"), "must be a list"),
        (lambda v: v.score_batch(["a"], np.array([[2**40]])), "from -1 to 25"),
        (lambda v: v.score_batch(["a"], np.ones((1, 1))), "a string or an id"),
        (lambda v: v.score_batch([["a"]], [[], []]), "2 contexts but 1 lists"),
        (lambda v: v.score_batch(["a"], "a b"), "a list of contexts"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(LexselError, match=message):
        call(made_up(8))


def test_a_mask_is_not_taken_for_ids():
    with pytest.raises(LexselError, match="a string or an id, not True"):
        Vectors(["a", "b"], np.eye(2)).score_batch(["a"], np.array([[True, False]]))
