"""Checks and reads everything that a model is trained from."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment._lattice import MAX_LENGTH
from lexsel.errors import LexselError, as_list, check_number
from lexsel.files import StrPath
from lexsel.text.corpus import Corpus, concatenate
from lexsel.text.parallel_text import ParallelReader, ParallelSource, holds_both_sides
from lexsel.text.reading import read_corpus


@dataclass(frozen=True)
class ParallelText:
    """All the parallel corpora, joined, with words as written."""

    source: Corpus
    target: Corpus
    sentence_corpora: NDArray[np.int32]
    corpus_weights: NDArray[np.float64]

    def skipped(self) -> dict[str, int]:
        """How many pairs cannot be aligned, by reason."""
        lengths = np.diff([self.source.offsets, self.target.offsets])
        is_empty = lengths.min(axis=0) == 0
        is_long = ~is_empty & (lengths.max(axis=0) > MAX_LENGTH)
        reasons = {"a side is empty": is_empty, f"a side has over {MAX_LENGTH:,} tokens": is_long}
        return {reason: int(pairs.sum()) for reason, pairs in reasons.items() if pairs.any()}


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
    sources, targets = zip(*map(reader.read, corpora), strict=True)
    numbers = np.repeat(np.arange(len(corpora), dtype=np.int32), list(map(len, sources)))
    text = ParallelText(concatenate(sources), concatenate(targets), numbers, np.array(checked))
    if sum(text.skipped().values()) == len(numbers):
        raise LexselError(f"no sentence pair can be used: {', or '.join(text.skipped())}")
    return text


def add_files(reader: ParallelReader, corpus: Corpus, paths: Sequence[StrPath]) -> Corpus:
    """The corpus, followed by the text of these files."""
    read = partial(
        read_corpus, encoding=reader.encoding, threads=reader.threads, progress=reader.progress
    )
    return concatenate([corpus, *map(read, paths)]) if paths else corpus


def file_names(items: Iterable[object]) -> list[str]:
    """The names of the files among `items` and their pairs. Their folders may be private."""
    sides = [side for item in items for side in (item if isinstance(item, tuple) else [item])]
    return [Path(side).name for side in sides if isinstance(side, str | os.PathLike)]
