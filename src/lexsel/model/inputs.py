"""Checks and reads everything that a model is trained from."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment.bitext import Bitext
from lexsel.errors import LexselError, as_list, check_number
from lexsel.text.corpus import Corpus, CorpusBuilder
from lexsel.text.parallel_text import ParallelReader, ParallelSource, holds_both_sides


@dataclass(frozen=True)
class ParallelText:
    """All the parallel corpora, joined, with words as written."""

    source: Corpus
    target: Corpus
    corpus_ends: tuple[int, ...]
    corpus_weights: NDArray[np.float64]

    def skipped(self) -> dict[str, int]:
        """How many pairs cannot be aligned, by reason."""
        found = Bitext(self.source, self.target).skipped()
        return {reason: skipped.pairs for reason, skipped in found.items()}


def list_corpora(corpora: object) -> list[ParallelSource]:
    """Takes a lone file, or a lone tuple of two sides' files, for a list of one."""
    items = as_list(corpora)
    if not items:
        raise LexselError("training needs at least one parallel corpus")
    is_side = [isinstance(item, str | os.PathLike) and not holds_both_sides(item) for item in items]
    return [corpora] if isinstance(corpora, tuple) and is_side == [True, True] else items


def read_corpora(
    reader: ParallelReader, corpora: Sequence[ParallelSource], weights: Iterable[float] | None
) -> ParallelText:
    weights = [1.0] * len(corpora) if weights is None else as_list(weights)
    if len(weights) != len(corpora):
        raise LexselError(f"there are {len(corpora)} corpora but {len(weights)} weights")
    checked = [check_number("a corpus's weight", weight, 1e-6, 1e6) for weight in weights]
    workspace = reader.reader.workspace
    builders, sizes = (CorpusBuilder(workspace), CorpusBuilder(workspace)), []
    for sides in map(reader.read, corpora):
        sizes.append(len(sides[0]))
        for builder, side in zip(builders, sides, strict=True):
            builder.add(side, side.vocabulary)
    source, target = (builder.build() for builder in builders)
    text = ParallelText(source, target, tuple(accumulate(sizes)), np.array(checked))
    if sum(text.skipped().values()) == len(source):
        raise LexselError(f"no sentence pair can be used: {', or '.join(text.skipped())}")
    return text


def file_names(items: Iterable[object]) -> list[str]:
    """The names of the files among `items` and their pairs. Their folders may be private."""
    sides = [side for item in items for side in (item if isinstance(item, tuple) else [item])]
    return [Path(side).name for side in sides if isinstance(side, str | os.PathLike)]
