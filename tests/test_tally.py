from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsel import tally
from lexsel._tally import COUNT
from lexsel.tally import Tally, count_keys
from lexsel.workspace import Workspace

keys = st.integers(0, 40) | st.integers(0, 2**63 - 1)


@given(st.lists(st.lists(st.tuples(keys, st.integers(0, 2**40)), max_size=60), max_size=5))
def test_counts_add_up_beyond_32_bits(parts):
    table, expected = Tally("keys", Workspace()), Counter()
    for part in parts:
        table.add(np.array(part, COUNT))
        for key, count in part:
            expected[key] += count
    assert list(zip(*table.drain_sorted(), strict=True)) == sorted((+expected).items())


def test_a_full_table_drops_rare_keys_and_accounts_for_them(monkeypatch):
    monkeypatch.setattr(tally, "LEAST_KEYS", 0)
    drawn = (10**6) ** np.random.default_rng(0).random((50, 4000))
    dropped = []
    table = Tally("words", Workspace(memory="1M"), dropped.append)

    def add_all():
        for part in drawn.astype(int):
            table.add(count_keys(part))

    with pytest.warns(UserWarning, match="the rarest words were pruned") as caught:
        add_all()
    found, counts = table.drain_sorted()
    assert len(caught) == 1
    assert len(found) <= 10**6 // tally.BUDGET_PER_KEY
    assert counts[:20].tolist() == np.bincount(drawn.astype(int).ravel())[1:21].tolist()
    assert counts.sum() + np.concatenate(dropped)["count"].sum() == drawn.size
