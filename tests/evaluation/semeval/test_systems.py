import json
from pathlib import Path

import pytest

from lexsel import LexselError, Mapper
from lexsel.evaluation import semeval
from lexsel.evaluation.semeval import Item, Key, System, Task
from lexsel.evaluation.semeval.gold import Votes
from lexsel.evaluation.semeval.sweeps import gold_candidates
from lexsel.text.dictionaries import DictionaryRow
from lexsel.text.parts_of_speech import NOUN, VERB
from tests.context.test_mapper import VECTORS

CASES = Path(__file__).parent / "cases"
ITEM = Item(Key("bank.n", "1"), "river bank", (6, 10))
XML = """<corpus><lexelt item="bank.n">
<instance id="1"><context>money loan rich <head>bank</head></context></instance>
<instance id="2"><context>river fish mud wet <head>banks</head></context></instance>
</lexelt><lexelt item="river.n">
<instance id="3"><context>the <head>river</head></context></instance>
</lexelt></corpus>"""
GOLD = "bank.n 1 :: banco 3;\nbank.n 2 :: orilla 2;\nriver.n 3 :: rio 2;\n"


@pytest.fixture
def task(tmp_path, monkeypatch, model_path):
    """The start of a command's arguments, in a folder with the files that it may name."""
    monkeypatch.chdir(tmp_path)
    Path("task.xml").write_text(XML)
    Path("gold").write_text(GOLD)
    Path("gold.es").write_text(GOLD.replace(".n ", ".n.es ").replace("rio", "río"), "utf-8")
    Path("gold.de").write_text(GOLD.replace(".n ", ".n.de "))
    Path("words.tsv").write_text("source\ttarget\nbank\tbanca\nbank\tbanco\nriver\trío\n", "utf-8")
    Path("text").write_text("el banco\n")
    VECTORS.save("vectors")
    return ["task.xml", "--model", model_path]


def test_answers_are_distinct_unless_repeating_is_asked_for():
    system = System(lambda item: ["Río", "rio", "b", "c"], best_answers=2)
    best, oot = semeval.run(system, [ITEM], Task())
    assert (best.answers[ITEM.key], oot.answers[ITEM.key]) == (["rio", "b"], ["rio", "b", "c"])
    assert semeval.run(system, [ITEM], Task(), repeat=True).oot.answers[ITEM.key] == ["rio"] * 10


def test_ids_may_restart_only_in_2013():
    items, system = [ITEM, ITEM._replace(key=Key("job.n", "1"))], System(lambda item: ["a"])
    assert len(semeval.run(system, items, Task("es")).best.answers) == 2
    with pytest.raises(LexselError, match="task of 2013"):
        semeval.run(system, items, Task())


def test_a_mappers_spare_candidates_fill_out_of_ten_unless_it_has_a_threshold(model):
    candidates = {"bank.n": ["banco", "orilla", "casa"]}
    for min_score, expected in (None, ["orilla", "banco", "casa"]), (0.5, ["orilla"]):
        system = semeval.mapper_system(Mapper(VECTORS, model, min_score=min_score), candidates)
        assert semeval.run(system, [ITEM], Task()).oot.answers[ITEM.key] == expected


@pytest.mark.parametrize("max_answers", [3, None])
def test_a_mappers_spare_candidates_are_no_answers_for_best(model, max_answers):
    mapper = Mapper(VECTORS, model, max_answers=max_answers, max_candidates=2)
    system = semeval.mapper_system(mapper, {"bank.n": ["banco", "orilla", "casa"]})
    assert semeval.run(system, [ITEM], Task()).best.answers[ITEM.key] == ["orilla", "banco"]


def test_the_baselines():
    targets = {"ladear": VERB, "vera": NOUN, "caja fuerte": NOUN, "Banco": NOUN, "la orilla": 0}
    rows = [DictionaryRow("bank", target, pos) for target, pos in targets.items()]
    text = ["la orilla, La orilla", "un banco", "caja", "fuerte caja", "fuerte caja"]
    assert semeval.dict_system(rows).rank(ITEM) == ["vera", "caja fuerte", "Banco", "la orilla"]
    by_frequency = semeval.dictcorp_system(rows, text).rank(ITEM)
    assert by_frequency == ["la orilla", "Banco", "vera", "caja fuerte"]


