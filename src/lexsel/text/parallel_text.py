"""Reads parallel text in any of the forms that people keep it in."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeAlias, TypeGuard

from lexsel.errors import LexselError
from lexsel.files import StrPath, format_suffix, read_lines
from lexsel.text.archives import open_archive
from lexsel.text.catalogs import read_catalog
from lexsel.text.corpus import Corpus
from lexsel.text.headings import bilingual
from lexsel.text.joined import joined_pairs
from lexsel.text.reading import Sentence, TextReader, TextSource, check_parallel
from lexsel.text.tables import LINES_BEFORE_HEADER, parse_table
from lexsel.text.tmx import read_tmx

ParallelSource: TypeAlias = StrPath | tuple[TextSource, TextSource] | Iterable[Sequence[Sentence]]
"""One file with both sides, a tuple of the two sides, or an iterable of sentence pairs."""

_PAIR_FORMATS = (".tmx", ".po", ".zip", ".tsv", ".csv")


@dataclass(frozen=True)
class ParallelReader:
    source_lang: str
    target_lang: str
    reader: TextReader

    def read(self, text: ParallelSource) -> tuple[Corpus, Corpus]:
        """Both sides with words as written, and equally many sentences."""
        if not isinstance(text, str | os.PathLike):
            return self._read_objects(text)
        if format_suffix(text) != ".zip":
            names = f"the source side of {text}", f"the target side of {text}"
            return check_parallel(self.reader.pairs(self._pairs_in(text)), names)
        with open_archive(
            text, self.source_lang, self.target_lang, self.reader.encoding
        ) as members:
            source, target = (self.reader.blocks(blocks) for _, blocks in members)
        return check_parallel((source, target), (members[0][0], members[1][0]))

    def _read_objects(self, text: object) -> tuple[Corpus, Corpus]:
        if _is_two_sides(text):
            return self.reader.bitext(*text)
        if not isinstance(text, Iterable):
            raise LexselError(f"a corpus is a file, two files or sentence pairs, not {text!r:.80}")
        return check_parallel(self.reader.pairs(text), ("the source text", "the target text"))

    def _pairs_in(self, path: StrPath) -> Iterator[Sequence[str]]:
        if format_suffix(path) == ".tmx":
            return read_tmx(path, self.source_lang, self.target_lang)
        if format_suffix(path) == ".po":
            return read_catalog(path, self.source_lang, self.target_lang, self.reader.encoding)
        rest = read_lines(path, self.reader.encoding)
        opening = list(islice(rest, LINES_BEFORE_HEADER))
        lines = chain(opening, rest)
        if format_suffix(path) not in _PAIR_FORMATS and any("|||" in line for line in opening):
            return joined_pairs(path, lines)
        rows = parse_table(path, lines, bilingual(self.source_lang, self.target_lang))
        return (cells for _, cells in rows)


def _is_two_sides(text: object) -> TypeGuard[tuple[TextSource, TextSource]]:
    """A list of two is two sentence pairs, unless it names files."""
    if not isinstance(text, tuple | list) or len(text) != 2:
        return False
    return isinstance(text, tuple) or isinstance(text[0], str | os.PathLike)


def holds_both_sides(path: StrPath) -> bool:
    """Whether the file's name shows that it is a whole corpus, and not one side of one."""
    return format_suffix(path) in _PAIR_FORMATS
