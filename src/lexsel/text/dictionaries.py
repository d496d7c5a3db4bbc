"""Reads bilingual dictionaries, lemma tables and labelled examples."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from lexsel.errors import LexselError
from lexsel.files import ENCODING, StrPath
from lexsel.text._tokenizer import token_spans
from lexsel.text.headings import Columns, bilingual
from lexsel.text.parts_of_speech import parse_part_of_speech
from lexsel.text.tables import read_table, unquote


class DictionaryRow(NamedTuple):
    """One translation of one sense. `uses` is how often the sense was seen, if that is known."""

    source: str
    target: str
    part_of_speech: int = 0
    gloss: str = ""
    uses: float = 0.0


class LemmaRow(NamedTuple):
    form: str
    lemma: str
    part_of_speech: int
    uses: float


class Example(NamedTuple):
    """A word in its sentence, and the translations that count as right."""

    sentence: str
    start: int
    end: int
    targets: tuple[str, ...]


def read_dictionary(
    path: StrPath, source_lang: str, target_lang: str, encoding: str = ENCODING
) -> list[DictionaryRow]:
    """Reads the columns source and target, and pos, gloss and count where they exist."""
    columns = bilingual(
        source_lang, target_lang, pos=["part of speech"], gloss=["definition"], count=[]
    )
    table = read_table(path, columns, encoding)
    rows = [
        DictionaryRow(
            _term(source), _term(target), parse_part_of_speech(pos), gloss, _count(path, line, uses)
        )
        for line, (source, target, pos, gloss, uses) in table
    ]
    translated = [row for row in rows if row.source and row.target]
    if not translated:
        raise LexselError(f"{path} has no row with both a word and its translation")
    return translated


def read_lemmas(path: StrPath, encoding: str = ENCODING) -> list[LemmaRow]:
    """Reads the columns form and lemma, and pos and count where they exist."""
    table = read_table(path, Columns(["form", "lemma"], ["pos", "count"]), encoding)
    return [
        LemmaRow(_term(form), _term(lemma), parse_part_of_speech(pos), _count(path, line, uses))
        for line, (form, lemma, pos, uses) in table
        if _term(form) and _term(lemma)
    ]


def read_examples(path: StrPath, encoding: str = ENCODING) -> Iterator[Example]:
    """Reads the columns sentence, start, end and targets, the last separated by "|"."""
    table = read_table(path, Columns(["sentence", "start", "end", "targets"]), encoding)
    for line, (sentence, start, end, targets) in table:
        is_numeric = start.strip().isdecimal() and end.strip().isdecimal() and len(start + end) < 40
        if (
            not is_numeric
            or not sentence[int(start) : int(end)].strip()
            or int(end) > len(sentence)
        ):
            raise LexselError(
                f"{path}, line {line}: start {start!r} and end {end!r} do not mark a word in a "
                f"sentence of {len(sentence)} characters"
            )
        sentence = _unquoted_sentence(sentence, int(start), int(end))
        yield Example(sentence, int(start), int(end), tuple(map(_term, targets.split("|"))))


def _unquoted_sentence(cell: str, start: int, end: int) -> str:
    """Tells a spreadsheet's quotes from the sentence's own by where they leave the marked word."""
    if unquote(cell) == cell:
        return cell
    starts, ends = zip(*token_spans(cell), strict=True)
    return cell if start in starts and end in ends else unquote(cell)


def _term(cell: str) -> str:
    return unquote(" ".join(cell.split())).strip()  # Spreadsheets may quote a comma between tabs.


def _count(path: StrPath, line: int, cell: str) -> float:
    try:
        count = float(cell.strip(' "') or 0)
    except ValueError:
        count = math.nan
    is_ambiguous = re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", cell.strip())  # Is 1.500 over a thousand?
    if is_ambiguous or not 0 <= count < 1e18:
        raise LexselError(
            f"{path}, line {line}: the count {cell!r} is not a plain number from 0 up"
        )
    return count
