import errno
import math
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from lexsel import LexselError, Vectors, train_vectors
from lexsel.vectors.settings import METHODS
from tests.vectors.made_up import topic_sentences

TOPICS = topic_sentences()


class StopError(Exception):
    pass


@pytest.fixture(params=METHODS)
def method(request):
    return request.param


@pytest.mark.parametrize("threads", [1, 2])
def test_planted_topics_are_found_as_the_loss_falls(method, threads, simd_level, capfd):
    vectors = train_vectors(TOPICS, method, dim=20, sample=0, threads=threads)
    assert vectors.matrix.shape == (40, 20)
    for word, neighbours in zip(vectors.words, vectors.nearest(vectors.words, k=3), strict=True):
        assert {other[:2] for other, _ in neighbours} == {word[:2]}
    assert len(vectors.losses) == (15 if method == "glove" else 5)
    assert 0 < vectors.losses[-1] < vectors.losses[0]
    assert sys.float_info.min / 4 > 0
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("method", ["skipgram", "cbow"])
def test_the_loss_is_a_true_mean(method, threads):
    untrained = train_vectors(TOPICS, method, rate=1e-9, negatives=7, epochs=2, threads=threads)
    assert untrained.losses == pytest.approx([8 * math.log(2)] * 2, rel=1e-6)


def test_files_strings_and_one_pass_iterators_train_alike(tmp_path, method):
    lines = [" ".join(sentence) for sentence in TOPICS]
    for name, part in {"all": lines, "start": lines[:700], "end": lines[700:]}.items():
        (tmp_path / name).write_text("\n".join(part))
    sources = [iter(TOPICS), lines, str(tmp_path / "all"), [tmp_path / "start", tmp_path / "end"]]
    expected = train_vectors(TOPICS, method, dim=8, epochs=3, threads=1)
    for source in sources:
        vectors = train_vectors(source, method, dim=8, epochs=3, threads=1)
        assert (vectors.words, vectors.losses) == (expected.words, expected.losses)


def test_raw_text_is_folded_and_tokens_are_kept():
    assert train_vectors(["The cat the CAT"], min_count=1).words == ["the", "cat"]
    assert train_vectors(["The cat,"], min_count=1, tokenized=True).words == ["The", "cat,"]
    assert train_vectors([["New York", "The"]], min_count=1).words == ["New York", "The"]


def test_every_token_of_a_long_sentence_is_trained(method):
    sentence = [[f"w{n}" for n in range(13_000)]]
    options = {"dim": 4, "min_count": 1, "epochs": 3, "threads": 1}
    untrained = train_vectors(sentence, method, rate=1e-9, **options)
    trained = train_vectors(sentence, method, **options)
    assert (trained.matrix != untrained.matrix).any(1).all()


@pytest.mark.parametrize("text", ["a a a a a a", "a b " * 50])
def test_tiny_texts_give_finite_vectors_on_many_threads(method, text):
    vectors = train_vectors([text], method, epochs=3, threads=8)
    assert np.isfinite(vectors.matrix).all()
    assert all(loss > 0 for loss in vectors.losses)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (["one two"], {}, "min_count=5"),
        ([], {}, "no words"),
        (["a", "b"], {"min_count": 1}, "no two words in one sentence"),
        (["a b " * 5000], {"rate": 1e6}, r"diverged in epoch \d"),
        (TOPICS, {"dim": 10**12}, "dim must be"),
        (TOPICS, {"window": 0}, "window must be"),
        (TOPICS, {"rate": math.nan}, "rate must be"),
        (TOPICS, {"threads": 0}, "threads must be"),
    ],
)
def test_hopeless_input_gets_a_clear_error(method, text, options, message):
    with pytest.raises(LexselError, match=message):
        train_vectors(text, method, **options)


