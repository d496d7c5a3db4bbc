"""Scores word vectors against similarity ratings and analogy questions."""

import csv
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexsel.errors import LexselError
from lexsel.files import ENCODING, StrPath, read_lines
from lexsel.vectors.neighbours import unit_rows
from lexsel.vectors.vectors import Vectors

_COLUMN_NAME = re.compile(r"[^\W\d][\w ()-]*")


@dataclass(frozen=True)
class Score:
    """A result over the `covered` items, those of the `total` whose words all have vectors."""

    value: float
    covered: int
    total: int


def word_similarity(vectors: Vectors, path: StrPath, *, encoding: str = ENCODING) -> Score:
    """Spearman's correlation of cosines with the ratings in lines of word, word and rating."""
    pairs, ratings = zip(*_read_ratings(path, encoding), strict=True)
    rows, is_covered = _look_up(vectors, list(pairs), path)
    first, second = (unit_rows(vectors.matrix[column]) for column in rows.T)
    ranks = _ranks((first * second).sum(1)), _ranks(np.array(ratings)[is_covered])
    if not all(np.ptp(side) for side in ranks):
        raise LexselError(
            f"{path}: the {len(rows)} pairs that have vectors tie, so they cannot be ranked"
        )
    return Score(float(np.corrcoef(*ranks)[0, 1]), len(rows), len(pairs))


def analogies(
    vectors: Vectors, path: StrPath, *, encoding: str = ENCODING, threads: int | None = None
) -> Score:
    """The share of lines "a b c d" where d is the nearest word to b - a + c, other than those."""
    questions = list(_read_analogies(path, encoding))
    rows, _ = _look_up(vectors, questions, path)
    a, b, c, expected = rows.T
    index = vectors.neighbour_index
    _, found = index.search(index.unit[b] - index.unit[a] + index.unit[c], 4, threads=threads)
    is_new = (found[:, :, None] != rows[:, None, :3]).all(2)
    answers = found[np.arange(len(found)), is_new.argmax(1)]
    return Score(float(np.mean(answers == expected)), len(rows), len(questions))


def _look_up(
    vectors: Vectors, items: list[list[str]], path: StrPath
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """The rows of the items whose words all have vectors, and which items those are."""
    rows = np.array([[vectors.find(word) for word in item] for item in items], np.int64, ndmin=2)
    is_covered = np.asarray((rows >= 0).all(1))
    if not items or not is_covered.any():
        raise LexselError(f"{path}: none of its {len(items):,} items has vectors for all its words")
    return rows[is_covered], is_covered


def _ranks(values: NDArray[np.floating]) -> NDArray[np.float64]:
    """Equal values share the mean of their ranks."""
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(np.cumsum(sizes) - (sizes - 1) / 2)[groups]


def _content(path: StrPath, encoding: str, comment: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.strip(" \t,;") and not line.lstrip().startswith(comment):
            yield number, line.strip()


def _read_ratings(path: StrPath, encoding: str) -> list[tuple[list[str], float]]:
    ratings = []
    for index, (number, line) in enumerate(_content(path, encoding, comment="#")):
        fields = _split(line)
        try:
            rating = float(fields[2]) if len(fields) == 3 else math.nan
        except ValueError:
            if index == 0 and _COLUMN_NAME.fullmatch(fields[2]):
                continue
            rating = math.nan
        if not math.isfinite(rating):
            raise LexselError(
                f"{path}, line {number}: expected two words and a rating such as 7.5, "
                f"not {line[:80]!r}"
            )
        ratings.append((fields[:2], rating))
    if not ratings:
        raise LexselError(f"{path} is empty: it has no pairs of words")
    return ratings


def _split(line: str) -> list[str]:
    separator = next((mark for mark in "\t;," if mark in line), " ")
    try:
        fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line]
    return [field.strip() for field in fields if field]


def _read_analogies(path: StrPath, encoding: str) -> Iterator[list[str]]:
    for number, line in _content(path, encoding, comment=":"):
        words = _split(line)
        if len(words) != 4:
            raise LexselError(f"{path}, line {number}: expected four words, not {line[:80]!r}")
        yield words
