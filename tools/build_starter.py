"""Builds the English-Spanish model that ships in the package.

python tools/build_starter.py DATA

docs/starter.md describes the folder DATA.
"""

import argparse
import tempfile
from pathlib import Path

import lexsel
from lexsel.cli.display import progress_bars
from lexsel.files import read_lines
from lexsel.text._tokenizer import normalize
from lexsel.text.dictionaries import read_dictionary
from lexsel.text.reading import TextReader

STARTER = Path(__file__).parent.parent / "src" / "lexsel" / "starter"
MAX_BYTES = 25_000_000
# At this temperature the top answer is right about as often as it claims.
OPTIONS = {"methods": ["senses", "h1", "h2"], "max_rows": 41_000, "temperature": 1.18}

# Modern general prose counts most, and archaic or technical text least.
CORPUS_WEIGHTS = {
    "bible": 0.2,
    "books": 0.5,
    "docs-python": 0.3,
    "europarl": 1.5,
    "europarl2": 1.5,
    "openstax": 0.5,
    "pawsx": 1.0,
    "storybooks": 1.0,
    "tatoeba": 1.3,
    "un": 1.5,
    "us-gov": 1.0,
    "us-irs": 1.0,
    "wiki-misc": 2.0,
}
WIKTIONARIES = ["wiktionary", "wiktionary-inverted", "wiktionary-synsets"]


def starter_inputs(data, scratch):
    """The arguments of `lexsel.train` that name files."""
    corpora = [
        tuple(data / "parallel" / "open" / f"{name}.{side}.xz" for side in ("en", "es"))
        for name in CORPUS_WEIGHTS
    ]
    english, spanish = (data / "monolingual" / n for n in ("wikipedia.en.xz", "parlamint.es.xz"))
    dictionaries = [data / "dictionaries" / f"{name}.tsv.xz" for name in WIKTIONARIES]
    rows = [row for path in dictionaries for row in read_dictionary(path, "en", "es")]
    sources = frequent_words([english, *(pair[0] for pair in corpora)], 3)
    targets = frequent_words([spanish, *(pair[1] for pair in corpora)], 1)
    sources |= {normalize(row.source) for row in rows}
    targets |= {normalize(row.target) for row in rows}
    wordnet = scratch / "wordnet.tsv"
    write_attested(data / "dictionaries" / "wordnet.tsv.xz", wordnet, sources, targets)
    return {
        "corpora": corpora,
        "weights": list(CORPUS_WEIGHTS.values()),
        "dictionaries": [*dictionaries, wordnet],
        "lemmas": data / "dictionaries" / "lemmas.es.tsv.xz",
        "examples": [data / "examples" / f"{n}.tsv.xz" for n in ("semcor", "wordnet-examples")],
        "source_text": english,
        "target_text": spanish,
    }


def frequent_words(paths, least):
    corpus = TextReader().words(paths)
    return set(list(corpus.vocabulary)[: int((corpus.counts >= least).sum())])


def write_attested(wordnet, output, sources, targets):
    """Leaves out WordNet's rows for what no other source knows, which are mostly names and taxa."""
    header, *lines = read_lines(wordnet)
    count = header.split("\t").index("count")
    kept = [header]
    for line in lines:
        cells = line.split("\t")
        source, target = map(normalize, cells[:2])
        is_used = cells[count] != "0"
        is_known = target in targets or (is_used and targets.issuperset(target.split(" ")))
        is_untranslated = target == source and " " in source
        if is_known and not is_untranslated and (is_used or source in sources):
            kept.append(line)
    output.write_text("\n".join(kept), "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=STARTER / "en-es.lexsel")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, progress_bars(quiet=False) as progress:
        model = lexsel.train(
            **starter_inputs(arguments.data, Path(scratch)),
            **OPTIONS,
            source_lang="en",
            target_lang="es",
            notice=(STARTER / "NOTICE").read_text("utf-8"),
            progress=progress,
        )
    model.save(arguments.output)
    size = arguments.output.stat().st_size
    print(f"{arguments.output}: {size:,} bytes")
    if size > MAX_BYTES:
        raise SystemExit(f"that is over {MAX_BYTES:,}; lower max_rows")


if __name__ == "__main__":
    main()
