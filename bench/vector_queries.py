"""Times loading and searching one set of vectors, beside gensim."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from lexsel import Vectors

QUERIES = 1000


def seconds(action: Callable[[], object], runs: int = 1) -> float:
    """The median time of some runs."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def compare_loading(theirs: KeyedVectors, folder: Path) -> None:
    print("| file | lexsel, seconds | gensim, seconds | ratio |\n|---|--:|--:|--:|")
    for name, binary, runs in (("text", False, 1), ("binary", True, 5)):
        path = folder / name
        theirs.save_word2vec_format(path, binary=binary)
        ours = seconds(partial(Vectors.load, path), 5)
        peer = seconds(partial(KeyedVectors.load_word2vec_format, path, binary=binary), runs)
        print(f"| word2vec {name} | {ours:.3f} | {peer:.3f} | {peer / ours:.1f} |")
    Vectors.load(path).save(folder / "own")
    print(f"| lexsel | {seconds(partial(Vectors.load, folder / 'own'), 5):.3f} | | |")


def compare_searching(ours: Vectors, theirs: KeyedVectors) -> None:
    words = np.random.default_rng(0).choice(ours.words, QUERIES, replace=False).tolist()
    exact = ours.nearest(words)
    build = seconds(partial(ours.nearest, words[0], approximate=True))
    found = zip(exact, ours.nearest(words, approximate=True), strict=True)
    recall = statistics.mean(len(dict(a).keys() & dict(b).keys()) / len(a) for a, b in found)

    print("\n| nearest 10 | median µs | 99th percentile | in a batch |\n|---|--:|--:|--:|")
    for name, search, has_batch in (
        ("lexsel, exact", ours.nearest, True),
        ("lexsel, HNSW", partial(ours.nearest, approximate=True), True),
        ("gensim", theirs.most_similar, False),
    ):
        median, slow = np.percentile([seconds(partial(search, word)) for word in words], [50, 99])
        batch = f"{seconds(partial(search, words)) / QUERIES * 1e6:,.0f}" if has_batch else ""
        print(f"| {name} | {median * 1e6:,.0f} | {slow * 1e6:,.0f} | {batch} |")
    print(f"\nHNSW took {build:.1f} s to build, and its recall is {recall:.3f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", type=Path, help="in word2vec's binary format")
    path = parser.parse_args().vectors
    theirs = KeyedVectors.load_word2vec_format(path, binary=True)
    with tempfile.TemporaryDirectory() as folder:
        compare_loading(theirs, Path(folder))
    compare_searching(Vectors.load(path), theirs)


if __name__ == "__main__":
    main()
