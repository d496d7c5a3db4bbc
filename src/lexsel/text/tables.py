"""Reads tables as spreadsheets save them."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING

from lexsel.errors import LexselError
from lexsel.files import ENCODING, StrPath, read_lines

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = "\t;,"
LINES_BEFORE_HEADER = 50


def read_table(
    path: StrPath,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    aliases: Mapping[str, str] | None = None,
    encoding: str = ENCODING,
) -> Iterator[tuple[int, list[str]]]:
    """Yields each row's line number and its cells, in the order of `required` and `optional`.

    A header names the columns, in any letter case or by an alias, and what stands above it is a
    title. Without a header the columns come in the given order. Empty rows are skipped.
    """
    names = [*required, *optional]
    lines = read_lines(path, encoding)
    opening = list(islice(lines, LINES_BEFORE_HEADER))
    separator, skipped, columns = _layout(opening, names, len(required), aliases or {})
    rows = _split(chain(opening[skipped:], lines), separator)
    needed = max(columns[: len(required)]) + 1
    is_empty = True
    try:
        for row in rows:
            if not any(map(str.strip, row)):
                continue
            if len(row) < needed:
                raise LexselError(
                    f"{path}, line {skipped + rows.line_num}: expected the columns "
                    f"{', '.join(required)}, separated by {separator!r}"
                )
            is_empty = False
            cells = [row[column] if 0 <= column < len(row) else "" for column in columns]
            yield skipped + rows.line_num, cells
    except csv.Error as error:
        raise LexselError(f"{path}, line {skipped + rows.line_num}: {error}") from None
    if is_empty:
        raise LexselError(f"{path} is empty: it has no rows")


def _split(lines: Iterator[str], separator: str) -> "Reader":
    # Tab-separated files seldom quote, and their cells may well start with a quotation mark.
    if separator == "\t":
        return csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_NONE)
    whole_lines = (f"{line}\n" for line in lines)
    return csv.reader(whole_lines, delimiter=separator, skipinitialspace=True, strict=True)


def _layout(
    opening: list[str], names: list[str], required: int, aliases: Mapping[str, str]
) -> tuple[str, int, list[int]]:
    """The separator, the lines before the first row of data, and each name's column or -1."""
    filled: dict[str, list[bool]] = {separator: [] for separator in SEPARATORS}
    for number, line in enumerate(opening, start=1):
        for separator in SEPARATORS:
            cells = [cell.strip(' "').casefold() for cell in line.split(separator)]
            header = [aliases.get(cell, cell) for cell in cells]
            columns = [header.index(name) if name in header else -1 for name in names]
            if -1 not in columns[:required]:
                return separator, number, columns
            filled[separator].append(sum(map(bool, cells)) >= required)
    separator = max(SEPARATORS, key=lambda separator: sum(filled[separator]))
    first_row = filled[separator].index(True) if any(filled[separator]) else 0
    return separator, first_row, list(range(len(names)))
