import pickle
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
from safetensors.numpy import load_file

import lexsel
from lexsel import LexselError
from lexsel.model.contents import FORMAT


def test_the_file_is_plain_safetensors_with_no_folder_names(model, model_path, world):
    assert "model.lexicon.menu_costs" in load_file(model_path)
    assert model.contents.sources == ("source", "target", "dictionary")
    assert str(world.source.parent).encode() not in model_path.read_bytes()


def test_a_model_pickles(model):
    copy = pickle.loads(pickle.dumps(model))
    assert copy.translate("wet bank", "bank") == model.translate("wet bank", "bank")


@pytest.mark.parametrize("keep", [0, 5, 200, -16])
def test_a_cut_file_is_refused(model_path, tmp_path, keep):
    (tmp_path / "cut").write_bytes(model_path.read_bytes()[:keep])
    with pytest.raises(LexselError, match=r"cut .*damaged"):
        lexsel.load(tmp_path / "cut")


def corruptions(array):
    yield array[:-1]
    yield array.astype(np.float64)
    yield array.reshape(1, -1, 1)
    if array.size:
        limits = np.iinfo(array.dtype) if array.dtype.kind in "iu" else None
        for value in (limits.max, limits.min) if limits else (np.nan, 3e38):
            changed = array.copy()
            changed.flat[array.size // 2] = value
            yield changed


def test_corrupt_arrays_with_a_right_checksum_are_refused_or_harmless(model, model_path, tmp_path):
    with FORMAT.open(model_path) as (arrays, tree):
        pass
    text = " ".join(model.contents.lexicon.source.forms)
    refusals = 0
    for name, array in arrays.items():
        for corrupt in corruptions(array):
            FORMAT.save(tmp_path / "corrupt", {**arrays, name: corrupt}, tree)
            refusals += 1
            with suppress(LexselError):
                loaded = lexsel.load(tmp_path / "corrupt")
                refusals -= 1
                for method in loaded.methods:
                    for gloss in loaded.gloss(text, method=method):
                        assert all(0 <= share <= 1 for _, share in gloss.translations), name
    assert refusals > 3 * len(arrays)


def test_queries_import_nothing_heavy_and_survive_a_fork(model_path):
    program = f"""
import os, sys, lexsel
model = lexsel.load({str(model_path)!r})
answer = model.translate_batch(["wet bank"] * 5000, ["bank"] * 5000, threads=2)
assert not {{"faiss", "numba", "scipy", "simplemma"}} & set(sys.modules)
assert sys.float_info.min / 4 > 0
if os.fork():
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
assert model.translate_batch(["wet bank"] * 5000, ["bank"] * 5000, threads=2) == answer
"""
    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == 0


def test_a_full_disk_leaves_the_earlier_file(model_path, tmp_path):
    (tmp_path / "out").write_text("earlier")
    program = f"""
import resource, lexsel
model = lexsel.load({str(model_path)!r})
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
model.save({str(tmp_path / "out")!r})
"""
    done = subprocess.run([sys.executable, "-B", "-c", program], capture_output=True, text=True)
    assert "OSError" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
