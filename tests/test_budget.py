"""A small budget moves arrays to disk, and changes no result."""

import errno
import mmap
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexsel
from lexsel import LexselError, budget
from lexsel.budget import memory_budget
from lexsel.column import Column
from lexsel.context import lessons
from lexsel.model import vocabularies
from lexsel.text.sentences import RARE_WORD, Sentences
from tests.world import parallel_text

TEXT = parallel_text(3000)
NAMES = ["".join(chr(97 + n // 26**place % 26) for place in range(4)) for n in range(300)]
NAMED = [(f"dog {name}x", f"perro {name}z") for name in NAMES]
LANGUAGES = {"source_lang": "en", "target_lang": "es", "dim": 32, "threads": 1}


def is_mapped(array):
    while isinstance(array, np.ndarray):
        array = array.base
    return isinstance(array.obj, mmap.mmap)


@pytest.mark.parametrize(
    ("memory", "size"),
    [
        ("2G", 2e9),
        ("2 gb", 2e9),
        ("1.5GiB", 1.5 * 2**30),
        ("500M", 5e8),
        (4e9, 4e9),
        ("9000000", 9e6),
    ],
)
def test_sizes_as_people_write_them(memory, size):
    assert memory_budget(memory) == size


@pytest.mark.parametrize("memory", [2, "2", "lots", "-2G", "2,5G", float("nan"), True, [2]])
def test_a_doubtful_size_is_refused(memory):
    with pytest.raises(LexselError, match="memory must be a size"):
        lexsel.align(["a"], ["b"], memory=memory)


def test_the_default_is_half_of_a_containers_limit(tmp_path, monkeypatch):
    (tmp_path / "limit").write_text("100000000\n")
    (tmp_path / "none").write_text("max\n")
    monkeypatch.setattr(budget, "CONTAINER_LIMITS", [tmp_path / "none", tmp_path / "limit"])
    assert memory_budget(None) == 50_000_000


@given(st.lists(st.lists(st.integers(0, 99), max_size=9), max_size=6), st.integers(0, 99))
def test_a_column_spills_past_its_limit(tmp_path, parts, limit):
    column = Column(np.int32, limit, tmp_path)
    for part in parts:
        column.extend(np.array(part))
    values = column.finish()
    assert values.tolist() == [value for part in parts for value in part]
    assert is_mapped(values) == (values.nbytes > limit)
    assert not list(tmp_path.iterdir())


def test_links_spill(tmp_path):
    spilled = lexsel.align(*TEXT, memory="1M", work_dir=tmp_path / "new" / "folder")
    assert is_mapped(spilled.source)
    assert spilled == lexsel.align(*TEXT)


@pytest.mark.parametrize("method", ["skipgram", "cbow", "glove"])
def test_vectors_do_not_depend_on_the_budget(method):
    small, large = (
        lexsel.train_vectors(TEXT[0], method, dim=2000, epochs=1, threads=1, memory=memory)
        for memory in ("1M", "1G")
    )
    assert is_mapped(small.matrix)
    assert np.array_equal(small.matrix, large.matrix)


def test_weights_that_cannot_fit_are_refused():
    text = [[str(number) for number in range(5000)]]
    with pytest.raises(LexselError, match=r"5,000 vectors .* memory=257M, not 100M.* min_count"):
        lexsel.train_vectors(text, dim=4096, min_count=1, memory="100M")


def test_a_model_does_not_depend_on_the_budget(tmp_path):
    for memory in "1M", "1G":
        lexsel.train([TEXT], **LANGUAGES, memory=memory).save(tmp_path / memory)
    assert (tmp_path / "1M").read_bytes() == (tmp_path / "1G").read_bytes()


def test_shards_change_no_count(tmp_path, monkeypatch):
    options = LANGUAGES | {"methods": ["direct", "cooccurrence-classes", "h1"]}
    lexsel.train([TEXT], **options).save(tmp_path / "whole")
    monkeypatch.setattr(Sentences.shard_spans, "__defaults__", (700,))
    monkeypatch.setattr(Sentences.shards, "__defaults__", (700,))
    monkeypatch.setattr("lexsel.lexicon.occurrences.ROWS_PER_SHARD", 900)
    monkeypatch.setattr("lexsel.context.cooccurrence.TOKENS_PER_SHARD", 800)
    lexsel.train([TEXT], **options).save(tmp_path / "cut")
    assert (tmp_path / "whole").read_bytes() == (tmp_path / "cut").read_bytes()


def test_rounds_hold_each_lesson_once(monkeypatch):
    monkeypatch.setattr(lessons, "LESSONS_PER_ROUND", 100)
    monkeypatch.setattr(lessons, "LESSONS_PER_STRIPE", 7)
    records = np.zeros(333, lessons.LESSON)
    records["position"] = np.arange(333)
    given = lessons.Lessons(np.arange(333) % 10, records, np.zeros(0))
    rounds = list(given.shuffled(np.arange(5), np.random.default_rng(0)))
    assert max(map(len, rounds)) <= 100
    assert sorted(np.concatenate(rounds)["position"]) == list(range(333))


def test_rare_words_that_find_no_room_are_reported_and_never_answers(monkeypatch):
    monkeypatch.setattr(vocabularies, "LEAST_WORDS", 0)
    with pytest.warns(UserWarning, match="beyond the first 122 get no translations"):
        model = lexsel.train([TEXT, NAMED], **LANGUAGES, memory="1M")
    assert model.translate("fish river wet bank", "bank")[0].word == "orilla"
    assert model.translate(NAMES[-1] + "x", NAMES[-1] + "x") == []
    assert RARE_WORD not in model.contents.lexicon.targets


@pytest.mark.filterwarnings("ignore:.*to stay within memory")
def test_what_matters_is_not_crowded_out(tmp_path, monkeypatch):
    monkeypatch.setattr(vocabularies, "LEAST_WORDS", 0)
    (tmp_path / "words").write_text("heron\tave\nheron\tgarza")
    (tmp_path / "text").write_text(" ".join(NAMES * 50))
    corpora = [NAMED * 9, [("dog cat", "perro gato")] * 2, [("dog heron", "perro garza")] * 3]
    files = {"dictionaries": tmp_path / "words", "source_text": tmp_path / "text"}
    model = lexsel.train(corpora, weights=[1, 1, 0.01], **LANGUAGES, **files, memory="1M")
    assert model.translate("cat", "cat")[0].word == "gato"
    assert model.translate("heron", "heron")[0].word == "garza"


def test_a_full_disk_while_spilling_is_named_and_leaves_nothing(tmp_path):
    program = f"""
import resource, lexsel
resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
lexsel.train_vectors(["a b c d"] * 50_000, "glove", memory="1M", work_dir={str(tmp_path)!r})
"""
    done = subprocess.run([sys.executable, "-B", "-c", program], capture_output=True, text=True)
    last_line = done.stderr.splitlines()[-1]
    assert last_line.startswith(f"OSError: [Errno {errno.EFBIG}]")
    assert all(part in last_line for part in ("while spilling", str(tmp_path)))
    assert not list(tmp_path.iterdir())