def test_a_seed_gives_the_same_bytes_in_another_process(tmp_path):
    (tmp_path / "text").write_text("\n".join(map(" ".join, TOPICS)))
    script = (
        "import lexsel, sys\n"
        f"for method in {METHODS}:\n"
        "    vectors = lexsel.train_vectors(sys.argv[1], method, dim=8, seed=7, threads=1)\n"
        "    vectors.save(sys.argv[1] + method)\n"
        "assert not {'faiss', 'numba'} & set(sys.modules)"
    )
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    subprocess.run([sys.executable, "-c", script, tmp_path / "text"], env=environment, check=True)
    for method in METHODS:
        theirs = Vectors.load(tmp_path / f"text{method}").matrix
        for seed in (7, 8):
            ours = train_vectors(TOPICS, method, dim=8, seed=seed, threads=1).matrix
            assert np.array_equal(ours, theirs) == (seed == 7)


def test_glove_is_the_same_on_any_number_of_threads():
    runs = [train_vectors(TOPICS, "glove", dim=8, epochs=3, threads=n) for n in (1, 2, 3, 8)]
    assert len({(run.matrix.tobytes(), run.losses) for run in runs}) == 1


def test_a_resumed_run_equals_an_unbroken_one(tmp_path, method):
    options = {"dim": 8, "epochs": 4, "threads": 1}
    path, epochs_run = tmp_path / "run", []

    def stop_once(epoch, loss):
        epochs_run.append(epoch)
        if epoch == 2:
            raise StopError

    with pytest.raises(StopError):
        train_vectors(TOPICS, method, checkpoint=path, on_epoch=stop_once, **options)
    resumed = train_vectors(TOPICS, method, checkpoint=path, on_epoch=stop_once, **options)
    unbroken = train_vectors(TOPICS, method, **options)
    assert epochs_run == [1, 2, 3, 4]
    assert (resumed.matrix.tobytes(), resumed.losses) == (
        unbroken.matrix.tobytes(),
        unbroken.losses,
    )


def test_another_run_cannot_use_or_overwrite_a_checkpoint(tmp_path):
    path = tmp_path / "run"
    train_vectors(TOPICS, dim=8, epochs=1, checkpoint=path)
    saved = path.read_bytes()
    with pytest.raises(LexselError, match=r"another run \(dim 8, not 9\)"):
        train_vectors(TOPICS, dim=9, epochs=1, checkpoint=path)
    with pytest.raises(LexselError, match=r"another run \(corpus"):
        train_vectors(TOPICS[1:], dim=8, epochs=1, checkpoint=path)
    assert path.read_bytes() == saved


def test_a_full_disk_stops_training_and_leaves_no_file(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="No space"):
        train_vectors(TOPICS, "glove", dim=8, checkpoint=tmp_path / "run")
    assert not list(tmp_path.iterdir())


def test_the_callers_exception_arrives_and_no_thread_is_left(method):
    def sentences():
        yield from TOPICS
        raise StopError

    def progress(stage, done, total):
        if stage != "Reading" and done:
            raise StopError

    before = threading.enumerate()
    with pytest.raises(StopError):
        train_vectors(sentences(), method, threads=2)
    with pytest.raises(StopError):
        train_vectors(TOPICS, method, threads=2, progress=progress)
    assert threading.enumerate() == before


def test_progress_reaches_its_total(method):
    reports = []
    train_vectors(TOPICS, method, dim=8, epochs=2, progress=lambda *report: reports.append(report))
    stage, done, total = reports[-1]
    assert (stage, done) == ("Training vectors", total)


def test_ctrl_c_stops_the_command_and_keeps_the_earlier_file(tmp_path, method):
    text, output = Path(tmp_path, "text"), Path(tmp_path, "out.vec")
    text.write_text("\n".join(map(" ".join, TOPICS)))
    output.write_text("earlier")
    command = [sys.executable, "-m", "lexsel", "vectors", "train", text, "-o", output]
    command += ["--method", method, "--epochs", "100000", "--threads", "2"]

    def hear_ctrl_c():  # Background jobs inherit it as ignored.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=hear_ctrl_c) as process:
        assert process.stderr.readline().startswith(b"epoch 1")
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert (process.returncode, output.read_text()) == (130, "earlier")
