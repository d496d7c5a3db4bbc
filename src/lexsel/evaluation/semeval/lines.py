"""The line format that gold and answer files share: `lemma.pos id :: a;b`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lexsel.errors import LexselError
from lexsel.evaluation.semeval.items import Key
from lexsel.evaluation.semeval.task import Task
from lexsel.files import StrPath, read_lines

_LINE = re.compile(r"(\S+)\s+(\S+)\s+(:::?)(?:\s(.*))?")
_WITH_LANGUAGE = re.compile(r"(.+\.[nvar])\.([a-z]{2,3})")


class Line(NamedTuple):
    place: str  # The file and line number, for messages.
    key: Key
    task: Task
    separator: str
    fields: list[str]


def read_records(path: StrPath, encoding: str) -> Iterator[Line]:
    """Yields the lines that are not blank."""
    is_empty = True
    for number, text in enumerate(read_lines(path, encoding), start=1):
        if text.strip():
            is_empty = False
            yield _parse(f"{path}, line {number}", text.strip())
    if is_empty:
        raise LexselError(f"{path} is empty")


def format_line(key: Key, task: Task, separator: str, fields: list[str]) -> str:
    suffix = f".{task.language}" if task.language else ""
    return f"{key.headword}{suffix} {key.id} {separator} {';'.join(fields)}\n"


def _parse(place: str, text: str) -> Line:
    match = _LINE.fullmatch(text)
    if match is None or "\r" in text:
        raise LexselError(
            f"{place}: expected one line such as 'bank.n 12 :: ...', not {text[:60]!r}"
        )
    headword, id, separator, rest = match.groups("")
    language = None
    if suffixed := _WITH_LANGUAGE.fullmatch(headword):
        headword, language = suffixed.groups()
    rest = rest.rstrip(";")
    return Line(
        place, Key(headword, id), Task(language), separator, rest.split(";") if rest else []
    )
