import json
import math
import statistics
from dataclasses import replace

import pytest

import lexsel
from lexsel import LexselError
from lexsel.evaluation.comparison import compare_methods, times_seen
from lexsel.evaluation.held_out import label_bitext
from lexsel.text.dictionaries import Example
from lexsel.workspace import Workspace
from tests.world import parallel_text

LABELS = {
    "A wet [bank].": "orilla",
    "A rich [bank].": "banco",
    "The steep [banks].": "banco",
    "Lake [bank]": "orilla",
    "[Bank] loan": "banco",
    "Green [zzz]": "nada",
}


def example(marked, target):
    sentence = marked.replace("[", "").replace("]", "")
    return Example(sentence, marked.index("["), marked.index("]") - 1, (target,))


EXAMPLES = [example(*label) for label in LABELS.items()]


def costs(model, method):
    answers = [
        dict(model.translate(row.sentence, (row.start, row.end), k=64, method=method))
        for row in EXAMPLES
    ]
    shares = [found.get(row.targets[0], 0) for found, row in zip(answers, EXAMPLES, strict=True)]
    return [-math.log2(max(share, 0.001)) for share in shares]


def by_name(comparison):
    return {(result.method, result.seen): result for result in comparison.results}


@pytest.fixture
def examples_file(tmp_path):
    rows = [f"{row.sentence}\t{row.start}\t{row.end}\t{row.targets[0]}\n" for row in EXAMPLES]
    (tmp_path / "examples.tsv").write_text("".join(["sentence\tstart\tend\ttargets\n", *rows]))
    return tmp_path / "examples.tsv"


def test_bits_and_their_interval(model):
    result = by_name(compare_methods(model, EXAMPLES))["senses", "any"]
    savings = [a - b for a, b in zip(costs(model, "direct"), costs(model, "senses"), strict=True)]
    assert result.bits == pytest.approx(statistics.mean(costs(model, "senses")))
    assert result.saved == pytest.approx(statistics.mean(savings))
    assert result.margin == pytest.approx(1.96 * statistics.stdev(savings) / math.sqrt(6))


def test_repeating_a_sentence_does_not_narrow_the_interval(model):
    once, often = (by_name(compare_methods(model, EXAMPLES * n))["prior", "any"] for n in (1, 9))
    assert often.margin == pytest.approx(once.margin)
    assert compare_methods(model, EXAMPLES[:1]).results[0].margin is None


def test_words_are_banded_by_how_often_their_context_was_seen(model):
    text = " ".join(parallel_text()[0])
    counts = model.contents.scorers["direct"].counts[0].counts
    seen = times_seen(model.contents.lexicon, counts, EXAMPLES)
    expected = [text.count(f"{word} bank") for word in ("wet", "rich", "steep")]
    assert seen.tolist() == pytest.approx([*expected, 0, 0, 0], rel=0.05)

    results = by_name(compare_methods(model, EXAMPLES, ["direct"]))
    assert {key: (result.words, result.applies) for key, result in results.items()} == {
        ("prior", "any"): (6, 5 / 6),
        ("direct", "any"): (6, 3 / 6),
        ("prior", "never"): (3, 2 / 3),
        ("direct", "never"): (3, 0),
        ("prior", "10+"): (3, 1),
        ("direct", "10+"): (3, 1),
    }
    assert results["direct", "10+"].accuracy == 2 / 3


def test_without_direct_the_baseline_is_the_prior(model):
    scorers = {name: model.contents.scorers[name] for name in ("senses", "prior")}
    comparison = compare_methods(lexsel.Model(replace(model.contents, scorers=scorers)), EXAMPLES)
    assert comparison.baseline == "prior"
    assert set(by_name(comparison)) == {("prior", "any"), ("senses", "any")}


def test_no_examples(model):
    with pytest.raises(LexselError, match="no examples"):
        compare_methods(model, [])


def test_parallel_text_is_labelled_with_forms_and_lemmas(tmp_path):
    for name, lines in zip(("en", "es"), parallel_text(300, seed=1), strict=True):
        (tmp_path / name).write_text("\r\n".join(lines), "utf-8-sig")
    examples = label_bitext(
        tmp_path / "en",
        tmp_path / "es",
        source_lang="en",
        target_lang="es",
        encoding="utf-8",
        workspace=Workspace(),
    )
    labels = {(row.sentence[row.start : row.end], row.targets) for row in examples}
    assert {("river", ("río",)), ("banks", ("banco", "bancos"))} <= labels
    assert not {"the", "."} & {word for word, _ in labels}


def test_the_command_prints_a_table_or_json_and_plots(cli, model_path, examples_file, tmp_path):
    command = "evaluate", "--model", model_path, "--examples", examples_file
    report = json.loads(cli(*command, "--json", "--plot", tmp_path / "plot.svg").out)
    lines = cli(*command).out.splitlines()
    assert "bits saved against direct" in lines[0]
    for line, result in zip(lines[1:], report["results"], strict=True):
        assert {result["method"], f"{result['bits']:.3f}"} <= set(line.split())
    assert "neighbours" in (tmp_path / "plot.svg").read_text("utf-8")


def test_the_command_aligns_parallel_text(cli, model_path, world):
    out = cli(
        "evaluate", "--model", model_path, "--bitext", world.source, world.target, "--json"
    ).out
    prior, direct, *_ = json.loads(out)["results"]
    assert direct["accuracy"] > prior["accuracy"] > 0.8


def test_the_command_names_what_is_wrong(cli, model_path, world, examples_file):
    command = "evaluate", "--model", model_path, "--bitext", world.source, examples_file
    assert f"1,500 lines but {examples_file} has 7" in cli(*command).err
    assert "method must be one of" in cli(*command, "--methods", "best").err
    assert ".svg" in cli(*command, "--plot", "chart.doc").err
