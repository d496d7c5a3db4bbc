"""Word alignment side by side with eflomal, from text files to links.

    python -m bench.alignment --source a.en b.en --target a.es b.es --gold gold.tsv --work DIR

The gold file has three columns: source, target, links. Its text, never its links, is appended to
the training text. The row `one-pair` needs what the row `eflomal` has left in the work folder.
"""

import argparse
import os
import random
import re
import statistics
import sys
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import lexsel
from bench.measure import Usage, measure
from lexsel.alignment._symmetrize import METHODS, symmetrize
from lexsel.evaluation.alignment import read_gold_links, score_alignment
from lexsel.files import read_lines

LEXSEL = [sys.executable, "-m", "lexsel"]
SCRIPTS = Path(sys.executable).parent
TOKEN = re.compile(r"\w+|[^\w\s]")
SYMMETRIZED = ("intersect", "union", "grow-diag-final-and")
PAIR_WORDS = 20

Links = Sequence[list[tuple[int, int]]]


class Benchmark:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.work: Path = arguments.work
        self.threads: int = arguments.threads
        self.languages: list[str] = arguments.languages
        self.gold = read_gold_links(arguments.gold)
        self.gold_text = list(
            zip(*(x.split("\t")[:2] for x in read_lines(arguments.gold)), strict=True)
        )
        self.files = [self.work / "source.txt", self.work / "target.txt"]

    def tokenize(self, sides: Sequence[Sequence[Path]]) -> None:
        """Writes the one tokenized text that every tool reads."""
        self.work.mkdir(parents=True, exist_ok=True)
        for file, paths, gold_lines in zip(self.files, sides, self.gold_text, strict=True):
            with file.open("w", encoding="utf-8") as out:
                for path in paths:
                    out.writelines(" ".join(TOKEN.findall(x)) + "\n" for x in read_lines(path))
                out.writelines(line + "\n" for line in gold_lines)

    def lexsel(self) -> None:
        links = self.work / "lexsel.links"
        report("lexsel align", measure(self._align(self.threads), stdout=links))
        self._score("default", self._gold_part(links))

    def one_thread(self) -> None:
        """Also saves the aligner, to score the other ways of choosing links."""
        links, saved = self.work / "one-thread.links", self.work / "aligner"
        report("lexsel align, 1 thread", measure([*self._align(1), "--save", saved], stdout=links))
        print("  same links:", links.read_bytes() == (self.work / "lexsel.links").read_bytes())
        aligner = lexsel.Aligner.load(saved)
        for method in METHODS:
            links_of_gold = aligner.align_all(*self.gold_text, method=method, attach=False)
            self._score(f"{method}, not attached", links_of_gold)

    def eflomal(self, prefix: int = 0) -> None:
        forward, reverse = self._eflomal_links(prefix)
        options = ["--source-prefix", prefix, "--target-prefix", prefix]
        usage = measure([*eflomal_align(self.files, forward, reverse), *options])
        report(f"eflomal, prefixes of {prefix}" if prefix else "eflomal", usage)
        directions = self._gold_part(forward), self._gold_part(reverse)
        for method in SYMMETRIZED:
            self._score(method, list(map(partial(symmetrize, method=method), *directions)))

    def train(self) -> None:
        options = ["--source-lang", self.languages[0], "--target-lang", self.languages[1]]
        options += ["--threads", str(self.threads), "-o", str(self.work / "model")]
        report("lexsel train", measure([*LEXSEL, "train", "--bitext", *self.files, *options]))

    def one_pair(self) -> None:
        """New pairs are made by shuffling the words of pairs from the text."""
        pairs = []
        shuffle = partial(random.Random(0).sample, k=PAIR_WORDS)
        for lines in zip(*map(read_lines, self.files), strict=True):
            if all(line.count(" ") == PAIR_WORDS - 1 for line in lines):
                pairs.append([" ".join(shuffle(line.split(" "))) for line in lines])
        files = [self.work / "pair.source", self.work / "pair.target"]
        for file, line in zip(files, pairs[0], strict=True):
            file.write_text(line + "\n", encoding="utf-8")

        priors, (forward, reverse) = self.work / "priors", self._eflomal_links(0)
        texts = ["-s", self.files[0], "-t", self.files[1]]
        measure(
            [SCRIPTS / "eflomal-makepriors", *texts, "-f", forward, "-r", reverse, "-p", priors]
        )
        command = eflomal_align(files, self.work / "pair.forward", self.work / "pair.reverse")
        report("one pair, eflomal with priors", measure([*command, "-p", priors]))
        saved = self.work / "aligner"
        report("one pair, lexsel align", measure([*LEXSEL, "align", *files, "--model", saved]))
        time_calls(saved, pairs)

    def _align(self, threads: int) -> list[object]:
        return [*LEXSEL, "align", *self.files, "--threads", threads]

    def _eflomal_links(self, prefix: int) -> tuple[Path, Path]:
        return self.work / f"eflomal-{prefix}.forward", self.work / f"eflomal-{prefix}.reverse"

    def _gold_part(self, path: Path) -> Links:
        tail = self.work / "tail.links"
        tail.write_text("".join(x + "\n" for x in list(read_lines(path))[-len(self.gold) :]))
        return [sorted(links.sure) for links in read_gold_links(tail)]

    def _score(self, name: str, links: Links) -> None:
        error_rate, precision, recall = score_alignment(links, self.gold)
        print(
            f"  {name:36} error {error_rate:6.2%}  precision {precision:.1%}  recall {recall:.1%}"
        )


def eflomal_align(files: Sequence[Path], forward: Path, reverse: Path) -> list[object]:
    texts = ["-s", files[0], "-t", files[1]]
    return [SCRIPTS / "eflomal-align", "--overwrite", *texts, "-f", forward, "-r", reverse]


def time_calls(saved: Path, pairs: list[list[str]]) -> None:
    start = time.perf_counter()
    aligner = lexsel.Aligner.load(saved)
    print(f"Aligner.load: {time.perf_counter() - start:.3f} s")
    microseconds = []
    for pair in pairs:
        start = time.perf_counter()
        aligner.align(*pair)
        microseconds.append(1e6 * (time.perf_counter() - start))
    median, slowest = statistics.median(microseconds), statistics.quantiles(microseconds, n=100)[-1]
    print(f"Aligner.align, {len(pairs):,} pairs: median {median:.0f} µs, 99% {slowest:.0f} µs")


def report(name: str, usage: Usage) -> None:
    seconds, cpu_seconds, megabytes = usage
    print(f"{name}: {seconds:.2f} s, {cpu_seconds:.2f} CPU s, {megabytes:.0f} MB", flush=True)


ROWS = {
    "lexsel": Benchmark.lexsel,
    "one-thread": Benchmark.one_thread,
    "eflomal": Benchmark.eflomal,
    "eflomal-prefixes": partial(Benchmark.eflomal, prefix=4),
    "one-pair": Benchmark.one_pair,
    "train": Benchmark.train,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", nargs="+", type=Path, help="without it, the last run's text")
    parser.add_argument("--target", nargs="+", type=Path)
    parser.add_argument("--gold", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="keeps text, links and models")
    parser.add_argument("--rows", nargs="*", choices=ROWS, default=list(ROWS)[:-1])
    parser.add_argument("--languages", nargs=2, default=["en", "es"], help="for the row `train`")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()

    os.environ["OMP_NUM_THREADS"] = str(arguments.threads)
    benchmark = Benchmark(arguments)
    if arguments.source:
        benchmark.tokenize([arguments.source, arguments.target])
    for row in arguments.rows:
        ROWS[row](benchmark)


if __name__ == "__main__":
    main()
