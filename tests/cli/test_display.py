"""Users' text cannot drive the terminal, and is never read as markup."""

import pytest

import lexsel
from lexsel.cli.display import progress_bars

WORD = "[bold]a\x1b[2J\x9b"
SHOWN = r"[bold]a\x1b[2J\x9b"


def test_results_and_errors_show_text_as_it_is(cli, model, tmp_path):
    lexsel.Vectors(["b", WORD], [[1, 0], [1, 1]]).save(tmp_path / "vectors")
    model.with_glossary({"dog": WORD}).save(tmp_path / "model")
    assert SHOWN in cli("vectors", "nearest", tmp_path / "vectors", "b").out
    assert SHOWN in cli("gloss", "--model", tmp_path / "model", "dog").out
    assert SHOWN in cli("info", WORD).err


@pytest.mark.parametrize("quiet", [False, True])
def test_progress_bars_take_no_markup(quiet, monkeypatch, capsys):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    with progress_bars(quiet) as progress:
        if progress:
            progress("[bold]stage", 1, 2)
    assert ("[bold]stage" in capsys.readouterr().err) != quiet
