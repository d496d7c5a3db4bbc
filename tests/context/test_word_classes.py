import math
import shutil
import subprocess
import sys
from collections import Counter
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import lexsel
from lexsel import LexselError, train_word_classes
from lexsel.context.classes import exchange
from lexsel.context.classes.merging import merges
from lexsel.text.sentences import Sentences

SLOTS = [
    ["the", "a", "my"],
    ["red", "old", "big", "shy"],
    ["cat", "dog", "fox", "hen", "owl"],
    ["runs", "eats", "naps"],
]
texts = st.lists(st.lists(st.sampled_from("abcdefg"), max_size=8), max_size=12).map(
    lambda sentences: [list("abcd" * 2), *sentences]
)


@pytest.fixture(scope="module")
def sentences():
    random = np.random.default_rng(1)
    return [
        " ".join(random.choice(slot) for slot in [*SLOTS, *SLOTS, SLOTS[0]]) for _ in range(300)
    ]


def information(pairs):
    total, lefts, rights = sum(pairs.values()), Counter(), Counter()
    for (left, right), count in pairs.items():
        lefts[left] += count
        rights[right] += count
    return sum(
        count / total * math.log2(count * total / lefts[left] / rights[right])
        for (left, right), count in pairs.items()
        if count
    )


def information_of_text(text, classes):
    return information(Counter(pair for line in text for pair in pairwise(map(classes.get, line))))


def joined(pairs, kept, absorbed):
    result = Counter()
    for pair, count in pairs.items():
        result[tuple(kept if side == absorbed else side for side in pair)] += count
    return result


def test_planted_classes_are_found(sentences):
    classes = train_word_classes(sentences, 4)
    groups = [{word for word in classes if classes[word] == path} for path in set(classes.values())]
    assert sorted(map(sorted, groups)) == sorted(map(sorted, SLOTS))
    assert classes.mutual_information == pytest.approx(2)


def test_finer_classes_share_a_prefix_with_their_kin(sentences):
    classes = train_word_classes(sentences, 15)
    assert sum(2.0 ** -len(path) for path in classes.values()) == 1
    prefixes = {path[:length] for path in classes.values() for length in range(len(path))}
    subtrees = [{word for word in classes if classes[word].startswith(p)} for p in prefixes]
    for slot in SLOTS:
        assert set(slot) in subtrees


@settings(max_examples=40)
@given(text=texts, count=st.integers(2, 4), min_count=st.integers(1, 2))
def test_no_single_move_adds_information(monkeypatch, text, count, min_count):
    monkeypatch.setattr(Sentences.shards, "__defaults__", (16,))
    monkeypatch.setattr(exchange, "LEAST_PASS_GAIN", 0)
    classes = train_word_classes(text, count, min_count=min_count)
    assert len(set(classes.values())) == count
    assert classes.mutual_information == pytest.approx(information_of_text(text, classes))
    for word in classes:
        for path in set(classes.values()):
            moved = information_of_text(text, {**classes, word: path})
            assert moved < classes.mutual_information + 1e-5


@settings(max_examples=30)
@given(arrays(np.int64, (6, 6), elements=st.sampled_from([0, 1, 2, 30, 5000]), fill=st.nothing()))
def test_each_merge_keeps_the_most_information(table):
    pairs, alive = Counter({pair: int(n) for pair, n in np.ndenumerate(table)}), set(range(5))
    for kept, absorbed in merges(table):
        best = max(information(joined(pairs, *pair)) for pair in combinations(alive, 2))
        pairs = joined(pairs, kept, absorbed)
        alive.remove(absorbed)
        assert information(pairs) == pytest.approx(best, abs=1e-9)
    assert alive == {0}


def test_words_without_neighbours_get_classes():
    classes = train_word_classes(["One", "two", "", "one", "three"], 2, min_count=1)
    assert classes.counts == {"one": 2, "two": 1, "three": 1}
    assert set(classes.values()) == {"0", "1"}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (["a b c"], {"classes": 1_000_000}, "classes must be"),
        (["a b c"], {"classes": 4, "min_count": 1}, "classes=4 is more than the 3 words"),
        (["a b c"], {"classes": 2}, "min_count=5"),
        ([], {}, "empty"),
    ],
)
def test_impossible_settings_are_named(text, options, message):
    with pytest.raises(LexselError, match=message):
        train_word_classes(text, **options)


def test_a_word_with_a_tab_does_not_spoil_the_file(tmp_path):
    classes = train_word_classes([["a\tb", "c"]], 2, min_count=1)
    with pytest.raises(LexselError, match="tab"):
        classes.save(tmp_path / "paths")
    assert not list(tmp_path.iterdir())


def test_the_command_writes_a_paths_file(cli, sentences, tmp_path):
    (tmp_path / "text").write_text("\n".join(sentences))
    result = cli("classes", tmp_path / "text", "-c", 4, "-o", tmp_path / "paths")
    assert "15 words, 2.000 bits" in result.err
    classes = train_word_classes(sentences, 4)
    rows = [line.split("\t") for line in (tmp_path / "paths").read_text().splitlines()]
    assert sorted(rows) == sorted([classes[w], w, str(classes.counts[w])] for w in classes)


def test_kernels_compile_where_no_cache_can_be_written(tmp_path):
    # Files stand where the cache folders would be, which stops even the superuser.
    (tmp_path / "__pycache__").touch()
    (tmp_path / "home").touch()
    shutil.copy(Path(lexsel.__file__).with_name("jit.py"), tmp_path)
    (tmp_path / "run.py").write_text("from jit import kernel\nprint(kernel(lambda x: x + 1)(1))")
    done = subprocess.run(
        [sys.executable, tmp_path / "run.py"], env={"HOME": tmp_path / "home"}, capture_output=True
    )
    assert (done.stdout, done.stderr) == (b"2\n", b"")
