import json
import subprocess
import sys
from functools import partial

import pytest


@pytest.fixture
def translate(cli, model_path):
    return partial(cli, "translate", "--model", model_path)


@pytest.fixture
def piped(model_path):
    return [sys.executable, "-m", "lexsel", "translate", "--model", model_path, "--json", "-k1"]


def test_a_table(translate):
    lines = translate("fish by the wet [bank]", "-k", 2).out.splitlines()
    assert [line.split()[:-1] for line in lines] == [["bank", "orilla"], ["banco"]]
    assert all(line.endswith("%") for line in lines)


@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        (["see [3] wet [bank]"], "see [3] wet bank"),
        ([r"\[sic\] wet [bank]"], "[sic] wet bank"),
        (["[sic] wet bank", "--word", "bank"], "[sic] wet bank"),
    ],
)
def test_json_and_literal_brackets(translate, model, words, sentence):
    record = json.loads(translate("--json", *words).out)
    assert (record["sentence"], record["word"]) == (sentence, "bank")
    answers = {answer["word"]: answer["probability"] for answer in record["translations"]}
    assert answers == pytest.approx(dict(model.translate(sentence, "bank")), abs=1e-6)


def test_explain(translate):
    assert "wet  +" in translate("dog wet [bank]", "--explain").out


def test_gloss(cli, model_path):
    lines = cli("gloss", "--model", model_path, "-k1", "The heron, the dog.").out.splitlines()
    assert [line.split()[:2] for line in lines] == [["heron", "garza"], ["dog", "perro"]]
    record = json.loads(cli("gloss", "--model", model_path, "--json", "a heron").out)
    assert [(gloss["start"], gloss["end"]) for gloss in record["glosses"]] == [(2, 7)]


def test_info(cli, model_path, simd_level):
    out = cli("info", model_path).out
    assert "en to es" in out
    assert f" {simd_level} (this CPU" in out


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_control_characters_are_inert(translate, flags):
    out = translate("a [zz\x1b\x9bz] b", *flags).out
    assert out.rstrip("\n").isprintable()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["no mark"], "expected one word in [brackets] but found 0"),
        (["[two] [marks]"], "but found 2"),
        (["a dog", "--word", "bank"], "'bank' is not a whole word"),
        (["a [dog]", "--method", "magic"], "not 'magic'"),
        (["a [dog]", "--model", "missing.lexsel"], "missing.lexsel: No such file"),
        (["a [dog]", "--model", __file__], "is not a lexsel model file"),
    ],
)
def test_errors_take_one_line(translate, words, message):
    result = translate(*words)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err


def test_standard_input_gives_a_line_for_each_line(piped):
    done = subprocess.run(piped, input=b"wet [bank]\r\n\nno mark\nrich [bank]", capture_output=True)
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [next(iter(record), None) for record in records] == [
        "sentence",
        None,
        "error",
        "sentence",
    ]
    assert done.returncode == 1
    assert b"line 3" in done.stderr


def test_a_line_is_answered_before_the_next_arrives(piped):
    with subprocess.Popen(
        piped, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        process.stdin.write(b"wet [bank]\n")
        assert b"orilla" in process.stdout.readline()
