import pytest

from lexsel import LexselError
from lexsel.evaluation import semeval
from lexsel.evaluation.semeval import Key, Run, Task

XML = """<?xml version="1.0" ?>
<!DOCTYPE corpus SYSTEM "clls.dtd">
<corpus lang="english">
  <lexelt item="bank.n">
    <instance id="1">
      <context>Caf&#233;s &amp; <i>old</i> <!-- a note --><head>banks</head> shut .</context>
    </instance>
    <instance id="2">
      <context><head>Bank</head> after <head>bank</head></context>
    </instance>
  </lexelt>
</corpus>
"""


@pytest.fixture
def file(tmp_path):
    def write(text, name="file"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize("text", [XML, "\ufeff" + XML.replace("\n", "\r\n")])
def test_spans_mark_the_first_head(file, text):
    first, second = semeval.read_items(file(text))
    assert first == (("bank.n", "1"), "Cafés & old banks shut .", (12, 17))
    assert (second.sentence, second.span) == ("Bank after bank", (0, 4))
    assert (first.lemma, first.pos) == ("bank", "n")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("&amp;", "&", "line 6: broken XML"),
        ("&amp;", "&unknown;", "line 6: broken XML"),
        ("<head>banks</head>", "banks", "line 5: bank.n 1 needs a <context>"),
        ("<head>banks</head>", "<head> </head>", "line 5: bank.n 1 needs a <context>"),
        (' id="2"', "", "line 8: an <instance> needs an id"),
        (' id="2"', ' id="1"', "line 8: bank.n 1 is listed twice"),
        ("lexelt", "word", "line 5: an <instance> needs an id"),
        ("instance", "case", "has no <instance>"),
        (XML, "", "line 1: broken XML"),
    ],
)
def test_bad_xml_is_reported_with_its_line(file, old, new, message):
    with pytest.raises(LexselError, match=message):
        semeval.read_items(file(XML.replace(old, new)))


def test_outside_entities_are_not_read(file):
    other = file("words from another file", "other.txt")
    doctype = f'[<!ENTITY other SYSTEM "{other}">]'
    text = XML.replace('SYSTEM "clls.dtd"', doctype).replace("&amp;", "&other;")
    with pytest.raises(LexselError, match="line 6: broken XML"):
        semeval.read_items(file(text))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bank.n 2 banco 2;", "line 3: expected one line"),
        ("bank.n 2 :: banco 2;\rbank.n 3 :: banco 2;", "line 3: expected one line"),
        ("bank.n 2 :: banco;", "line 3: expected a translation and its count"),
        ("bank.n 2 :: banco 2;caja -1;", "line 3: expected a translation and its count"),
        ("lift.v 1 :: alzar 2;", "line 3: another headword has this id"),
        ("bank.n.es 2 :: banco 2;", "line 3: the language differs"),
    ],
)
def test_bad_gold_is_reported_with_its_line(file, line, message):
    with pytest.raises(LexselError, match=message):
        semeval.read_gold(file(f"bank.n 1 :: banco 2;\n\n{line}\n"))


@pytest.mark.parametrize(("text", "message"), [("\n", "empty"), ("a.n 1 :: b 1;", "two votes")])
def test_gold_needs_an_item_that_counts(file, text, message):
    with pytest.raises(LexselError, match=message):
        semeval.read_gold(file(text))


def test_gold_loses_its_first_apostrophe_and_its_later_lines(file):
    gold = semeval.read_gold(file("a.n 1 :: l'o'k 2;\na.n 1 :: b 3;"))
    assert gold.votes == {("a.n", "1"): ({"lo'k": 2}, "lo'k")}


@pytest.mark.parametrize(
    ("run", "text"),
    [
        (Run(Task(), "best", {Key("a.n", "1"): ["x y", "z"]}), "a.n 1 :: x y;z\n"),
        (Run(Task("es"), "oot", {Key("a.n", "1"): ["ñ"]}), "a.n.es 1 ::: ñ\n"),
    ],
)
def test_answers_survive_a_file_and_empty_ones_are_left_out(tmp_path, run, text):
    path = tmp_path / "answers"
    semeval.write_answers(path, Run(run.task, run.measure, run.answers | {Key("a.n", "2"): []}))
    assert path.read_text("utf-8") == text
    assert semeval.read_answers(path) == run


def test_a_file_holds_one_measure(file):
    with pytest.raises(LexselError, match="line 2: the separator"):
        semeval.read_answers(file("a.n 1 :: x\na.n 2 ::: x\n"))


def test_answers_are_spelled_like_the_gold():
    words = ["Señalar", "senalar", "a;b", " ", "versión"]
    assert Task().spell(words) == ["senalar", "a b", "version"]
    assert Task("es").spell(words) == ["Señalar", "senalar", "a b", "versión"]
    assert [len(task.spell("abcdefghijkl")) for task in (Task(), Task("de"))] == [10, 5]
