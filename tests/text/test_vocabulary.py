import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsel.text._vocabulary import Vocabulary

words = st.text(max_size=4) | st.text("a\0é", max_size=20)


@given(st.lists(words, max_size=60), st.lists(words))
def test_agrees_with_a_dict(added, asked):
    ids = {word: index for index, word in enumerate(dict.fromkeys(added))}
    built = Vocabulary(added)
    stored = Vocabulary.from_array(built.to_array())
    for vocabulary in built, stored, pickle.loads(pickle.dumps(built)):
        assert list(vocabulary) == list(ids)
        assert vocabulary.find_all(added + asked).tolist() == [
            ids.get(word, -1) for word in added + asked
        ]


def test_merging_and_taking():
    vocabulary = Vocabulary(["a", "b"])
    assert vocabulary.add_all(Vocabulary(["c", "a"])).tolist() == [2, 0]
    assert list(vocabulary.take([2, 0])) == ["c", "a"]
    with pytest.raises(IndexError):
        vocabulary.take([3])


@pytest.mark.parametrize(
    ("stored", "problem"),
    [(b"a\xffb", "cut short"), (b"a\xffa\xff", "twice"), (b"\xc3\xff", "decode")],
)
def test_damaged_bytes_are_refused(stored, problem):
    with pytest.raises(ValueError, match=problem):
        Vocabulary.from_array(np.frombuffer(stored, np.uint8))
