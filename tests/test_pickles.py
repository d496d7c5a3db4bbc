"""What came from one of our files pickles as a reference to it, and all else by value."""

import multiprocessing
import pickle
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

import lexsel
from lexsel import LexselError
from lexsel.storage import reopen

STORED = Path(__file__).parent / "stored"
KINDS = {
    "model": (lexsel.load, lambda model: model.translate("wet bank", "bank")),
    "vectors": (lexsel.Vectors.load, lambda vectors: (vectors.words, vectors.matrix.tolist())),
    "aligner": (lexsel.Aligner.load, lambda aligner: aligner.align("river dog", "río perro")),
}


@pytest.fixture(params=KINDS)
def stored(request, tmp_path):
    load, ask = KINDS[request.param]
    path = Path(shutil.copy(STORED / f"{request.param}-1.lexsel", tmp_path))
    return path, load(path), ask


def test_a_pickle_is_small_and_each_process_loads_once(stored):
    path, loaded, ask = stored
    data = pickle.dumps(loaded)
    assert len(data) < 400 + len(str(path))
    assert pickle.loads(data) is pickle.loads(data)
    assert ask(pickle.loads(data)) == ask(loaded)


def test_what_has_lost_its_file_goes_by_value(stored):
    path, loaded, ask = stored
    path.unlink()
    assert ask(pickle.loads(pickle.dumps(loaded))) == ask(loaded)


def test_a_pickle_never_takes_another_file_for_its_own(tmp_path):
    path = tmp_path / "vectors"
    lexsel.Vectors(["a"], [[1]]).save(path)
    loaded = lexsel.Vectors.load(path)
    data = pickle.dumps(loaded)
    lexsel.Vectors(["a"], [[2]]).save(path)
    assert pickle.loads(pickle.dumps(loaded))["a"] == 1
    for _ in "changed", "missing":
        reopen.cache_clear()
        with pytest.raises(LexselError, match="missing here or has changed"):
            pickle.loads(data)
        path.unlink(missing_ok=True)


def test_a_limit_and_losses_survive():
    first = lexsel.Vectors.load(STORED / "vectors-1.lexsel", limit=1)
    assert pickle.loads(pickle.dumps(first)).words == ["sol"]
    trained = lexsel.train_vectors(["a b"] * 9, dim=2)
    trained.nearest("a")
    assert pickle.loads(pickle.dumps(trained)).losses == trained.losses


def test_the_starter_and_a_glossary_reach_a_new_process():
    model = lexsel.load().with_glossary({"widget": "chisme"})
    data = pickle.dumps(model)
    assert len(data) < 20_000
    assert b"en-es.lexsel" not in data
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        glosses = pool.submit(model.gloss, "A widget by the river.").result()
    assert glosses == model.gloss("A widget by the river.")
