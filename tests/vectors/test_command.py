import json

import pytest

from lexsel import Vectors, train_vectors
from tests.vectors.made_up import topic_sentences


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text").write_text("\n".join(map(" ".join, topic_sentences(200))))
    (tmp_path / "v.txt").write_text(
        "man 1 0 0\nwoman 0 1 0\nking 2 0 2\nqueen 0 3 4\n\x1b[2J -1 0 0\n"
    )
    (tmp_path / "pairs").write_text("man king 9\nman woman 2\n")
    (tmp_path / "questions").write_text("man woman king queen\n")
    return tmp_path


def test_train_passes_its_options_on_and_reports_each_loss(cli):
    result = cli(
        *[
            "vectors",
            "train",
            "text",
            "-o",
            "v.bin",
            "--method",
            "cbow",
            "--dim",
            "8",
            "--epochs",
            "2",
            "--threads",
            "1",
        ]
    )
    expected = train_vectors("text", "cbow", dim=8, epochs=2, threads=1)
    assert Vectors.load("v.bin", "binary").matrix.tobytes() == expected.matrix.tobytes()
    assert f"epoch 2: loss {expected.losses[1]:.6g}\n" in result.err


def test_nearest_prints_a_table_or_json(cli):
    assert cli("vectors", "nearest", "v.txt", "man", "-k", 1).out == "man  king  0.707\n"
    assert "\x1b" not in cli("vectors", "nearest", "v.txt", "man").out
    result = cli(
        *[
            "vectors",
            "nearest",
            "v.txt",
            "--positive",
            "king",
            "woman",
            "--negative",
            "man",
            "--json",
        ]
    )
    answer = json.loads(result.out)
    assert (answer["query"], answer["neighbours"][0][0]) == ("king + woman - man", "queen")


def test_convert_keeps_the_first_rows(cli, folder):
    cli("vectors", "convert", "v.txt", "v.lexsel")
    cli("vectors", "convert", "v.lexsel", "two.vec", "--limit", 2)
    assert (folder / "two.vec").read_text() == "2 3\nman 1.0 0.0 0.0\nwoman 0.0 1.0 0.0\n"


def test_evaluate_reports_scores_and_coverage(cli):
    result = cli(
        *["vectors", "evaluate", "v.txt", "--similarity", "pairs", "--analogies", "questions"]
    )
    assert [line.split() for line in result.out.splitlines()[1:]] == [
        ["pairs", "spearman", "1.0000", "2", "of", "2"],
        ["questions", "accuracy", "1.0000", "1", "of", "1"],
    ]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train missing -o v.txt", "missing: No such file"),
        ("train text -o v.txt --min-count 9999", "min_count"),
        ("train text -o v.gz", "uncompressed"),
        ("nearest v.txt prince", "'prince' has no vector"),
        ("nearest v.txt", "name a word"),
        ("convert text v.txt", "holds no vectors"),
        ("evaluate v.txt", "--similarity"),
    ],
)
def test_errors_take_one_line_and_keep_the_output(cli, command, message):
    result = cli("vectors", *command.split())
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert message in result.err
    assert len(Vectors.load("v.txt")) == 5
