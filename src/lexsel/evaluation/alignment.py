"""The alignment error rate, against sure and possible gold links."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lexsel.errors import LexselError
from lexsel.files import ENCODING, StrPath, read_lines

_LINK = re.compile(r"(\d{1,9})([-?p])(\d{1,9})(?::[\d.]+)?", re.ASCII)


class GoldLinks(NamedTuple):
    """The links of one sentence pair. Sure links are possible too, listed as such or not."""

    sure: frozenset[tuple[int, int]]
    possible: frozenset[tuple[int, int]] = frozenset()


class AlignmentScore(NamedTuple):
    """Shares from 0 to 1, over the links of all pairs together."""

    error_rate: float
    precision: float
    recall: float


def read_gold_links(path: StrPath, encoding: str = ENCODING) -> list[GoldLinks]:
    """Reads a line for each pair: zero-based `i-j` if sure, and `i?j` or `ipj` if possible.

    A line may also be three tab-separated columns: source, target, links.
    """
    gold = []
    for number, line in enumerate(read_lines(path, encoding), start=1):
        if "\r" in line.rstrip():
            raise LexselError(f"{path}, line {number}: lines must end in LF or CRLF, not CR alone")
        columns = line.split("\t")
        has_text = len(columns) == 3 and not all(map(_LINK.fullmatch, line.split()))
        sure: set[tuple[int, int]] = set()
        possible: set[tuple[int, int]] = set()
        for field in (columns[-1] if has_text else line).split():
            link = _LINK.fullmatch(field)
            if link is None:
                raise LexselError(
                    f"{path}, line {number}: {field[:40]!r} is not a link; "
                    "write i-j for a sure one and i?j for a possible one"
                )
            (sure if link[2] == "-" else possible).add((int(link[1]), int(link[3])))
        gold.append(GoldLinks(frozenset(sure), frozenset(possible)))
    return gold


def score_alignment(
    links: Sequence[Iterable[tuple[int, int]]], gold: Sequence[GoldLinks]
) -> AlignmentScore:
    """Precision counts possible links as right, and recall asks only for the sure ones."""
    if len(links) != len(gold):
        raise LexselError(
            f"there are links for {len(links):,} sentence pairs but gold links for {len(gold):,}"
        )
    proposed = sure = sure_found = possible_found = 0
    for found, expected in zip(map(set, links), gold, strict=True):
        proposed += len(found)
        sure += len(expected.sure)
        sure_found += len(found & expected.sure)
        possible_found += len(found & (expected.sure | expected.possible))
    if not sure:
        raise LexselError("the gold links have no sure link (i-j), so there is no error rate")
    return AlignmentScore(
        error_rate=1 - (sure_found + possible_found) / (proposed + sure),
        precision=possible_found / proposed if proposed else 0.0,
        recall=sure_found / sure,
    )
