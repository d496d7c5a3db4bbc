"""Reads tables as spreadsheets save them."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from lexsel.errors import LexselError
from lexsel.files import ENCODING, StrPath, read_lines

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = "\t;,"
LINES_BEFORE_HEADER = 50
_QUALIFIER = re.compile(r"([-_][a-z0-9]{2,4}| \([^()]*\)|[ _](term|word|text|sentence|segment))$")


class _Layout(NamedTuple):
    separator: str
    lines_before_data: int
    columns: list[int]  # Of each name, or -1.
    width: int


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
    return parse_table(path, read_lines(path, encoding), required, optional, aliases=aliases)


def parse_table(
    path: StrPath,
    lines: Iterator[str],
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    aliases: Mapping[str, str] | None = None,
) -> Iterator[tuple[int, list[str]]]:
    """`read_table` for a file that is already being read."""
    names = [*required, *optional]
    opening = list(islice(lines, LINES_BEFORE_HEADER))
    if len(opening) == 1 and "\r" in opening[0].rstrip():
        raise LexselError(
            f"{path} ends its lines with bare carriage returns; save it with LF or CRLF"
        )
    layout = _find_header(opening, names, len(required), aliases or {})
    separator, skipped, columns, width = layout or _guess_layout(path, opening, names, required)
    rows = _split(chain(opening[skipped:], lines), separator)
    needed = max(columns[: len(required)]) + 1
    is_empty = True
    try:
        for row in rows:
            if not any(map(str.strip, row)):
                continue
            # A surplus cell is most likely the rest of one with an unquoted comma in it.
            if len(row) < needed or (separator != "\t" and any(map(str.strip, row[width:]))):
                raise LexselError(
                    f"{path}, line {skipped + rows.line_num}: expected the columns "
                    f"{', '.join(required)}, separated by {separator!r}, but found {len(row)}"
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
        lines = (line.replace("\r", " ") for line in lines)
        return csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_NONE)
    whole_lines = (f"{line}\n" for line in lines)
    return csv.reader(whole_lines, delimiter=separator, skipinitialspace=True, strict=True)


def _cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(_split(iter([line]), separator))
    except csv.Error:  # Not with this separator, or the row goes on in the next line.
        cells = line.split(separator)
    return [cell.strip().strip('"').strip().casefold() for cell in cells]


def _find_header(
    opening: list[str], names: list[str], required: int, aliases: Mapping[str, str]
) -> _Layout | None:
    for number, line in enumerate(opening, start=1):
        for separator in SEPARATORS:
            cells = _cells(line, separator)
            header = [_heading(cell, names, aliases) for cell in cells]
            columns = [_column_of(name, cells, header) for name in names]
            if -1 not in columns[:required]:
                return _Layout(separator, number, columns, len(header))
    return None


def _heading(cell: str, names: list[str], aliases: Mapping[str, str]) -> str:
    """What a cell would name as a heading. A region or a word such as "term" may follow."""
    plain = _QUALIFIER.sub("", cell)
    return next(
        (aliases.get(key, key) for key in (cell, plain) if key in names or key in aliases), ""
    )


def _column_of(name: str, cells: list[str], header: list[str]) -> int:
    """The column with this very name, or else the first with an alias of it, or -1."""
    return next((row.index(name) for row in (cells, header) if name in row), -1)


def _guess_layout(
    path: StrPath, opening: list[str], names: list[str], required: Sequence[str]
) -> _Layout:
    """Takes the separator that splits most lines, and skips a title that it does not split."""

    def full_rows(separator: str) -> list[int]:
        filled = (sum(map(bool, _cells(line, separator))) for line in opening)
        return [number for number, count in enumerate(filled) if count >= len(required)]

    separator = max(SEPARATORS, key=lambda separator: len(full_rows(separator)))
    rows = full_rows(separator)
    if rows[1:] and all(_cells(opening[row], separator)[0].isdecimal() for row in rows[1:]):
        raise LexselError(
            f"{path} starts each row with a number; add a header that names the columns "
            f"{', '.join(required)}"
        )
    return _Layout(separator, rows[0] if rows else 0, list(range(len(names))), len(names))
