import csv
import pickle
import random

import numpy as np
import pytest

import lexsel
from lexsel import LexselError
from lexsel.alignment._symmetrize import METHODS, symmetrize
from lexsel.alignment.aligner import FORMAT
from lexsel.alignment.proclitics import find_proclitics
from lexsel.text.reading import TextReader
from tests.alignment.planted import planted, source_word, target_word

TEXT = planted(600)


@pytest.fixture(scope="module")
def aligner():
    return lexsel.Aligner.train(TEXT.source, TEXT.target)


@pytest.fixture(scope="module")
def saved(aligner, tmp_path_factory):
    path = tmp_path_factory.mktemp("aligner") / "saved"
    aligner.save(path)
    return path


@pytest.mark.parametrize("method", METHODS)
def test_every_route_gives_the_same_links(aligner, saved, method):
    loaded = lexsel.Aligner.load(saved)
    links = lexsel.align(TEXT.source, TEXT.target, method=method)
    assert aligner.align_all(TEXT.source, TEXT.target, method=method) == links
    assert loaded.align_all(TEXT.source, TEXT.target, method=method) == links
    for n in range(20):
        pair = TEXT.source[n], TEXT.target[n].split()
        assert loaded.align(*pair, method=method) == links[n]
        assert loaded.probabilities(*pair, method=method) == links.probabilities(n)


def test_new_pairs_need_no_training(aligner):
    new = planted(100, seed=2)
    assert new.error_rate(aligner.align_all(new.source, new.target, attach=False)) < 0.01


@pytest.mark.parametrize("method", ["intersect", "union", "grow-diag-final-and"])
def test_combined_methods_combine_the_two_directions(aligner, method):
    for pair in zip(TEXT.source[:30], TEXT.target[30:], strict=False):  # Mismatched, to disagree.
        forward, reverse = (aligner.align(*pair, method=m) for m in ("forward", "reverse"))
        assert aligner.align(*pair, method=method) == symmetrize(forward, reverse, method)


def test_a_higher_threshold_keeps_the_surer_links(aligner):
    pair = TEXT.source[0], TEXT.target[1]
    loose = aligner.probabilities(*pair, threshold=0.01)
    strict = aligner.probabilities(*pair, threshold=0.2)
    assert strict == {link: p for link, p in loose.items() if p > 0.2} != loose


def test_unseen_words_give_finite_probabilities(aligner):
    probabilities = aligner.probabilities("zork blip", "ñam ñum", threshold=0.001)
    assert probabilities
    assert all(0 < p <= 1 for p in probabilities.values())


def test_an_unseen_form_follows_its_stem_whatever_its_case(aligner):
    source = [source_word(n)[:4].upper() + "ing" for n in (5, 6, 7)]
    target = [target_word(n)[:5] + "ами" for n in (6, 5, 7)]
    assert aligner.align(source, target) == [(0, 1), (1, 0), (2, 2)]


def test_unseen_words_that_are_spelt_alike_are_linked(aligner):
    assert aligner.align("Oslo Zurich 1984", "Zúrich Oslo 1984") == [(0, 1), (1, 0), (2, 2)]


def test_a_proclitic_shares_the_links_of_the_next_word(aligner):
    source = [source_word(1), source_word(2)]
    target = [target_word(1), "же", target_word(2)]
    assert aligner.align(source, target) == [(0, 0), (1, 1), (1, 2)]
    assert aligner.align(source, target, attach=False) == [(0, 0), (1, 2)]


def test_postpositions_and_punctuation_are_no_proclitics():
    corpus = TextReader().corpus(["the cat ga sleeps", "¿ sleeps the cat"] * 100)
    assert [corpus.vocabulary[n] for n in np.flatnonzero(find_proclitics(corpus))] == ["the"]


def test_a_long_pair_is_aligned_between_two_short_ones():
    meanings = random.Random(1).choices(range(120), k=1100)
    source, target = list(TEXT.source), list(TEXT.target)
    source[1], target[1] = map(source_word, meanings), map(target_word, meanings)
    links = lexsel.align(source, target, attach=False)
    assert links[:3] == [TEXT.links[0], [(n, n) for n in range(1100)], TEXT.links[2]]


