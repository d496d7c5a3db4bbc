from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexsel import LexselError
from tests.fuzzing.targets import TARGETS


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
@settings(max_examples=60)
@given(st.binary(min_size=15, max_size=47))
def test_any_bytes_give_sound_answers_or_a_clear_error(tmp_path, target, data):
    with suppress(LexselError):
        target(data, tmp_path / "input")


def test_a_determiner_that_is_no_form_is_refused(tmp_path):
    with pytest.raises(LexselError, match="determiners point outside"):
        TARGETS["model_file"](b"{ uun 1 2\r\nmo&on 4 \r\n", tmp_path / "input")


def test_weights_that_overflow_give_no_nan(tmp_path):
    TARGETS["aligner_file"](b"s}n 1\0\0\0\0\0\1\xb5\t 3 4\r\n", tmp_path / "input")
