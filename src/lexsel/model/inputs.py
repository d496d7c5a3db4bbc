"""Checks and reads everything that a model is trained from."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lexsel.errors import LexselError, check_number
from lexsel.files import StrPath
from lexsel.progress import Progress
from lexsel.text.corpus import Corpus, concatenate
from lexsel.text.reading import TextSource, read_bitext, read_corpus

Bitext: TypeAlias = tuple[TextSource, TextSource]
"""The source side and the target side, each a file or an iterable of sentences."""


@dataclass(frozen=True)
class ParallelText:
    """All the parallel corpora, joined, with words as written."""

    source: Corpus
    target: Corpus
    sentence_corpora: NDArray[np.int32]
    corpus_weights: NDArray[np.float64]


@dataclass(frozen=True)
class Reader:
    encoding: str
    threads: int
    progress: Progress | None

    def parallel_text(
        self, corpora: Sequence[Bitext], weights: Sequence[float] | None
    ) -> ParallelText:
        weights = [1.0] * len(corpora) if weights is None else list(weights)
        if len(weights) != len(corpora):
            raise LexselError(f"there are {len(corpora)} corpora but {len(weights)} weights")
        checked = [check_number("a corpus's weight", weight, 1e-6, 1e6) for weight in weights]
        sources, targets = zip(*map(self._bitext, corpora), strict=True)
        numbers = np.repeat(np.arange(len(corpora), dtype=np.int32), list(map(len, sources)))
        return ParallelText(concatenate(sources), concatenate(targets), numbers, np.array(checked))

    def with_files(self, corpus: Corpus, paths: Sequence[StrPath]) -> Corpus:
        """The corpus, followed by the text of these files."""
        if not paths:
            return corpus
        more = read_corpus(
            map(Path, paths), encoding=self.encoding, threads=self.threads, progress=self.progress
        )
        return concatenate([corpus, more])

    def _bitext(self, corpus: Bitext) -> tuple[Corpus, Corpus]:
        if not isinstance(corpus, tuple | list) or len(corpus) != 2:
            raise LexselError(f"a corpus is a (source, target) pair of files, not {corpus!r:.80}")
        return read_bitext(
            *corpus, encoding=self.encoding, threads=self.threads, progress=self.progress
        )


def as_list(items: object) -> list[Any]:
    """Takes one name or path for a list of one, never for a list of its letters."""
    if isinstance(items, str | os.PathLike) or not isinstance(items, Iterable):
        return [items]
    return list(items)


def file_names(items: Iterable[object]) -> list[str]:
    """The names of the files among `items` and their pairs. Their folders may be private."""
    sides = [side for item in items for side in (item if isinstance(item, tuple) else [item])]
    return [Path(side).name for side in sides if isinstance(side, str | os.PathLike)]
