"""From trained parameters to links."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment._lattice import MAX_LENGTH, Lattice, Tables
from lexsel.alignment._linking import LINK, find_links
from lexsel.alignment._symmetrize import METHODS
from lexsel.alignment.bitext import TOO_LONG, Bitext, Words
from lexsel.alignment.links import Links
from lexsel.alignment.parameters import Parameters
from lexsel.errors import check_choice, check_number
from lexsel.workspace import Workspace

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
    parameters: Parameters, words: Words, bitext: Bitext, rule: LinkRule, workspace: Workspace
) -> Links:
    """The links of every pair. One with an empty side, or over the length limit, has none."""
    _warn_of_long_pairs(bitext)
    stage = workspace.stage("Linking words", len(bitext))
    records, offsets = workspace.column(LINK), workspace.column(np.int64)
    offsets.extend(np.zeros(1))

    def collect(result: tuple[NDArray[Any], NDArray[np.int64]]) -> None:
        links, sizes = result
        offsets.extend(len(records) + np.cumsum(sizes))
        records.extend(links)
        stage.advance(len(sizes))

    workspace.reduce(_link_chunk, (parameters, words, rule), bitext.chunks(), collect)
    links = records.finish()
    return Links(offsets.finish(), links["source"], links["target"], links["probability"])


def _link_chunk(
    shared: tuple[Parameters, Words, LinkRule], chunk: Bitext
) -> tuple[NDArray[Any], NDArray[np.int64]]:
    parameters, words, rule = shared
    lattice, pairs = chunk.lattice(Tables(parameters), words)
    sizes = np.zeros(len(chunk), np.int64)
    links, sizes[pairs] = rule.apply(lattice, pairs)
    return links, sizes


def _warn_of_long_pairs(bitext: Bitext) -> None:
    if long := bitext.skipped().get(TOO_LONG):
        warnings.warn(
            f"{long.pairs:,} of {len(bitext):,} sentence pairs got no links because a side has "
            f"over {MAX_LENGTH:,} words (the first is line {long.first_line}); "
            "split them into sentences",
            stacklevel=2,
        )
