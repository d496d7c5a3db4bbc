import sys

import pytest

import lexsel


@pytest.fixture
def train(cli, tmp_path):
    def run(source, target, *more):
        languages = "--source-lang", "en", "--target-lang", "es"
        return cli("train", "--bitext", source, target, *languages, "-o", tmp_path / "out", *more)

    return run


def test_training_draws_bars_and_saves(train, world, tmp_path, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True, raising=False)
    result = train(world.source, world.target, "--dictionary", world.dictionary, "--dim", 32)
    assert (result.status, result.out) == (0, "")
    assert "Learning senses" in result.err
    assert lexsel.load(tmp_path / "out").translate("heron", "heron")[0].word == "garza"


@pytest.mark.parametrize(
    ("text", "message"),
    [(None, "other: No such file"), ("", "other is empty"), ("uno\ndos\n", "other has 2")],
)
def test_a_bad_input_leaves_the_earlier_model(train, world, tmp_path, text, message):
    (tmp_path / "out").write_text("earlier")
    if text is not None:
        (tmp_path / "other").write_text(text)
    result = train(world.source, tmp_path / "other")
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert message in result.err
    assert (tmp_path / "out").read_text() == "earlier"


def test_an_input_is_never_written_over(train, world, tmp_path):
    (tmp_path / "out").write_bytes(world.target.read_bytes())
    assert "named twice" in train(world.source, tmp_path / "out").err
    assert (tmp_path / "out").read_bytes() == world.target.read_bytes()
