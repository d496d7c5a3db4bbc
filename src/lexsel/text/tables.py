"""Reads tables as spreadsheets save them."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from lexsel.errors import LexselError
from lexsel.files import StrPath, read_lines
from lexsel.text.headings import Columns

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = "\t;,"
LINES_BEFORE_HEADER = 50
QUOTED = re.compile(r'"(?:[^"]|"")*+"')

_NUMBER = re.compile(r"\s*-?\d+([.,]\d+)?\s*")


class _Layout(NamedTuple):
    separator: str
    lines_before_data: int
    places: list[int]  # Of each column, or ABSENT.
    width: int  # The cells in a row, or with commas and no header the most that it may have.


def read_table(path: StrPath, columns: Columns, encoding: str) -> Iterator[tuple[int, list[str]]]:
    """Yields each row's line number and its cells, in the order of `columns`.

    A header names the columns, and what stands above it is a title. Empty rows are skipped.
    """
    return parse_table(path, read_lines(path, encoding), columns)


def parse_table(
    path: StrPath, lines: Iterator[str], columns: Columns
) -> Iterator[tuple[int, list[str]]]:
    """`read_table` for a file that is already being read."""
    opening = list(islice(lines, LINES_BEFORE_HEADER))
    try:
        separator, skipped, places, width = _find_layout(opening, columns)
    except LexselError as error:
        raise LexselError(f"{path}: {error}") from None
    rows = _split(chain(opening[skipped:], lines), separator)
    quotes_all = all(QUOTED.fullmatch(c) for x in opening[skipped:] for c in x.split("\t") if c)
    needed = max(places[: len(columns.required)]) + 1
    is_empty = True
    try:
        for row in rows:
            if not any(map(str.strip, row)):
                continue
            if separator == "\t":
                row = _unquote_row(row, width, quotes_all)
            # A surplus cell is most likely the rest of one with an unquoted comma in it.
            if len(row) < needed or (separator != "\t" and any(map(str.strip, row[width:]))):
                raise csv.Error(_misfit(row, needed, columns, separator))
            is_empty = False
            cells = [row[place] if 0 <= place < len(row) else "" for place in places]
            yield skipped + rows.line_num, cells
    except csv.Error as error:
        raise LexselError(f"{path}, line {skipped + rows.line_num}: {error}") from None
    if is_empty:
        raise LexselError(f"{path} is empty: it has no rows")


def unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if QUOTED.fullmatch(cell) else cell


def _split(lines: Iterator[str], separator: str) -> "Reader":
    # Tab-separated files seldom quote, and their cells may well start with a quotation mark.
    if separator == "\t":
        lines = (line.replace("\r", " ") for line in lines)
        return csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_NONE)
    whole_lines = (f"{line}\n" for line in lines)
    return csv.reader(whole_lines, delimiter=separator, skipinitialspace=True, strict=True)


def _unquote_row(row: list[str], width: int, quotes_all: bool) -> list[str]:
    """Takes off the quotation marks between tabs that only a spreadsheet would have put there."""
    line = "\t".join(row)
    if '"' not in line:
        return row
    if len(row) > width:  # Perhaps a quoted cell holds a tab.
        with suppress(csv.Error):
            joined = next(csv.reader([line], delimiter="\t", strict=True))
            if len(joined) == width:
                return joined
    return [unquote(cell) if quotes_all or '""' in cell else cell for cell in row]


def _misfit(row: list[str], needed: int, columns: Columns, separator: str) -> str:
    problem = f"expected the columns {', '.join(columns.required)}, separated by {separator!r}"
    problem += f", but found {len(row)}"
    if len(row) >= needed:
        return f"{problem}; put a cell that holds {separator!r} in quotation marks"
    if separator == "\t" and any(cell.count('"') % 2 for cell in row):
        return f"{problem}; if a cell has several lines, save the table as CSV"
    return problem


def _cells(line: str, separator: str) -> list[str]:
    try:
        return next(_split(iter([line]), separator))
    except csv.Error:  # Not with this separator, or the row goes on in the next line.
        return line.split(separator)


def _find_layout(opening: list[str], columns: Columns) -> _Layout:
    if len(opening) == 1 and "\r" in opening[0].rstrip():
        raise LexselError("it ends its lines with bare carriage returns; save it with LF or CRLF")
    for number, line in enumerate(opening, start=1):
        for separator in SEPARATORS:
            cells = _cells(line, separator)
            if cells[1:] and (places := columns.find(cells)):
                return _Layout(separator, number, places, len(cells))
    return _guess_layout(opening, columns)


def _guess_layout(opening: list[str], columns: Columns) -> _Layout:
    """Takes the separator that splits most lines, and skips a title that it does not split."""
    least = len(columns.required)
    tables = {separator: [_cells(line, separator) for line in opening] for separator in SEPARATORS}
    separator = max(tables, key=lambda s: sum(len(row) >= least for row in tables[s]))
    rows = tables[separator]
    full = [n for n, row in enumerate(rows) if sum(bool(c.strip(' "')) for c in row) >= least]
    if full[1:] and all(_NUMBER.fullmatch(unquote(rows[n][0])) for n in full[1:]):
        raise LexselError(
            "it starts each row with a number; add a header that names the columns "
            + ", ".join(columns.required)
        )
    places = list(range(len(columns.names)))
    if not full:
        return _Layout(separator, 0, places, len(places))
    columns.check_order(rows[full[0]])
    width = min(len(rows[n]) for n in full) if separator == "\t" else len(places)
    return _Layout(separator, full[0], places, width)
