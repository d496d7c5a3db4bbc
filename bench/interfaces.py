"""Times every public function and command on a tiny, a usual and a large input.

    python -m bench.interfaces SOURCE TARGET

The two files are parallel text in English and Spanish, of which the first lines are taken.
"""

import argparse
import os
import pickle
import sys
import time
from contextlib import chdir
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa

import lexsel
from bench.measure import measure
from lexsel.files import read_lines

SIZES = (100, 10_000, 200_000)
LEXSEL = [sys.executable, "-m", "lexsel"]
LANGUAGES = {"source_lang": "en", "target_lang": "es"}
START_UPS = {
    'python -c "import numpy"': [sys.executable, "-c", "import numpy"],
    "lexsel --help": [*LEXSEL, "--help"],
    "lexsel train --help": [*LEXSEL, "train", "--help"],
    "lexsel vectors --help": [*LEXSEL, "vectors", "--help"],
    "lexsel info": [*LEXSEL, "info"],
    "lexsel translate SENTENCE": [*LEXSEL, "translate", "We sat on the [bank] of the stream."],
}
COMMANDS = [
    "translate < marked",
    "translate --json < marked",
    "translate --explain < marked",
    "gloss < en",
    "gloss --json < en",
    "align en es",
    "align en es --model aligner",
    "train --bitext en es --source-lang en --target-lang es -o out",
    "evaluate --model model --bitext en es",
    "vectors train en --min-count 1 -o out",
    "vectors convert vectors out.vec",
    "vectors nearest vectors the",
    "classes en -c 20 --min-count 1",
]


def write_inputs(source, target):
    """Writes the files that the commands read, and gives the longest word of each sentence."""
    words = [max(filter(str.isalpha, lexsel.tokenize(line)), key=len) for line in source]
    marked = (
        f"{line.replace('[', '').replace(']', '')} [{w}]"
        for line, w in zip(source, words, strict=True)
    )
    for name, lines in ("en", source), ("es", target), ("marked", marked):
        Path(name).write_text("\n".join(lines), "utf-8")
    return words


def time_calls(source, target, words):
    """Yields each call's name and seconds. Later calls use what earlier ones made."""
    starter, made = lexsel.load(), {}
    queries, pairs = (list(zip(source, other, strict=True)) for other in (words, target))
    columns = {"pandas": pd.Series, "Arrow": pa.array}
    columns = {name: (kind(source), kind(words)) for name, kind in columns.items()}
    calls = {
        "translate, each line": lambda: sum(len(starter.translate(*q)) for q in queries),
        "with candidates": lambda: sum(
            len(starter.translate(*q, candidates=["banco", "orilla"])) for q in queries
        ),
        "explain, each line": lambda: sum(len(starter.explain(*q)) for q in queries),
        "gloss, each line": lambda: sum(len(starter.gloss(line)) for line in source),
        "translate_batch": lambda: starter.translate_batch(source, words),
        "as arrays, from pandas": lambda: starter.translate_batch(
            *columns["pandas"], as_arrays=True
        ),
        "as arrays, from Arrow": lambda: starter.translate_batch(*columns["Arrow"], as_arrays=True),
        "with_glossary, a term for each word": lambda: starter.with_glossary(
            dict.fromkeys(words, "x")
        ),
        "tokenize, each line": lambda: sum(len(lexsel.tokenize(line)) for line in source),
        "train": lambda: lexsel.train([("en", "es")], **LANGUAGES),
        "Model.save": lambda: made["train"].save("model"),
        "load": lambda: lexsel.load("model"),
        "pickle a loaded model": lambda: pickle.dumps(made["load"]),
        "align": lambda: lexsel.align("en", "es"),
        "list(links)": lambda: len(list(made["align"])),
        "Aligner.train": lambda: lexsel.Aligner.train("en", "es"),
        "Aligner.save": lambda: made["Aligner.train"].save("aligner"),
        "Aligner.load": lambda: lexsel.Aligner.load("aligner"),
        "Aligner.align, each line": lambda: sum(len(made["Aligner.load"].align(*p)) for p in pairs),
        "write_lexicon": lambda: made["Aligner.load"].write_lexicon("out"),
        "train_vectors": lambda: lexsel.train_vectors("en", min_count=1),
        "train_vectors, GloVe": lambda: lexsel.train_vectors("en", "glove", min_count=1),
        "Vectors.save": lambda: made["train_vectors"].save("vectors"),
        "Vectors.load": lambda: lexsel.Vectors.load("vectors"),
        "nearest, 100 words": lambda: made["Vectors.load"].nearest(words[:100]),
        "score_batch": lambda: made["Vectors.load"].score_batch(words[:10], source),
        "Mapper": lambda: lexsel.Mapper(made["Vectors.load"], starter),
        "Mapper.translate, each line": lambda: sum(
            len(made["Mapper"].translate(*q)) for q in queries
        ),
        "train_word_classes": lambda: lexsel.train_word_classes("en", 20, min_count=1),
    }
    for name, call in calls.items():
        start = time.perf_counter()
        made[name] = call()
        yield name, time.perf_counter() - start


def time_commands():
    for command in COMMANDS:
        words, _, stdin = command.partition(" < ")
        yield f"lexsel {command}", measure([*LEXSEL, *words.split()], stdin or os.devnull).seconds


def time_start_ups():
    for name, command in START_UPS.items():
        yield name, sorted(measure(command).seconds for _ in range(9))[4]
    with TemporaryDirectory() as cache:
        command = ["env", f"NUMBA_CACHE_DIR={cache}", *LEXSEL, "classes", __file__, "-c", 2]
        yield "lexsel classes, with Numba's cache empty", measure(command).seconds
        yield "the same again", measure(command).seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs=2)
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES)
    arguments = parser.parse_args()
    pairs = zip(*map(read_lines, arguments.files), strict=True)
    usable = (pair for pair in pairs if any(map(str.isalpha, lexsel.tokenize(pair[0]))))
    source, target = zip(*islice(usable, max(arguments.sizes)), strict=True)

    print("| start-up | milliseconds |\n|---|--:|")
    for name, seconds in time_start_ups():
        print(f"| `{name}` | {1e3 * seconds:,.0f} |")
    rows = {}
    for size in arguments.sizes:
        with TemporaryDirectory() as folder, chdir(folder):
            words = write_inputs(source[:size], target[:size])
            for name, seconds in [
                *time_calls(source[:size], target[:size], words),
                *time_commands(),
            ]:
                rows.setdefault(name, []).append(f"{1e3 * seconds:,.{int(seconds < 0.01)}f}")
    print("\n| milliseconds |", " | ".join(f"{size:,} lines" for size in arguments.sizes), "|")
    print("|---|" + "--:|" * len(arguments.sizes))
    for name, cells in rows.items():
        print(f"| `{name}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