def test_gold_candidates_are_pooled_and_get_their_accents_back():
    counts = [{"orilla": 2, "el rio": 1}, {"el rio": 2}]
    votes = {Key("bank.n", str(id)): Votes(count, None) for id, count in enumerate(counts)}
    assert gold_candidates(semeval.Gold(Task(), votes), VECTORS) == {"bank.n": ["el río", "orilla"]}


@pytest.mark.parametrize(
    ("options", "recall"),
    [
        ("--gold gold", "100.00"),
        ("--gold gold.es", "100.00"),
        ("--gold gold --method prior", "66.67"),
        ("--gold gold --vectors vectors --preset glove", "100.00"),
        ("--gold gold --vectors vectors --preset cbow --max-candidates 1 --window all", "66.67"),
        ("--gold gold --dictionary words.tsv", "33.33"),
        ("--gold gold --dictionary words.tsv --corpus text", "66.67"),
        ("--gold gold.de --dictionary words.tsv", "0.00"),
    ],
)
def test_each_system_runs(cli, task, options, recall):
    result = cli("semeval", "run", *task, *options.split())
    assert result.out.splitlines()[2].endswith(f"recall = {recall}")


def test_a_dictionary_is_read_in_the_language_of_the_gold(cli, task):
    Path("words.tsv").write_text("en\tes\tde\nbank\tbanco\tUfer\n")
    cli("semeval", "run", *task, "--gold", "gold.de", "--dictionary", "words.tsv", "-o", "dict")
    assert Path("dict.best").read_text().startswith("bank.n.de 1 :: Ufer\n")


def test_written_answers_are_scored_and_compared(cli, task):
    cli("semeval", "run", *task, "-o", "ours", "--task", "2013")
    cli("semeval", "run", *task, "-o", "prior", "--task", "2013", "--method", "prior")
    assert Path("ours.best").read_text("utf-8").splitlines()[2] == "river.n.es 3 :: río"
    command = "semeval", "score", "ours.best", "--gold", "gold.es", "--against", "prior.best"
    assert "Difference in recall = +33.33" in cli(*command).out
    figures = json.loads(cli(*command, "--json").out)
    assert (figures["recall"], figures["high"]) == (100, 50)


def test_score_prints_the_official_scripts_lines(cli, monkeypatch):
    monkeypatch.chdir(CASES)
    result = cli("semeval", "score", "small.best", "small.oot", "--gold", "small.gold")
    expected = Path("expected.txt").read_text()
    assert result.out == expected.replace("goldfile = small.gold sysfile = ", "")


def test_sweep(cli, task):
    result = cli("semeval", "sweep", *task, "--gold", "gold", "--vectors", "vectors")
    rows = [line.split()[:3] for line in result.out.splitlines()[1:]]
    assert rows[:2] == [["system", "1", "66.67"], ["system", "2", "100.00"]]
    assert rows[-1] == ["gold", "all", "100.00"]


@pytest.mark.parametrize("action", ["run", "sweep"])
def test_a_gold_for_other_items_gets_a_warning(cli, task, action):
    Path("other").write_text("job.n 9 :: empleo 2;\n")
    command = "semeval", action, *task, "--vectors", "vectors", "--gold"
    assert "answers none of the gold's items" in cli(*command, "other").err
    assert not cli(*command, "gold").err


def test_plot(cli, task):
    pytest.importorskip("matplotlib")
    cli("semeval", "sweep", *task, "--gold", "gold", "--vectors", "vectors", "--plot", "a.svg")
    assert "gold candidates" in Path("a.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run", "--output, or a --gold"),
        ("run -o a --preset cbow", "needs --vectors"),
        ("run -o a --method prior --vectors vectors", "give one"),
        ("run -o a --corpus text", "--dictionary"),
        ("run --gold gold --task 2013", "the gold is for 2010"),
        ("run --gold gold.de", "translates into es"),
        ("run -o missing/a", "No such file"),
        ("sweep --gold gold --vectors vectors --plot a.txt", "suffix must be"),
    ],
)
def test_misuse_is_explained(cli, task, words, message):
    action, *options = words.split()
    result = cli("semeval", action, *task, *options)
    assert result.status == 1
    assert message in result.err
