"""How each tool is asked to go from one tokenized text file to word2vec binary vectors.

STANFORD_GLOVE names Stanford's `glove` program, with the other three beside it. PWORD2VEC names
Intel's pWord2Vec.
"""

import importlib.util
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from bench.measure import Usage, in_sequence, measure
from lexsel.files import read_lines

MIN_COUNT = 5
SAMPLE = 1e-3
X_MAX = 10
RATES = {"skipgram": 0.025, "cbow": 0.05, "glove": 0.05}
TITLES = {"skipgram": "skip-gram", "cbow": "CBOW", "glove": "GloVe"}

GENSIM_SCRIPT = """
from gensim.models import Word2Vec
Word2Vec(**{settings!r}).wv.save_word2vec_format({output!r}, binary=True)
"""


@dataclass(frozen=True)
class Job:
    method: str
    dim: int
    window: int
    epochs: int
    negatives: int = 5
    threads: int = 2


def usual_job(method: str, dim: int) -> Job:
    return Job(method, dim, 10, 15) if method == "glove" else Job(method, dim, 5, 5)


def tokenized_lines(path: Path) -> Iterator[str]:
    """Lower-case words between spaces, which every tool reads alike."""
    return (" ".join(re.findall(r"\w+", line.lower())) + "\n" for line in read_lines(path))


def flags(prefix: str, **values: object) -> list[object]:
    """Spell keyword arguments as command-line options."""
    return [x for name, value in values.items() for x in (prefix + name.replace("_", "-"), value)]


def run_lexsel(job: Job, text: Path, output: Path) -> Usage:
    shared = {"rate": RATES[job.method], "sample": SAMPLE, "x_max": X_MAX, "min_count": MIN_COUNT}
    options = flags("--", output=output, **asdict(job), **shared)
    return measure(
        [sys.executable, "-m", "lexsel", "vectors", "train", text, "--tokenized", *options]
    )


def run_gensim(job: Job, text: Path, output: Path) -> Usage:
    settings = {
        "corpus_file": str(text),
        "sg": int(job.method == "skipgram"),
        "vector_size": job.dim,
        "window": job.window,
        "epochs": job.epochs,
        "negative": job.negatives,
        "workers": job.threads,
        "alpha": RATES[job.method],
        "sample": SAMPLE,
        "min_count": MIN_COUNT,
    }
    script = GENSIM_SCRIPT.format(settings=settings, output=str(output))
    return measure([sys.executable, "-c", script])


def run_pword2vec(job: Job, text: Path, output: Path) -> Usage:
    options = flags(
        "-",
        train=text,
        output=output,
        binary=1,
        size=job.dim,
        window=job.window,
        batch_size=2 * job.window + 1,
        iter=job.epochs,
        negative=job.negatives,
        threads=job.threads,
        alpha=RATES[job.method],
        sample=SAMPLE,
        min_count=MIN_COUNT,
        debug=0,
    )
    return measure([os.environ["PWORD2VEC"], *options])


def run_stanford(job: Job, text: Path, output: Path) -> Usage:
    programs = Path(os.environ["STANFORD_GLOVE"]).parent
    with tempfile.TemporaryDirectory(dir=output.parent) as folder:
        names = ("words", "counts", "shuffled", "spill", "model")
        words, counts, shuffled, spill, model = (Path(folder, name) for name in names)
        count = flags("-", vocab_file=words, window_size=job.window, overflow_file=spill)
        fit = flags(
            "-",
            vocab_file=words,
            input_file=shuffled,
            save_file=model,
            binary=1,
            vector_size=job.dim,
            iter=job.epochs,
            threads=job.threads,
            eta=RATES[job.method],
            x_max=X_MAX,
        )
        steps = [
            measure([programs / "vocab_count", "-min-count", MIN_COUNT], text, words),
            measure([programs / "cooccur", "-memory", 4, *count], text, counts),
            measure([programs / "shuffle", "-memory", 4, "-temp-file", spill], counts, shuffled),
            measure([programs / "glove", *fit]),
        ]
        _convert_stanford(words, model.with_suffix(".bin"), job.dim, output)
    return in_sequence(steps)


def _convert_stanford(vocabulary: Path, model: Path, dim: int, output: Path) -> None:
    """Write word plus context vectors. This is not timed."""
    words = [line.split()[0] for line in vocabulary.read_bytes().splitlines()]
    matrix = np.fromfile(model).reshape(2, len(words), dim + 1).sum(0)[:, :dim].astype("<f4")
    rows = (b"%b %b\n" % (word, row.tobytes()) for word, row in zip(words, matrix, strict=True))
    output.write_bytes(b"%d %d\n" % matrix.shape + b"".join(rows))


@dataclass(frozen=True)
class Tool:
    run: Callable[[Job, Path, Path], Usage]
    methods: tuple[str, ...]
    installed: bool


TOOLS = {
    "lexsel": Tool(run_lexsel, tuple(RATES), True),
    "gensim": Tool(run_gensim, ("skipgram", "cbow"), bool(importlib.util.find_spec("gensim"))),
    "pWord2Vec": Tool(run_pword2vec, ("skipgram",), "PWORD2VEC" in os.environ),
    "Stanford": Tool(run_stanford, ("glove",), "STANFORD_GLOVE" in os.environ),
}
