"""The examples in the manual run."""

import re
import runpy
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.text.test_parallel_text import TMX

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", "docs/translating.md", "docs/training.md"]


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture
def _named_files(world, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(world.dictionary, "words.tsv")
    Path("memory.tmx").write_text(TMX.format("UTF-8"), "utf-8")
    with zipfile.ZipFile("en-es.txt.zip", "w") as archive:
        for language, path in ("en", world.source), ("es", world.target):
            archive.write(shutil.copy(path, f"corpus.{language}"))


@pytest.mark.usefixtures("_named_files")
@pytest.mark.parametrize("page", PAGES)
def test_examples_run(page, cli):
    assert blocks(page, "python")
    exec("\n".join(blocks(page, "python")), {})
    for line in "".join(blocks(page, "sh")).replace("\\\n", "").splitlines():
        command = line.split("&& ")[-1]
        if command.startswith("lexsel "):
            assert cli(*shlex.split(command, comments=True)[1:]).status == 0, command


def test_the_readme_shows_the_real_output(cli):
    shown = cli("translate", "We ate our lunch on the [bank] of the river.").out
    assert shown.split()[:2] == blocks("README.md", "text")[0].split()[:2]


@pytest.mark.usefixtures("_named_files")
@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["reading_aid.py", "corpus.en"], "river [río]"),
        (["translation_memory.py", "memory.tmx", "words.tsv", "A heron."], "heron\tgarza"),
    ],
)
def test_programs_run(words, expected, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", words)
    runpy.run_path(str(ROOT / "examples" / words[0]))
    assert expected in capsys.readouterr().out


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / link).exists(), f"{page}: {link}"
