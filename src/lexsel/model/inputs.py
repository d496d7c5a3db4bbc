"""Checks and reads everything that a model is trained from."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexsel.alignment.bitext import Bitext
from lexsel.errors import LexselError, as_list, check_number, encoding_option
from lexsel.files import StrPath, check_readable
from lexsel.text.corpus import Corpus, CorpusBuilder
from lexsel.text.dictionaries import (
    DictionaryRow,
    Example,
    LemmaRow,
    read_dictionary,
    read_examples,
    read_lemmas,
)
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


class Files(NamedTuple):
    dictionaries: list[StrPath]
    lemmas: list[StrPath]
    examples: list[StrPath]
    source_text: list[StrPath]
    target_text: list[StrPath]


@dataclass(frozen=True)
class Inputs:
    languages: tuple[str, str]
    text: ParallelText
    more_source: Corpus
    more_target: Corpus
    dictionaries: list[list[DictionaryRow]]
    lemmas: list[LemmaRow]
    examples: list[Example]


def read_inputs(
    parallel: ParallelReader,
    corpora: Sequence[ParallelSource],
    weights: Iterable[float] | None,
    files: Files,
    table_encoding: str,
) -> Inputs:
    """Reads everything before the long stages, so that a fault in one file costs no time."""
    for path in chain(*files):
        check_readable(path)
    languages = parallel.source_lang, parallel.target_lang
    with encoding_option("for tables, table_encoding (--table-encoding)"):
        entries = [read_dictionary(p, *languages, table_encoding) for p in files.dictionaries]
        lemmas = [row for path in files.lemmas for row in read_lemmas(path, table_encoding)]
        examples = [row for path in files.examples for row in read_examples(path, table_encoding)]
    text = _read_corpora(parallel, corpora, weights)
    source = parallel.reader.corpus(map(Path, files.source_text))
    target = parallel.reader.corpus(map(Path, files.target_text))
    return Inputs(languages, text, source, target, entries, lemmas, examples)


def list_corpora(corpora: object) -> list[ParallelSource]:
    """Takes a lone file, or a lone tuple of two sides' files, for a list of one."""
    items = as_list(corpora)
    if not items:
        raise LexselError("training needs at least one parallel corpus")
    is_side = [isinstance(item, str | os.PathLike) and not holds_both_sides(item) for item in items]
    return [corpora] if isinstance(corpora, tuple) and is_side == [True, True] else items


def _read_corpora(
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


def file_names(items: Iterable[object]) -> tuple[str, ...]:
    """The names of the files among `items` and their pairs. Their folders may be private."""
    sides = [side for item in items for side in (item if isinstance(item, tuple) else [item])]
    return tuple(Path(side).name for side in sides if isinstance(side, str | os.PathLike))
