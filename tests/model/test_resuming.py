import logging
import re
import signal
import subprocess
import sys

import pytest

import lexsel
from lexsel import tally
from lexsel.model import vocabularies
from tests.world import parallel_text

TEXT = parallel_text(300)
OPTIONS = {"source_lang": "en", "target_lang": "es", "dim": 32, "threads": 1}


@pytest.fixture
def train(tmp_path, caplog):
    """Trains in one work folder, and gives the model's bytes and the stages that were reused."""
    caplog.set_level(logging.INFO, "lexsel")

    def run(text=TEXT, **changes):
        caplog.clear()
        lexsel.train([text], **OPTIONS | {"work_dir": tmp_path / "work"} | changes).save(
            tmp_path / "model"
        )
        return (tmp_path / "model").read_bytes(), re.findall(
            "reusing the stage '(.*)'", caplog.text
        )

    return run


def test_a_killed_run_goes_on_after_its_last_stage(train, tmp_path):
    program = f"""
import os, lexsel
def die(stage, done, total):
    if stage == "Learning senses":
        os.kill(os.getpid(), {int(signal.SIGKILL)})
lexsel.train([{TEXT!r}], **{OPTIONS!r}, work_dir={str(tmp_path / "work")!r}, progress=die)
"""
    assert subprocess.run([sys.executable], input=program.encode()).returncode == -signal.SIGKILL
    (tmp_path / "work" / ".lexsel-0123.stage").write_text("half saved")
    stages = set()
    resumed, reused = train(progress=lambda stage, *_: stages.add(stage))
    assert reused == ["links", "lexicon", "source-vectors"]
    assert stages == {"Reading", "Learning senses"}
    assert resumed == train(work_dir=None)[0]
    assert not list((tmp_path / "work").glob(".*"))


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"threads": 2, "memory": "1G"}, ["links", "lexicon", "senses", "prior"]),
        ({"methods": "direct"}, ["links", "lexicon", "prior"]),
        ({"temperature": 2}, ["links", "lexicon", "source-vectors"]),
        ({"seed": 2}, ["links", "lexicon"]),
        ({"weights": [0.1]}, ["links", "source-vectors"]),
        ({"target_lang": "qaa"}, ["links", "source-vectors"]),
        ({"text": (TEXT[0], [TEXT[1][0] + " perro", *TEXT[1][1:]])}, ["source-vectors"]),
    ],
)
def test_only_what_a_change_touches_is_repeated(train, changes, expected):
    train()
    changed, reused = train(**changes)
    assert reused == expected
    assert changed == train(**changes | {"work_dir": None, "threads": 1})[0]


def test_a_dictionary_counts_by_its_content(train, tmp_path):
    for translation in "garza", "garzo":
        (tmp_path / "words").write_text(f"heron\t{translation}")
        train(dictionaries=tmp_path / "words")
        assert lexsel.load(tmp_path / "model").translate("heron", "heron")[0].word == translation


def test_a_damaged_stage_is_repeated(train, tmp_path):
    first, _ = train()
    stage = tmp_path / "work" / "lexsel-links.stage"
    stage.write_bytes(stage.read_bytes()[:-16])
    assert train() == (first, ["lexicon", "senses", "prior"])


def test_a_pruned_stage_warns_again_or_is_repeated_with_more_memory(train, monkeypatch):
    monkeypatch.setattr(tally, "LEAST_KEYS", 0)
    monkeypatch.setattr(tally, "BUDGET_PER_KEY", 2000)
    for expected in [], ["links", "lexicon", "prior"]:
        with pytest.warns(UserWarning, match="pruned"):
            assert train(memory="1M", methods="prior")[1] == expected
    assert train(memory="1G", methods="prior")[1] == []


@pytest.mark.filterwarnings("ignore:.*to stay within memory")
def test_less_memory_takes_up_a_run_with_more(train, monkeypatch):
    monkeypatch.setattr(vocabularies, "LEAST_WORDS", 0)
    monkeypatch.setattr(vocabularies, "BUDGET_PER_WORD", 100_000)
    train(memory="2M", methods="prior")
    assert train(memory="1M")[1] == ["links", "lexicon", "prior"]


def test_the_command_says_what_it_reuses(cli, world, tmp_path):
    command = ["train", "--bitext", world.source, world.target, "-o", tmp_path / "model"]
    command += ["--source-lang", "en", "--target-lang", "es", "--methods", "prior"]
    command += ["--memory", "2G", "--work-dir", tmp_path / "work"]
    assert "reusing" not in cli(*command).err
    assert "lexsel: reusing the stage 'links'" in cli(*command).err
