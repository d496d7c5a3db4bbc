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
