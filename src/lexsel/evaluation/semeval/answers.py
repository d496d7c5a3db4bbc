"""A system's answers, and the files that the official scorer reads."""

from dataclasses import dataclass

from lexsel.errors import LexselError, check_choice
from lexsel.evaluation.semeval.items import Key
from lexsel.evaluation.semeval.lines import format_line, read_records
from lexsel.evaluation.semeval.task import Task
from lexsel.files import ENCODING, StrPath, create_binary

SEPARATORS = {"best": "::", "oot": ":::"}


@dataclass(frozen=True)
class Run:
    """The answers for one measure, "best" or "oot". An item with none is not attempted."""

    task: Task
    measure: str
    answers: dict[Key, list[str]]

    def __post_init__(self) -> None:
        check_choice("measure", self.measure, SEPARATORS)


def read_answers(path: StrPath, encoding: str = ENCODING) -> Run:
    """Reads a file for either measure. The first line for an item counts."""
    lines = list(read_records(path, encoding))
    first = lines[0]
    answers: dict[Key, list[str]] = {}
    for line in lines:
        if (line.separator, line.task) != (first.separator, first.task):
            raise LexselError(
                f"{line.place}: the separator or the language differs from that of the first "
                "line; keep each measure and language in a file of its own"
            )
        answers.setdefault(line.key, line.fields)
    return Run(first.task, "best" if first.separator == SEPARATORS["best"] else "oot", answers)


def write_answers(path: StrPath, run: Run) -> None:
    """Leaves out the items without an answer, to which the official script lends the one before."""
    separator = SEPARATORS[run.measure]
    with create_binary(path) as stream:
        for key, words in run.answers.items():
            if words:
                stream.write(format_line(key, run.task, separator, words).encode())
