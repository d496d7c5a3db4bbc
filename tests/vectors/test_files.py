import gzip
import pickle
import struct
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lexsel import LexselError, Vectors
from lexsel.vectors.formats import FORMATS, OWN_FORMAT

SAMPLE = Vectors(["sun", "niño", "日本"], [[1, -2.5], [0.1, 3e-12], [7e20, 0]])
ONE = struct.pack("<f", 1)


@pytest.fixture
def load(tmp_path):
    """Loads a file with the given content."""

    def load(content, **options):
        (tmp_path / "v.bin").write_bytes(content.encode() if isinstance(content, str) else content)
        return Vectors.load(tmp_path / "v.bin", **options)

    return load


def contents(vectors):
    return dict(zip(vectors.words, vectors.matrix.tolist(), strict=True))


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=30)
@given(data=st.data())
def test_any_words_and_numbers_come_back_exactly(tmp_path, format, data):
    word = st.text(st.characters(exclude_characters=" \n\ufeff", codec="utf-8"), min_size=1)
    words = data.draw(st.lists(word, min_size=1, max_size=5, unique=True))
    numbers = st.floats(width=32, allow_nan=False, allow_infinity=False)
    matrix = data.draw(arrays(np.float32, (len(words), 3), elements=numbers))
    Vectors(words, matrix).save(tmp_path / "v", format)
    loaded = Vectors.load(tmp_path / "v", format)
    assert loaded.words == words
    assert np.array_equal(loaded.matrix, matrix)


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.vec.gz", "v.lexsel"])
def test_files_larger_than_a_block_come_back(tmp_path, name):
    random = np.random.default_rng(0)
    matrix = random.normal(size=(1800, 300)) * 10.0 ** random.integers(-6, 7, size=(1800, 1))
    vectors = Vectors(map(str, range(1800)), matrix)
    vectors.save(tmp_path / name)
    assert np.array_equal(Vectors.load(tmp_path / name).matrix, vectors.matrix)
    assert Vectors.load(tmp_path / name, limit=1750).words == vectors.words[:1750]


@given(
    st.from_regex(
        r"[-+]?([0-9]{1,25}\.?[0-9]{0,25}|\.[0-9]{1,9})([eE](-[0-9]{1,3}|\+?[0-9]))?",
        fullmatch=True,
    )
)
def test_numbers_are_read_as_python_reads_them(load, number):
    assert load(f"a {number}").matrix[0, 0] == np.float32(float(number))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("2 2\nice cream 1 2\ntea 3 4\n", {"ice cream": [1, 2], "tea": [3, 4]}),
        ("3 1\n\u00a0 1\na\u00a0b 2\na 3\n", {"\u00a0": [1], "a\u00a0b": [2], "a": [3]}),
        ("sun 1 2\nmoon 3 4\n", {"sun": [1, 2], "moon": [3, 4]}),
        ("route 66 1 2\na 3 4\n5 6 7", {"route 66": [1, 2], "a": [3, 4], "5": [6, 7]}),
        ("\ufeff2 1\r\n\r\na  1 \r\nb 2\r\n\r\n", {"a": [1], "b": [2]}),
        (b"2 1\na " + ONE + b"b " + ONE, {"a": [1], "b": [1]}),
        (b"2 1\na " + ONE + b"\nb " + ONE + b"\n", {"a": [1], "b": [1]}),
        (gzip.compress(b"sun 1 2\n", mtime=0), {"sun": [1, 2]}),
        ("0 3\n", {}),
    ],
)
def test_files_from_other_tools(load, content, expected):
    assert contents(load(content)) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"1 1\nni\xc3 " + ONE, "row 1: .* unicode_errors='replace'"),
        ("3 1\na 1\nb 2\n", "promises 3 vectors, but it holds 2"),
        ("1 1\na 1\nb 2\n", "promises 1 vectors, but it holds 2"),
        (b"2 1\na " + ONE + b"b " + ONE[:3], "promises 2 vectors, but it holds 1"),
        (b"1 1\na " + ONE + b"b", "1 stray bytes"),
        ("1 99999999999\na 1\n", "99,999,999,999 dimensions"),
        ("2 1\na 1 2\nb 3 4\n", "says 1 dimensions, but its rows have 2"),
        ("2 2\na 1 2\n\nb 3\n", "line 4: expected a word and 2 finite numbers"),
        ("1 2\na 1,5 2,5\n", "line 2: .* '2,5'"),
        *[(f"a 1\nb 2\nc {bad}\n", "line 3") for bad in ("nan", "1e39", "1e", "-", ".", "1.2.3")],
        (b"1 1\na " + struct.pack("<f", np.inf), "row 1: .* not finite"),
        ("", "holds no vectors"),
        ("a 1\rb 2\r", "carriage return"),
        (struct.pack("<ii", 793712314, 12), "a fastText model"),
        (b"PK\x03\x04 and so on", "a zip archive"),
        (pickle.dumps({}), "a pickle"),
        ("sun 1 2\n".encode("utf-16"), "UTF-16"),
    ],
)
def test_bad_files_are_named_with_the_cause(load, content, message):
    with pytest.raises(LexselError, match=rf"v\.bin: .*{message}"):
        load(content)