def test_a_pair_over_the_limit_is_reported_and_keeps_its_place(aligner):
    source = [TEXT.source[0], "a " * 2001, TEXT.source[2]]
    with pytest.warns(UserWarning, match=r"1 of 3 .* 2,000 words .* line 2"):
        links = aligner.align_all(source, TEXT.target[:3], attach=False)
    assert links == [TEXT.links[0], [], TEXT.links[2]]
    with pytest.raises(LexselError, match="2,000 words, not 2,001"):
        aligner.align(source[1], "b")


@pytest.mark.parametrize("lengths", [(2000, 1), (1, 2000), (2000, 2000)])
def test_probabilities_stay_finite_at_the_limit(aligner, lengths):
    source, target = [source_word(1)] * lengths[0], [target_word(1)] * lengths[1]
    probabilities = aligner.probabilities(source, target, method="union")
    assert probabilities
    assert all(0 < p <= 1 for p in probabilities.values())


def test_an_empty_side_has_no_links(aligner):
    assert aligner.align("", "слово") == aligner.align(["word"], []) == []


def test_a_saved_aligner_splits_text_as_it_was_trained_to(tmp_path):
    lexsel.Aligner.train(["Tom, Ann."] * 5, ["Tom, Ann!"] * 5, tokenized=False).save(tmp_path / "a")
    assert (2, 2) in lexsel.Aligner.load(tmp_path / "a").align("Tom,Ann", "Tom,Ann")


def test_links_are_a_sequence(aligner):
    links = aligner.align_all(TEXT.source[:3], TEXT.target[:3], attach=False)
    assert (len(links), links[-1], links[1:]) == (3, TEXT.links[2], TEXT.links[1:3])
    with pytest.raises(IndexError):
        links[3]


def test_the_lexicon_has_counts_and_probabilities(aligner, tmp_path):
    aligner.write_lexicon(tmp_path / "lexicon.tsv")
    with (tmp_path / "lexicon.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for meaning in range(120):
        word = source_word(meaning)
        own = [row for row in rows if row["source"] == word]
        assert own[0]["target"] == target_word(meaning)
        occurrences = sum(word in line.split() for line in TEXT.source)
        assert float(own[0]["count"]) == pytest.approx(occurrences, rel=0.1)
        assert float(own[0]["p_source_given_target"]) > 0.9
        assert sum(float(row["p_target_given_source"]) for row in own) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"method": "best"}, "method"), ({"threshold": 2}, "threshold"), ({"threads": 0}, "threads")],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(LexselError, match=message):
        lexsel.align(["a"], ["b"], **options)


def test_sentences_need_their_translations(aligner):
    with pytest.raises(LexselError, match="target sentences"):
        lexsel.align(["a ||| b"])
    with pytest.raises(LexselError, match="a string or a list"):
        aligner.align("a", None)


def with_first(value):
    return lambda array: np.append(np.array(value, array.dtype), array.ravel()[1:]).reshape(
        array.shape
    )


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("partners", with_first(2**31 - 1)),
        ("partners", lambda array: array ^ 1),
        ("partners", lambda array: array.astype(np.int64)),
        ("row_starts", with_first(5)),
        ("counts", with_first(np.nan)),
        ("counts", lambda array: array[:-1]),
        ("units", lambda array: array[:-5]),
        ("jumps_after", lambda array: array[:, :8]),
        ("jumps_into", lambda array: array[:2]),
        ("words.1.0", lambda array: np.append(array, np.frombuffer(b"new\xff", np.uint8))),
    ],
)
def test_damage_behind_a_valid_checksum_is_caught_at_load(saved, tmp_path, name, damage):
    with FORMAT.open(saved) as (arrays, metadata):
        FORMAT.save(tmp_path / "bad", {**arrays, name: damage(arrays[name])}, metadata)
    with pytest.raises(LexselError, match="is damaged"):
        lexsel.Aligner.load(tmp_path / "bad")


def test_a_pickled_aligner_gives_the_same_links(aligner, saved):
    copy = pickle.loads(pickle.dumps(lexsel.Aligner.load(saved)))
    assert copy.align_all(TEXT.source, TEXT.target) == aligner.align_all(TEXT.source, TEXT.target)


def test_a_failing_progress_callback_stops_the_training():
    def progress(stage, done, total):
        if stage == "Aligning" and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lexsel.align(TEXT.source, TEXT.target, threads=2, progress=progress)
