import re
from pathlib import Path

import pytest

from lexsel import LexselError
from lexsel.evaluation import semeval
from lexsel.evaluation.semeval import Gold, Key, Run, Task
from lexsel.evaluation.semeval.gold import Votes

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize(("measure", "report", "repeating"), [("best", 0, 0), ("oot", 1, 1)])
def test_figures_are_the_official_scripts(measure, report, repeating):
    printed = (CASES / "expected.txt").read_text().split("\n\n")[report].partition("Total")[2]
    figures = [float(figure) for figure in re.findall(r"\d[\d.]*", printed)]
    run = semeval.read_answers(CASES / f"small.{measure}")
    score = semeval.score(run, semeval.read_gold(CASES / "small.gold"))
    assert [round(figure, 2) for figure in score[1:-1]] == figures
    assert (score.measure, score.repeating) == (measure, repeating)


def test_items_of_2010_match_by_id_and_an_empty_answer_is_no_attempt():
    answers = {Key("other.v", "4"): ["banco"], Key("bank.n", "4"): ["x"], Key("bank.n", "1"): []}
    score = semeval.score(Run(Task(), "best", answers), semeval.read_gold(CASES / "small.gold"))
    assert (score.attempted, score.precision) == (1, 100)


def test_items_of_2013_match_by_word_and_take_five_answers(tmp_path):
    (tmp_path / "a").write_bytes("\ufeffcoach.n.es 1 :: autobús 3;coche 1;\r\n".encode())
    (tmp_path / "b").write_bytes(b"job.n.es 1 :: empleo 2;\r\n")
    gold = semeval.read_gold([tmp_path / "a", tmp_path / "b"])
    answers = {Key("coach.n", "1"): ["autobus", "coche"], Key("job.n", "1"): [*"abcde", "empleo"]}
    assert semeval.score(Run(Task("es"), "oot", answers), gold).recall == 12.5
    with pytest.raises(LexselError, match=r"2013 \(de\), but the gold .* 2013 \(es\)"):
        semeval.score(Run(Task("de"), "oot", answers), gold)


KEYS = [Key(f"w{number // 10}.n", str(number)) for number in range(200)]
GOLD = Gold(Task(), dict.fromkeys(KEYS, Votes({"right": 2}, "right")))


def right_on(keys):
    return Run(Task(), "best", {key: ["right"] for key in keys})


def test_a_run_does_not_differ_from_itself():
    run = right_on(KEYS[::3])
    assert semeval.compare(run, run, GOLD, samples=200) == (0, 0, 0, 1)


def test_a_gain_on_one_headword_is_not_significant_but_a_spread_one_is():
    spread = semeval.compare(right_on(KEYS[::20]), right_on([]), GOLD, samples=1000)
    narrow = semeval.compare(right_on(KEYS[:10]), right_on([]), GOLD, samples=1000)
    assert spread.difference == narrow.difference == 5
    assert spread.p_value < 0.01 < 0.2 < narrow.p_value
    assert narrow.low == 0 < spread.low


def test_the_interval_over_items_is_the_binomial_one():
    result = semeval.compare(right_on(KEYS[:100]), right_on([]), GOLD, unit="item", samples=4000)
    margin = 1.96 * 100 * (0.25 / 200) ** 0.5
    assert (result.low, result.high) == pytest.approx((50 - margin, 50 + margin), abs=0.6)


def test_only_like_runs_compare():
    with pytest.raises(LexselError, match="best and the other for oot"):
        semeval.compare(right_on([]), Run(Task(), "oot", {}), GOLD)
