"""From trained parameters to links."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment._lattice import MAX_LENGTH, Lattice, Tables
from lexsel.alignment._linking import LINK, find_links
from lexsel.alignment._symmetrize import METHODS
from lexsel.alignment.bitext import Bitext
from lexsel.alignment.links import Links
from lexsel.errors import check_choice, check_number
from lexsel.parallel import for_each
from lexsel.progress import Progress, Stage

METHOD = "posterior"
THRESHOLD = 0.5


@dataclass(frozen=True)
class LinkRule:
    """How posteriors become links. Only the method "posterior" uses `threshold` and `attach`."""

    method: str = METHOD
    threshold: float = THRESHOLD
    attach: bool = True

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        check_number("threshold", self.threshold, 0.001, 1)

    def apply(
        self, lattice: Lattice, pairs: NDArray[np.int64]
    ) -> tuple[NDArray[Any], NDArray[np.int64]]:
        """The `LINK`s of some sentence pairs, and how many each pair has."""
        attach = self.attach and self.method == "posterior"
        return find_links(lattice, pairs, METHODS.index(self.method), self.threshold, attach)


def decode(
    tables: Tables, bitext: Bitext, rule: LinkRule, threads: int, progress: Progress | None
) -> Links:
    """The links of every pair. One with an empty side, or over the length limit, has none."""
    _warn_of_long_pairs(bitext)
    stage = Stage(progress, "Linking words", len(bitext.alignable))
    sizes = np.zeros(len(bitext) + 1, np.int64)
    records = bytearray()  # Grows in place, where joining the chunks would hold them twice.

    def link(pairs: NDArray[np.int64]) -> tuple[NDArray[Any], int]:
        links, sizes[pairs + 1] = rule.apply(bitext.lattice(tables, pairs), pairs)
        return links, len(pairs)

    def collect(result: tuple[NDArray[Any], int]) -> None:
        links, pair_count = result
        records.extend(links.data)
        stage.advance(pair_count)

    for_each(link, bitext.chunks(bitext.alignable), threads, collect)
    links = np.frombuffer(records, LINK)
    return Links(np.cumsum(sizes), links["source"], links["target"], links["probability"])


def _warn_of_long_pairs(bitext: Bitext) -> None:
    too_long = np.flatnonzero(bitext.lengths.max(axis=0) > MAX_LENGTH)
    if len(too_long):
        warnings.warn(
            f"{len(too_long):,} of {len(bitext):,} sentence pairs got no links because a side has "
            f"over {MAX_LENGTH:,} words (the first is line {too_long[0] + 1}); "
            "split them into sentences",
            stacklevel=2,
        )
