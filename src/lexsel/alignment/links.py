"""The links of many sentence pairs, as flat arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import overload

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment._linking import format_links
from lexsel.files import StrPath, create_binary
from lexsel.parallel import spans

PAIRS_PER_BLOCK = 2000


@dataclass(frozen=True, eq=False, repr=False)
class Links(Sequence[list[tuple[int, int]]]):
    """`links[n]` is the sorted list of pair n's (source position, target position), from zero.

    In the flat arrays, those are the items from `offsets[n]` up to `offsets[n + 1]`.
    """

    offsets: NDArray[np.int64]
    source: NDArray[np.uint16]
    target: NDArray[np.uint16]
    probability: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @overload
    def __getitem__(self, index: int) -> list[tuple[int, int]]: ...
    @overload
    def __getitem__(self, index: slice) -> list[list[tuple[int, int]]]: ...
    def __getitem__(self, index: int | slice) -> Sequence[object]:
        if isinstance(index, slice):
            return [self[pair] for pair in range(len(self))[index]]
        return self._pairs(self._items(index))

    def __iter__(self) -> Iterator[list[tuple[int, int]]]:
        for start, stop in spans(len(self), PAIRS_PER_BLOCK):
            offsets = self.offsets[start : stop + 1]
            links = self._pairs(slice(offsets[0], offsets[-1]))
            yield from (links[a:b] for a, b in pairwise((offsets - offsets[0]).tolist()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Links | list) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<Links: {len(self.source):,} in {len(self):,} sentence pairs>"

    def probabilities(self, index: int) -> dict[tuple[int, int], float]:
        """The links of one pair, each with its probability."""
        return dict(zip(self[index], self.probability[self._items(index)].tolist(), strict=True))

    def write(self, path: StrPath, *, probabilities: bool = False) -> None:
        """Writes a line for each pair, of `i-j` or `i-j:probability`; "-" is standard output."""
        shown = self.probability if probabilities else None
        with create_binary(path) as file:
            for start, stop in spans(len(self), PAIRS_PER_BLOCK):
                offsets = self.offsets[start : stop + 1]
                file.write(format_links(offsets, self.source, self.target, shown))

    def _pairs(self, items: slice) -> list[tuple[int, int]]:
        return list(zip(self.source[items].tolist(), self.target[items].tolist(), strict=True))

    def _items(self, index: int) -> slice:
        pair = range(len(self))[index]
        return slice(self.offsets[pair], self.offsets[pair + 1])
