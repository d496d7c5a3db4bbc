"""Trains every counting method and `senses`, and reports their cost and their likelihood.

python -m bench.contexts PARALLEL_FOLDER LABELLED.tsv MODEL [--plot FILE]

The folder holds pairs of files named NAME.en.xz and NAME.es.xz. Peak memory needs Linux.
"""

import argparse
import re
import time
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np

import lexsel
from bench.queries import ROUNDS, distinct_examples, microseconds
from lexsel.cli.display import table
from lexsel.cli.main import main as command
from lexsel.context.methods import METHODS
from lexsel.evaluation.comparison import times_seen
from lexsel.evaluation.likelihood import predict
from lexsel.model import preparation
from lexsel.text.dictionaries import read_examples

NAMES = ["direct", "clusters", "cooccurrence", "cooccurrence-classes", "transfer", "neighbours"]
NAMES.append("senses")


def peak_megabytes():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


def metered(costs, name, function):
    """Notes a stage's seconds, and the whole process's megabytes before it and at its peak."""

    def run(*arguments, **options):
        Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
        before, start = peak_megabytes(), time.perf_counter()
        result = function(*arguments, **options)
        costs[name] = time.perf_counter() - start, before, peak_megabytes()
        return result

    return run


def train(folder, threads):
    """The model, and the cost of each stage. Word vectors are a stage of their own."""
    costs = {}
    sources = sorted(folder.glob("*.en.xz"))
    corpora = [(path, path.with_name(path.name.replace(".en.", ".es."))) for path in sources]

    def prepare(data, fit=METHODS["prior"]):
        metered(costs, "word vectors", data.source_vectors)()
        return fit(data)

    fits = {name: metered(costs, name, METHODS[name]) for name in NAMES} | {"prior": prepare}
    align = metered(costs, "alignment", preparation.align_corpora)
    with mock.patch.dict(METHODS, fits), mock.patch.object(preparation, "align_corpora", align):
        model = lexsel.train(
            corpora, source_lang="en", target_lang="es", methods=["prior", *NAMES], threads=threads
        )
    return model, costs


def query_times(model, examples):
    """Each method's median and 99th percentile, taking turns over the same distinct sentences."""
    calls = [(e.sentence, (e.start, e.end)) for e in distinct_examples(examples)]
    asks = [partial(model.translate, method=name) for name in NAMES]
    rounds = [[microseconds(ask, calls) for ask in asks] for _ in range(ROUNDS)]
    return dict(zip(NAMES, np.median(rounds, axis=0), strict=True))


def against_prior(model, examples):
    """The paper's view of `transfer`, and the bits that each method saves against `prior`."""
    own = {name: predict(model, examples, name) for name in model.methods}
    counts = model.contents.scorers["direct"].counts[0].counts
    is_rare = times_seen(model.contents.lexicon, counts, examples) < 3
    rows = [("bits saved against prior", "overall", "seen under 3 times")]
    for name in NAMES:
        saved = own["prior"].costs - own[name].costs
        rows.append((name, f"{saved.mean():.4f}", f"{saved[is_rare].mean():.4f}"))
    applies = own["transfer"].confidences != own["direct"].confidences
    lines = [table(rows, "<>>"), f"On the {applies.sum():,} words where transfer applies:"]
    for name in ("prior", "direct", "transfer") if applies.any() else ():
        likelihood, bits = own[name].likelihoods[applies].mean(), own[name].costs[applies].mean()
        lines.append(f"  {name}: mean likelihood {likelihood:.3f}, {bits:.3f} bits")
    return "\n".join(lines)


def costs_table(costs, times):
    rows = [("stage", "seconds", "MB added", "process's peak MB", "query µs", "99th percentile")]
    for name, (seconds, before, peak) in costs.items():
        query = [f"{value:.2f}" for value in times[name]] if name in times else ["", ""]
        rows.append((name, f"{seconds:.1f}", f"{peak - before:,.0f}", f"{peak:,.0f}", *query))
    return table(rows, "<>>>>>")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("examples", help="a table of sentence, start, end and targets")
    parser.add_argument("model", help="where the trained model is kept")
    parser.add_argument(
        "--only", choices=["costs", "likelihood"], help="the second needs the first"
    )
    parser.add_argument("--plot", metavar="FILE")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    path, examples = arguments.model, arguments.examples
    if arguments.only != "likelihood":
        model, costs = train(arguments.folder, arguments.threads)
        model.save(path)
        print(costs_table(costs, query_times(lexsel.load(path), examples)), end="\n\n")
    if arguments.only == "costs":
        return 0
    print(against_prior(lexsel.load(path), list(read_examples(examples))), end="\n\n")
    plot = ["--plot", arguments.plot] if arguments.plot else []
    return command(["evaluate", "--model", path, "--examples", examples, *plot])


if __name__ == "__main__":
    raise SystemExit(main())