def test_options_get_past_bad_files(load):
    assert load(b"1 1\nni\xc3 " + ONE, unicode_errors="replace").words == ["ni\ufffd"]
    assert load(b"ni\xf1o 1\n", encoding="latin-1").words == ["niño"]
    assert load("3 1\na 1\nb 2\n", limit=2).words == ["a", "b"]
    assert load("3 1\na 1\n", format="glove").words == ["3", "a"]


def test_nothing_is_allocated_on_a_headers_word(load):
    tracemalloc.start()
    with pytest.raises(LexselError, match="promises 99,999,999,999 vectors, but it holds 0"):
        load("99999999999 300\n")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_the_first_of_a_repeated_word_is_kept_with_one_warning(load):
    with pytest.warns(UserWarning, match="dropped 2 .* 'a'") as warnings:
        assert contents(load("4 1\na 1\na 2\nb 3\nb 4\n")) == {"a": [1], "b": [3]}
    assert len(warnings) == 1


@given(
    st.sampled_from([b"", b"2 1\n", b"1 2\n"]), st.lists(st.sampled_from([*b"\0\n\r -.e19a\xff"]))
)
@pytest.mark.filterwarnings("ignore:.*repeating")
def test_any_bytes_load_or_are_refused(load, header, body):
    try:
        vectors = load(header + bytes(body))
    except LexselError:
        return
    assert np.isfinite(vectors.matrix).all()


def test_a_damaged_file_of_our_own_is_refused(tmp_path, load):
    SAMPLE.save(tmp_path / "v")
    whole = (tmp_path / "v").read_bytes()
    OWN_FORMAT.save(tmp_path / "v", {"words": np.uint8([97, 255]), "matrix": SAMPLE.matrix}, {})
    for content in (
        whole[:-16],
        whole[:-20] + b"\x7f" + whole[-19:],
        (tmp_path / "v").read_bytes(),
    ):
        with pytest.raises(LexselError, match="damaged"):
            load(content)


@pytest.mark.parametrize(("word", "name"), [("a b", "v.bin"), ("a\nb", "v.txt"), ("", "v.vec")])
def test_a_word_that_a_format_cannot_hold_is_refused(tmp_path, word, name):
    (tmp_path / name).write_text("earlier")
    with pytest.raises(LexselError, match="cannot hold the word"):
        Vectors([word], [[1]]).save(tmp_path / name)
    assert (tmp_path / name).read_text() == "earlier"


@pytest.mark.parametrize("format", ["text", "binary", "glove"])
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_gensim_reads_ours_and_we_read_its(tmp_path, format):
    keyed_vectors = pytest.importorskip("gensim.models").KeyedVectors
    binary, has_header = format == "binary", format != "glove"
    SAMPLE.save(tmp_path / "ours", format)
    theirs = keyed_vectors.load_word2vec_format(
        tmp_path / "ours", binary=binary, no_header=not has_header
    )
    assert (theirs.index_to_key, theirs.vectors.tolist()) == (SAMPLE.words, SAMPLE.matrix.tolist())
    theirs.save_word2vec_format(tmp_path / "theirs", binary=binary, write_header=has_header)
    assert contents(Vectors.load(tmp_path / "theirs")) == contents(SAMPLE)


def test_tabs_and_carriage_returns_never_join_a_word(tmp_path):
    path = tmp_path / "vectors"
    path.write_bytes(b"2 1\r\na \0\0\x80?\r\nb \0\0\0@\r\n")
    assert Vectors.load(path).words == ["a", "b"]
    path.write_bytes(b"a\t1 2 3\nb\t4 5 6\n")
    with pytest.raises(LexselError, match="a tab after each word"):
        Vectors.load(path)
