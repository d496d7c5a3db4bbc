"""The examples in the manual run, in the order of their page."""

import re
import runpy
import shlex
import zipfile
from pathlib import Path

import pytest

import lexsel
from lexsel.files import create_binary
from tests.evaluation.semeval.test_systems import GOLD, XML
from tests.text.test_parallel_text import TMX

pytestmark = pytest.mark.unsanitized

ROOT = Path(__file__).parent.parent
FENCE = re.compile(r"```(python|sh)\n(.*?)```", re.DOTALL)
PAGES = [
    page.relative_to(ROOT).as_posix()
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if re.search("^lexsel |^```python", page.read_text("utf-8"), re.MULTILINE)
]
SCHEDULER = "tcp://scheduler:8786"


@pytest.fixture
def _named_files(world, tmp_path, monkeypatch):
    """A folder with every file that an example reads."""
    monkeypatch.chdir(tmp_path)
    source, target = (path.read_text("utf-8") + "\n" for path in (world.source, world.target))
    pairs = zip(source.splitlines(), target.splitlines(), strict=True)
    more_words = " ".join(["king woman man riverside", *(f"w{n}" for n in range(100))])
    texts = {
        "corpus.en new.en held-out.en": source,
        "corpus.es new.es held-out.es spanish.txt es.txt": target,
        "corpus.en-es": "".join(f"{left} ||| {right}\n" for left, right in pairs),
        "corpus.txt corpus.txt.xz": source + f"{more_words}\n" * 5,
        "words.tsv": world.dictionary.read_text("utf-8"),
        "memory.tmx": TMX.format("UTF-8"),
        "gold.links": "0-0 1-1\n",
        "labelled.tsv": "sentence\tstart\tend\ttargets\nwet bank\t4\t8\torilla\n",
        "men.tsv": "river\twater\t9\nriver\tloan\t1\ndebt\tloan\t8\n",
        "questions.txt": "river water loan debt\n",
        "test.xml bank.data": XML,
        "test.gold": GOLD,
        "es/bank_gold.txt": GOLD.replace(".n ", ".n.es "),
    }
    Path("es").mkdir()
    for names, text in texts.items():
        for name in names.split():
            with create_binary(name) as file:
                file.write(text.encode())
    with zipfile.ZipFile("en-es.txt.zip", "w") as archive:
        archive.write("corpus.en")
        archive.write("corpus.es")
    vectors = lexsel.train_vectors("corpus.txt", epochs=1)
    for name in "GoogleNews.bin.gz", "vectors.bin":
        vectors.save(name)


def lexsel_commands(script):
    """The arguments of each `lexsel` command, as a shell would expand them."""
    for line in script.replace("\\\n", "").splitlines():
        words = shlex.split(line.split("&& ")[-1].split(" > ")[0], comments=True)
        if words[:1] == ["lexsel"]:
            yield [x for word in words[1:] for x in (Path().glob(word) if "*" in word else [word])]


@pytest.mark.usefixtures("_named_files")
@pytest.mark.parametrize("page", PAGES)
def test_examples_run(page, cli, request):
    text, variables = (ROOT / page).read_text("utf-8"), {}
    if SCHEDULER in text:
        text = text.replace(SCHEDULER, request.getfixturevalue("client").scheduler.address)
    for language, code in FENCE.findall(text):
        if language == "python":
            exec(code, variables)
        else:
            for command in lexsel_commands(code):
                result = cli(*command)
                assert result.status == 0, (command, result.err)


def test_the_readme_shows_the_real_output(cli):
    shown = cli("translate", "We ate our lunch on the [bank] of the river.").out
    assert f"```text\n{shown}```" in (ROOT / "README.md").read_text("utf-8")


@pytest.mark.usefixtures("_named_files")
@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["reading_aid.py", "corpus.en"], "river [río]"),
        (["translation_memory.py", "memory.tmx", "words.tsv", "A heron."], "heron\tgarza"),
        (["replacing_gensim.py", "corpus.txt", "river"], "\t"),
    ],
)
def test_programs_run(words, expected, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", words)
    runpy.run_path(str(ROOT / "examples" / words[0]))
    assert expected in capsys.readouterr().out


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        for link, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
            target = page.parent / (link or page.name)
            assert target.exists(), f"{page}: {link}"
            if anchor:
                headings = re.findall("^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
