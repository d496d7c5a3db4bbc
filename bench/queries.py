"""Times queries over distinct sentences, beside the NumPy line for H1.

python -m bench.queries LABELLED.tsv [--model MODEL]
"""

import argparse
import gc
import random
import subprocess
import sys
import time

import numpy as np

import lexsel
from lexsel.cli.display import table
from lexsel.text.dictionaries import read_examples

WORDS, SENSES, DIM, VOCABULARY = 20, 10, 300, 54_000
ROUNDS = 5


def distinct_examples(path):
    """One word from each sentence of about twenty words."""
    examples = [e for e in read_examples(path) if abs(len(e.sentence.split()) - WORDS) <= 4]
    random.Random(0).shuffle(examples)
    return list({example.sentence: example for example in examples}.values())


def numpy_h1(examples):
    """The fastest plain NumPy way to score ten senses, given words that are already split."""
    contexts = [(example.sentence.lower().split() * 2)[:WORDS] for example in examples]
    rows = {word: row for row, word in enumerate(dict.fromkeys(w for c in contexts for w in c))}
    matrix = np.random.default_rng(0).random((max(VOCABULARY, len(rows)), DIM), np.float32)

    def score(senses, context):
        return matrix[[rows[w] for w in senses]] @ matrix[[rows[w] for w in context]].sum(0)

    return score, [(contexts[n - 1][:SENSES], context) for n, context in enumerate(contexts)]


def microseconds(function, calls):
    times = []
    for arguments in calls:
        start = time.perf_counter_ns()
        function(*arguments)
        times.append(time.perf_counter_ns() - start)
    return np.percentile(times, [50, 99]) / 1e3


def seconds(function):
    times = []
    for _ in range(ROUNDS):
        gc.collect()
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
        del result
    return float(np.median(times))


def fresh_milliseconds(setup, statement):
    clock = "time.perf_counter()"
    program = f"import time; {setup}; start = {clock}; {statement}; print({clock} - start)"
    runs = [subprocess.check_output([sys.executable, "-c", program]) for _ in range(9)]
    return 1e3 * float(np.median([float(run) for run in runs]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", help="a table of sentence, start, end and targets")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    model, examples = lexsel.load(arguments.model), distinct_examples(arguments.examples)
    calls = [(e.sentence, e.sentence[e.start : e.end], 5) for e in examples]
    print(f"{len(calls):,} sentences, {len({call[1] for call in calls}):,} distinct words")

    contenders = {"NumPy H1": numpy_h1(examples), "translate": (model.translate, calls)}
    rounds = [[microseconds(*job) for job in contenders.values()] for _ in range(ROUNDS)]
    rows = [
        (f"{name}, median and 99th percentile", f"{median:.2f} and {slow:.2f} µs")
        for name, (median, slow) in zip(contenders, np.median(rounds, axis=0), strict=True)
    ]
    sentences, words, _ = zip(*calls * 40, strict=True)
    for threads in 1, 2:
        total = seconds(lambda n=threads: model.translate_batch(sentences, words, threads=n))
        rows.append((f"translate_batch, threads={threads}", f"{1e6 * total / len(words):.2f} µs"))
    glossed = sum(len(model.gloss(call[0])) for call in calls)
    total = seconds(lambda: [len(model.gloss(call[0], 5)) for call in calls])
    rows.append(("gloss, for each word", f"{1e6 * total / glossed:.2f} µs"))

    load = f"lexsel.load({arguments.model!r})"
    rows.append(("import numpy", f"{fresh_milliseconds('pass', 'import numpy'):.0f} ms"))
    first_load = fresh_milliseconds("import numpy", f"import lexsel; {load}")
    rows.append(("then import lexsel, and load", f"{first_load:.0f} ms"))
    load_alone = fresh_milliseconds("import lexsel; lexsel.load", load)
    rows.append(("of which load", f"{load_alone:.0f} ms"))
    print(table(rows, "<>"))


if __name__ == "__main__":
    main()
