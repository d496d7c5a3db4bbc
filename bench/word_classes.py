"""Times `lexsel classes` beside Liang's brown-cluster, and scores both by mutual information.

BROWN_CLUSTER names the peer's `wcluster` program. Without it, only lexsel runs.
"""

import argparse
import os
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from bench.measure import measure
from lexsel.context.classes.information import mutual_information
from lexsel.context.classes.training import BREAK, count_bigrams
from lexsel.files import read_lines
from lexsel.text.corpus import Corpus
from lexsel.text.reading import TextReader
from lexsel.workspace import Workspace

MIN_COUNT = 5


def score(corpus: Corpus, paths_file: Path) -> float:
    """Over class bigrams within lines, with the words that have no class in an extra one."""
    paths, words, _ = zip(*(line.split("\t") for line in read_lines(paths_file)), strict=True)
    names, numbers = np.unique(paths, return_inverse=True)
    classes = np.full(len(corpus.vocabulary), len(names))
    classes[corpus.vocabulary.find_all(words)] = numbers
    run = np.insert(classes[corpus.tokens], corpus.offsets, BREAK)
    bigrams = count_bigrams([run], len(names), Workspace())
    return mutual_information(bigrams.toarray())


def write_tokens(corpus: Corpus, path: Path) -> None:
    words = np.array(list(corpus.vocabulary), object)[corpus.tokens]
    with path.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(line) + "\n" for line in np.split(words, corpus.offsets[1:-1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", help="a sentence a line")
    parser.add_argument("--lines", type=int, help="use only the first so many")
    parser.add_argument("--classes", type=int, default=100)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    corpus = TextReader().words(islice(read_lines(arguments.text), arguments.lines))
    print(f"{len(corpus.tokens):,} tokens, {corpus.frequent_words(MIN_COUNT):,} words\n")

    with TemporaryDirectory() as folder:
        text, paths = Path(folder, "text"), Path(folder, "out", "paths")
        paths.parent.mkdir()  # A folder of its own, because brown-cluster empties it.
        write_tokens(corpus, text)
        classes, threads = arguments.classes, ["--threads", arguments.threads]
        ours = [sys.executable, "-m", "lexsel", "classes", "--tokenized", "-o", paths, *threads]
        measure([*ours, __file__, "--classes", 2, "--min-count", 1])  # Fills Numba's cache.
        commands = {"lexsel": [*ours, text, "--min-count", MIN_COUNT, "--classes", classes]}
        if peer := os.environ.get("BROWN_CLUSTER"):
            files = ["--text", text, "--output_dir", paths.parent, *threads]
            commands["brown-cluster"] = [peer, *files, "--min-occur", MIN_COUNT, "--c", classes]
        print("| tool | seconds | CPU seconds | peak MB | mutual information |")
        print("|---|--:|--:|--:|--:|")
        for name, command in commands.items():
            seconds, cpu_seconds, megabytes = measure(command)
            bits = score(corpus, paths)
            print(f"| {name} | {seconds:.1f} | {cpu_seconds:.1f} | {megabytes:,.0f} | {bits:.4f} |")


if __name__ == "__main__":
    main()
