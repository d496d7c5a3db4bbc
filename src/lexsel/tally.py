"""Tables of counts that stay within the memory budget."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsel._tally import COUNT, KeyCounts
from lexsel.workspace import Workspace

# A key takes some 30 bytes here, and several times that in the estimates that follow.
BUDGET_PER_KEY = 256
LEAST_KEYS = 250_000


class Tally:
    """Adds up `COUNT` records. When full, it drops keys up to the median count, and says so."""

    def __init__(
        self,
        name: str,
        workspace: Workspace,
        on_drop: Callable[[NDArray[Any]], object] = lambda _: None,
    ) -> None:
        self._name = name
        self._workspace = workspace
        self._on_drop = on_drop
        self._limit = max(workspace.memory // BUDGET_PER_KEY, LEAST_KEYS)
        self._table = KeyCounts()

    def add(self, records: NDArray[Any]) -> None:
        self._table.add(records)
        while len(self._table) > self._limit:
            self._workspace.report_loss(f"the rarest {self._name} were pruned")
            records = self.drain()
            is_rare = records["count"] <= np.median(records["count"])
            self._on_drop(records[is_rare])
            self._table.add(records[~is_rare])

    def drain(self) -> NDArray[Any]:
        """Empties the table, and gives each key once, in no particular order."""
        table, self._table = self._table, KeyCounts()
        return table.to_array()

    def drain_sorted(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Empties the table, and gives its keys in order and their counts."""
        records = self.drain()
        order = np.argsort(records["key"])
        return records["key"][order].view(np.int64), records["count"][order]


def merged(records: NDArray[Any]) -> NDArray[Any]:
    """The `COUNT` records with each key once."""
    table = KeyCounts()
    table.add(records)
    return table.to_array()


def count_keys(keys: NDArray[np.integer]) -> NDArray[Any]:
    """A `COUNT` for each distinct key."""
    records = np.empty(len(keys), COUNT)
    records["key"], records["count"] = keys, 1
    return merged(records)
