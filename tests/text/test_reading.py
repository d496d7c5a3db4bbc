from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsel import LexselError, files
from lexsel.text._tokenizer import tokenize
from lexsel.text.corpus import CorpusBuilder
from lexsel.text.reading import TextReader
from lexsel.text.sentences import RARE_WORD
from lexsel.workspace import Workspace

read_corpus, read_bitext = TextReader().corpus, TextReader().bitext


def sentences_of(corpus):
    return [corpus.sentence(index) for index in range(len(corpus))]


@given(st.lists(st.text("abAÉ😀 .'s\r\x85", max_size=12), max_size=12), st.sampled_from([1, 3]))
def test_files_are_encoded_as_queries_are(tmp_path, monkeypatch, lines, threads):
    monkeypatch.setattr(files, "BLOCK_BYTES", 7)
    path = tmp_path / "text"
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())
    corpus = TextReader(Workspace(threads)).words(path)

    expected = [tokenize(line) for line in lines]
    assert sentences_of(corpus) == expected
    counts = Counter(word for sentence in expected for word in sentence)
    assert dict(zip(corpus.vocabulary, corpus.counts, strict=True)) == counts
    assert corpus.counts.tolist() == sorted(counts.values(), reverse=True)


def test_iterables_mix_strings_tokens_and_paths(tmp_path):
    path = tmp_path / "text"
    path.write_text("From a file")
    corpus = read_corpus(iter(["One,\ntwo", path, np.array(["ice cream", "X"])]))
    assert sentences_of(corpus) == [["One", ",", "two"], ["From", "a", "file"], ["ice cream", "X"]]


def test_an_iterator_may_reuse_its_list():
    def sentences(words):
        for word in "abc":
            words[:] = word
            yield words

    assert sentences_of(read_corpus(sentences([]))) == [["a"], ["b"], ["c"]]


def test_names_of_files_are_not_taken_for_sentences():
    with pytest.raises(LexselError, match="give a file as a Path"):
        TextReader().words([__file__])


def test_a_line_longer_than_a_block_is_read_whole(tmp_path):
    (tmp_path / "text").write_text("some words " * files.BLOCK_BYTES)
    assert read_corpus(tmp_path / "text").offsets.tolist() == [0, 2 * files.BLOCK_BYTES]


def test_tokenized_text_splits_at_ascii_space_only():
    corpus = TextReader(tokenized=True).corpus(["a\u00a0b  C,\td\r"])
    assert sentences_of(corpus) == [["a\u00a0b", "C,", "d"]]


def test_concatenation_keeps_the_order():
    builder = CorpusBuilder(Workspace())
    for corpus in read_corpus(["a b"]), read_corpus(["", "b c"]):
        builder.add(corpus, corpus.vocabulary)
    assert sentences_of(builder.build()) == [["a", "b"], [], ["b", "c"]]


def test_rare_words_can_be_merged():
    corpus = read_corpus(["a b c", "d a e"]).limited(np.arange(5) == 0, Workspace())
    assert sentences_of(corpus) == [["a", RARE_WORD, RARE_WORD], [RARE_WORD, "a", RARE_WORD]]
    assert corpus.counts.tolist() == [4, 2]


@given(st.lists(st.lists(st.just("a"), max_size=6), max_size=9), st.integers(1, 9))
def test_shards_hold_each_sentence_once(sentences, size):
    shards = list(read_corpus(sentences).shards(size))
    assert [n for shard in shards for n in shard.lengths()] == list(map(len, sentences))
    assert all(len(shard.tokens) == shard.offsets[-1] < size + 6 for shard in shards)


@pytest.mark.parametrize("sentence", [None, 3, b"bytes", ["a", None], {"text": "a b"}])
def test_a_sentence_of_another_type_is_named(sentence):
    with pytest.raises(LexselError, match="must be a string"):
        read_corpus([sentence])


def test_bitext_needs_equal_line_counts_and_words(tmp_path):
    for name, text in {"three": "a\nb\x0b\x1c\nc\n", "two": "a\nb\n", "blank": "\n\n"}.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(LexselError, match=r"three has 3 lines but .*two has 2"):
        read_bitext(tmp_path / "three", tmp_path / "two")
    with pytest.raises(LexselError, match="blank is empty"):
        read_bitext(tmp_path / "two", tmp_path / "blank")
    with pytest.raises(FileNotFoundError):
        read_bitext(tmp_path / "two", tmp_path / "missing")
