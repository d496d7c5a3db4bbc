import pytest

from lexsel import LexselError
from lexsel.evaluation.alignment import GoldLinks, read_gold_links, score_alignment


def read(tmp_path, text):
    (tmp_path / "gold").write_bytes(text.encode())
    return read_gold_links(tmp_path / "gold")


def test_possible_links_count_for_precision_but_not_for_recall(tmp_path):
    gold = read(tmp_path, "0-0 1-1 2?2 3p3\n0-0\n")
    score = score_alignment([[(0, 0), (2, 2), (5, 5)], [(0, 0)]], gold)
    assert score == pytest.approx((1 - (2 + 3) / (4 + 3), 3 / 4, 2 / 3))


@pytest.mark.parametrize(
    "line", ["0-0 1-2 3?1", "\ufeff0-0  1-2 3p1 \r", "0-0\t1-2\t3?1", "a 1-2\tb\t0-0 1-2:0.75 3?1"]
)
def test_the_usual_spellings_are_read_alike(tmp_path, line):
    expected = [GoldLinks({(0, 0), (1, 2)}, {(3, 1)}), GoldLinks(set())]
    assert read(tmp_path, f"{line}\n\n") == expected


def test_a_field_that_is_no_link_is_named_with_its_line(tmp_path):
    with pytest.raises(LexselError, match="line 2: '1,1'"):
        read(tmp_path, "0-0\n1,1\n")


def test_no_links_at_all_are_all_wrong():
    assert score_alignment([[]], [GoldLinks({(0, 0)})]) == (1, 0, 0)


@pytest.mark.parametrize(
    ("gold", "message"), [([], "for 1 sentence pairs"), ([GoldLinks(set())], "no sure link")]
)
def test_gold_that_gives_no_rate_is_refused(gold, message):
    with pytest.raises(LexselError, match=message):
        score_alignment([[(0, 0)]], gold)
