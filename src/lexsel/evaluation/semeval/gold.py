"""Reads the annotators' translations, with each quirk of the official scorer."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from lexsel.errors import LexselError, as_list
from lexsel.evaluation.semeval.items import Key
from lexsel.evaluation.semeval.lines import Line, read_records
from lexsel.evaluation.semeval.task import Task
from lexsel.files import ENCODING, Paths

_ENTRY = re.compile(r"(.+)\s([0-9]{1,9})")


class Votes(NamedTuple):
    """How many annotators gave each translation of an item, and their favourite if they had one."""

    counts: dict[str, int]
    mode: str | None


@dataclass(frozen=True)
class Gold:
    """The items that count towards a score."""

    task: Task
    votes: dict[Key, Votes]


def read_gold(paths: Paths, encoding: str = ENCODING) -> Gold:
    """Reads one file or several. Keys that end in a language, like coach.n.es, mark 2013's."""
    files = as_list(paths)
    firsts: dict[Key, Line] = {}
    votes: dict[Key, Votes] = {}
    for line in (line for path in files for line in read_records(path, encoding)):
        earlier = firsts.setdefault(line.task.identity(line.key), line)
        opening = next(iter(firsts.values()))
        if line.task != opening.task:
            raise LexselError(f"{line.place}: the language differs from that of {opening.place}")
        if line.key != earlier.key:
            raise LexselError(f"{line.place}: another headword has this id, in {earlier.place}")
        entries = _entries(line)
        if line is earlier and (len(entries) > 1 or any(count > 1 for _, count in entries)):
            votes[line.key] = Votes(dict(entries), _mode(entries))
    if not votes:
        raise LexselError(f"no item in {', '.join(map(str, files))} has two votes or more")
    return Gold(opening.task, votes)


def _entries(line: Line) -> list[tuple[str, int]]:
    entries = []
    for field in line.fields:
        if "pn" in field or not field.strip():  # Annotators wrote "pn" for a proper name.
            continue
        match = _ENTRY.fullmatch(field.strip())
        if match is None:
            raise LexselError(
                f"{line.place}: expected a translation and its count, such as 'banco 3', "
                f"not {field[:60]!r}"
            )
        entries.append((match[1].replace("'", "", 1), int(match[2])))
    return entries


def _mode(entries: list[tuple[str, int]]) -> str | None:
    (first, most), *others = entries
    return None if any(count == most for _, count in others) else first
