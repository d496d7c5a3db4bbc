"""Looks for cliffs: trains at other settings and on other texts, beside the usual peers."""

import argparse
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path

from bench.vector_tools import TITLES, TOOLS, tokenized_lines, usual_job

PEERS = {"skipgram": "gensim", "cbow": "gensim", "glove": "Stanford"}
SHORT = {"epochs": 1}
CASES = {
    "usual settings": ("first", SHORT),
    "50 dimensions": ("first", SHORT | {"dim": 50}),
    "200 dimensions": ("first", SHORT | {"dim": 200}),
    "window 2": ("first", SHORT | {"window": 2}),
    "window 10": ("first", SHORT | {"window": 10}),
    "15 negatives": ("first", SHORT | {"negatives": 15}),
    "second text": ("second", SHORT),
    "lines of 3 words": ("short", SHORT),
    "100,000 words, all epochs": ("small", {}),
}


def first_words(path: Path, count: int) -> Iterator[list[str]]:
    for line in tokenized_lines(path):
        yield (words := line.split()[:count])
        if not (count := count - len(words)):
            return


def write_texts(arguments: argparse.Namespace, folder: Path) -> None:
    first = list(first_words(arguments.text, arguments.words))
    words = (word for line in first for word in line)
    texts = {
        "first": first,
        "second": first_words(arguments.second_text, arguments.words),
        "short": iter(lambda: list(islice(words, 3)), []),
        "small": first_words(arguments.text, 100_000),
    }
    for name, lines in texts.items():
        (folder / name).write_text("".join(" ".join(line) + "\n" for line in lines), "utf-8")


def compare(method: str, text: Path, changes: dict[str, int], with_peer: bool) -> str:
    job, peer = replace(usual_job(method, 100), **changes), TOOLS[PEERS[method]]
    if method == "glove" and "negatives" in changes:
        return ""
    ours = TOOLS["lexsel"].run(job, text, text.with_suffix(".bin")).seconds
    if not (with_peer and peer.installed):
        return f"{ours:.2f}"
    theirs = peer.run(job, text, text.with_suffix(".bin")).seconds
    return f"{ours:.2f} / {theirs:.1f} ({theirs / ours:.1f}x)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("second_text", type=Path, help="in another language")
    parser.add_argument("--words", type=int, default=3_000_000, help="how much of each to use")
    parser.add_argument("--only", nargs="+", default=["*"], help="cases, such as 'window*'")
    parser.add_argument("--peers", nargs="*", default=["*"], help="the cases to run peers in")
    arguments = parser.parse_args()

    print(
        "| case |", " | ".join(f"{TITLES[method]} / {peer}" for method, peer in PEERS.items()), "|"
    )
    print("|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        write_texts(arguments, Path(folder))
        for case, (text, changes) in CASES.items():
            if any(fnmatch(case, pattern) for pattern in arguments.only):
                with_peer = any(fnmatch(case, pattern) for pattern in arguments.peers)
                cells = [
                    compare(method, Path(folder, text), changes, with_peer) for method in PEERS
                ]
                print(f"| {case} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
