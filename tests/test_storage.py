import numpy as np
import pytest

from lexsel import LexselError
from lexsel.storage import Format

SAMPLE = Format("sample", 1)
ARRAYS = {"rows": np.arange(6, dtype=np.float32).reshape(2, 3), "none": np.zeros((0, 4), np.int8)}


def read(format_, path):
    with format_.open(path) as contents:
        return contents


@pytest.fixture
def path(tmp_path):
    SAMPLE.save(tmp_path / "file", ARRAYS, {"name": "é"})
    return tmp_path / "file"


def test_round_trip(path):
    arrays, metadata = read(SAMPLE, path)
    assert metadata == {"name": "é"}
    for name, array in ARRAYS.items():
        np.testing.assert_array_equal(arrays[name], array, strict=True)


def test_every_cut_and_every_changed_byte_is_noticed(path):
    whole = path.read_bytes()
    for position in range(len(whole)):
        changed = whole[:position] + bytes([whole[position] ^ 1]) + whole[position + 1 :]
        for damaged in whole[:position], changed:
            path.write_bytes(damaged)
            with pytest.raises(LexselError):
                read(SAMPLE, path)


def test_another_kind_or_a_later_version_is_named(path):
    with pytest.raises(LexselError, match="is a lexsel sample file, not a model"):
        read(Format("model", 1), path)
    with pytest.raises(LexselError, match="upgrade"):
        read(Format("sample", 0), path)


def test_saving_over_a_mapped_file_does_not_disturb_it(path):
    arrays, _ = read(SAMPLE, path)
    SAMPLE.save(path, {"rows": np.zeros(1, np.uint8)}, {})
    np.testing.assert_array_equal(arrays["rows"], ARRAYS["rows"])
