"""Reads and writes parallel text with both sides on each line: `source ||| target`."""

import re
from collections.abc import Iterable, Iterator

from lexsel.errors import LexselError
from lexsel.files import StrPath, create_binary, read_lines
from lexsel.text.corpus import Corpus
from lexsel.text.reading import TextReader

# Three bars that stand alone. They come first in the pattern because that is quicker to search for.
_SEPARATOR = re.compile(r"\|\|\|(?<!\S\|\|\|)(?!\S)", re.ASCII)


def read_joined(path: StrPath, reader: TextReader) -> tuple[Corpus, Corpus]:
    """Encodes both sides in one pass over the file. A blank line is a pair of empty sentences."""
    source, target = reader.pairs(joined_pairs(path, read_lines(path, reader.encoding)))
    if not len(source.tokens) and not len(target.tokens):
        raise LexselError(f"{path} is empty: it has no words")
    return source, target


def write_joined(path: StrPath, source: Corpus, target: Corpus) -> None:
    """Writes each pair on a line, with a space between its tokens."""
    with create_binary(path) as file:
        for pair in range(len(source)):
            line = " ".join([*source.sentence(pair), "|||", *target.sentence(pair)])
            file.write(f"{line}\n".encode())


def joined_pairs(path: StrPath, lines: Iterable[str]) -> Iterator[list[str]]:
    """The two sides of each of a file's lines."""
    return (_sides(path, number, line) for number, line in enumerate(lines, start=1))


def _sides(path: StrPath, number: int, line: str) -> list[str]:
    sides = _SEPARATOR.split(line)
    if len(sides) == 2:
        return sides
    if not line.strip():
        return ["", ""]
    raise LexselError(
        f"{path}, line {number}: expected one ||| with spaces around it, found "
        f"{len(sides) - 1}; write 'source ||| target', or give the two sides as two files"
    )
