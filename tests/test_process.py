"""Faults of the process and its machine: kills, leaks, read-only folders and old CPUs."""

import gc
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import lexsel
from lexsel.memory import aligned_zeros
from lexsel.text.sentences import Sentences
from lexsel.vectors import _glove, _word2vec
from lexsel.vectors._cooccurrence import RECORD
from lexsel.vectors.settings import Settings
from lexsel.vectors.word2vec import cut_pieces, falling_rates, keep_chances

pytestmark = pytest.mark.unsanitized
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

WHOLE_JOB = """
import lexsel
from lexsel import _simd
text = ["the dog", "the cat", "a dog"] * 20, ["el perro", "el gato", "un perro"] * 20
model = lexsel.train([text], source_lang="qaa", target_lang="qab", dim=32, threads=1)
lexsel.train_vectors(text[0], "glove", dim=8, epochs=1).score(["dog"], ["the"])
print(_simd.active(), model.translate("a cat", "cat")[0].word)
"""


def python(program, *before, **environment):
    command = [*before, sys.executable, "-B", "-c", program]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_a_kill_during_a_save_leaves_the_earlier_file(model_path, tmp_path):
    (tmp_path / "out").write_text("earlier")
    # The system kills the process in the very write that passes this size.
    done = python(f"""
import resource, signal, lexsel
model = lexsel.load({str(model_path)!r})
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
model.save({str(tmp_path / "out")!r})
""")
    assert done.returncode == -signal.SIGXFSZ
    assert (tmp_path / "out").read_text() == "earlier"


def test_replacing_a_model_file_does_not_disturb_its_users(model_path, tmp_path):
    path = shutil.copy(model_path, tmp_path / "model")
    model = lexsel.load(path)
    before = model.gloss("fish by the wet bank")
    lexsel.load(Path(__file__).parent / "stored" / "model-1.lexsel").save(path)
    assert model.gloss("fish by the wet bank") == before != lexsel.load(path).gloss("wet bank")


def test_calls_leak_no_object(model):
    def call_all():
        for _ in range(2000):
            model.translate("wet bank", "bank", candidates=["banco"])
            model.gloss("A wet café bank.")
            model.explain("wet bank", "bank")
            model.translate_batch(["wet bank"], ["bank"], as_arrays=True)
            with pytest.raises(lexsel.LexselError):
                model.translate_batch(["wet bank"], ["dog"])

    counts = []
    for _ in range(2):
        call_all()
        gc.collect()
        counts.append(sys.getallocatedblocks())
    assert counts[1] - counts[0] < 200


@on_linux
def test_memory_is_flat_over_ten_million_calls(model_path):
    done = python(f"""
import pathlib, lexsel
translate = lexsel.load({str(model_path)!r}).translate
for calls in 10_000, 10_000_000:
    for _ in range(calls):
        translate("wet bank", "bank", 1)
    print(pathlib.Path("/proc/self/status").read_text())
""")
    before, after = map(int, re.findall(r"RssAnon:\s*(\d+) kB", done.stdout))
    assert after - before < 1000


def test_the_baseline_kernels_do_the_whole_job():
    assert python(WHOLE_JOB, LEXSEL_SIMD="baseline").stdout.split() == ["baseline", "gato"]


@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"), reason="needs qemu-user"
)
def test_a_cpu_without_avx_gets_the_baseline_kernels():
    done = python(WHOLE_JOB, "qemu-x86_64", "-cpu", "Nehalem", OPENBLAS_CORETYPE="Nehalem")
    assert done.stdout.split() == ["baseline", "gato"]


def test_counts_and_offsets_beyond_32_bits():
    counts = np.array([2**32 + 5, 5])
    assert keep_chances(counts, 1e-3)[0] / 2**32 == pytest.approx(1e-3**0.5 + 1e-3)
    assert _word2vec.alias_table(counts**0.75)[1, 0] < 10_000
    pieces = cut_pieces(np.array([0, 3 * 10**9, 6 * 10**9]))
    rates = falling_rates(pieces[:, 1] - pieces[:, 0], 1, Settings(epochs=1, rate=1))
    assert rates[pieces[:, 0] == 3 * 10**9] == pytest.approx([0.5])
    text = Sentences(np.broadcast_to(np.uint32(7), 2**32 + 5), np.array([0, 2**32, 2**32 + 5]))
    assert text.part(1, 2).tokens.tolist() == [7] * 5


@on_linux
@pytest.mark.parametrize("method", ["skipgram", "cbow", "glove"])
def test_row_eight_million_of_300_dimensions_is_trained(method, tmp_path):
    last = 8_000_000
    # A sparse file, which takes room only where it is written.
    weights = np.memmap(tmp_path / "weights", np.float32, "w+", shape=(2, last + 1, 304))
    weights[:, last, :300] = 0.01
    if method == "glove":
        scalars = aligned_zeros((2, last + 1, 3), np.float32)
        scalars[:, last] = 1
        _glove.train(weights, scalars, 300, np.array([(last, last, 5, 1)], RECORD), False, 0.05)
    else:
        noise = np.full((last + 1, 2), [0, last], np.uint32)
        tokens, keep = np.full(9, last, np.uint32), np.array([2**32 - 1], np.uint32)
        sampler = _word2vec.Sampler(tokens, np.array([0, 9]), keep, noise, 2, 2)
        worker = _word2vec.Worker(sampler, weights, 300, method == "cbow", 1)
        worker.train(np.array([[0, 9, 0]]), np.ones(1, np.uint64), np.full(1, 0.05))
    assert (weights[:, last, :300] != np.float32(0.01)).all()
