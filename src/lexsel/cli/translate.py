"""`lexsel translate`."""

import json
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from lexsel.cli.display import note, printable, table
from lexsel.cli.queries import (
    add_query_arguments,
    input_batches,
    json_text,
    json_translations,
    open_model,
)
from lexsel.errors import LexselError
from lexsel.model.results import Influence, Translation

if TYPE_CHECKING:
    from lexsel.model.model import Model, Word

# Brackets mark a word if they hold a letter, so that a footnote such as [3] needs no backslash.
_BRACKETS = re.compile(r"\[(?<!\\\[)([^\[\]]*)(?<!\\)\]")
_LETTER = re.compile(r"[^\W\d_]")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sentences",
        nargs="*",
        metavar="SENTENCE",
        help="with the word in [brackets] (default: each line of standard input)",
    )
    parser.add_argument("--word", help="translate this word, and take all brackets literally")
    parser.add_argument("--pos", choices=list("nvar"), help="noun, verb, adjective or adverb")
    parser.add_argument(
        "--candidate", action="append", metavar="WORD", help="rank only these; repeat for each"
    )
    parser.add_argument("--explain", action="store_true", help="show which words moved the choice")
    add_query_arguments(parser, k=5)


def run(arguments: Namespace) -> None:
    if arguments.explain and arguments.candidate:
        raise LexselError("--explain is about the model's own answer, so it takes no --candidate")
    model = open_model(arguments)
    translate = partial(
        model.translate,
        k=arguments.k,
        pos=arguments.pos,
        method=arguments.method,
        min_probability=arguments.min_probability,
        candidates=arguments.candidate,
    )
    translate("a", "a")  # A bad option is one error, not one for each line.
    answer = partial(_answer, model, translate, arguments)
    if len(arguments.sentences) == 1 and arguments.sentences != ["-"]:
        print(answer(arguments.sentences[0]))
        return

    number = failures = 0
    for lines in input_batches(arguments.sentences, arguments.encoding):
        outputs = []
        for line in lines:
            number += 1
            try:
                outputs.append(answer(line) if line.strip() else "{}" * arguments.json)
            except LexselError as error:  # One bad line neither stops the rest nor shifts them.
                failures += 1
                note(f"lexsel: line {number}: {error}")
                outputs.append(json.dumps({"error": str(error)}) * arguments.json)
        end = "\n" if arguments.json else "\n\n"
        print(end.join(outputs), end=end, flush=True)
    if failures:
        raise LexselError(f"{failures:,} of {number:,} lines could not be read")


def _answer(
    model: "Model",
    translate: Callable[[str, "Word"], list[Translation]],
    arguments: Namespace,
    line: str,
) -> str:
    sentence, word = _unmark(line) if arguments.word is None else (line, arguments.word)
    translations = translate(sentence, word)
    influences = None
    if arguments.explain:
        _, influences = model.explain(sentence, word, pos=arguments.pos, method=arguments.method)
    marked = word if isinstance(word, str) else sentence[slice(*word)]
    if not arguments.json:
        return _readable(marked, translations, influences)
    members = f'"sentence": {json_text(sentence)}, "word": {json_text(marked)}, '
    members += f'"translations": {json_translations(translations)}'
    if influences is not None:
        members += f', "influences": {json.dumps([item._asdict() for item in influences])}'
    return f"{{{members}}}"


def _unmark(line: str) -> tuple[str, tuple[int, int]]:
    """The sentence without its mark, and the marked span."""
    marks = [match for match in _BRACKETS.finditer(line) if _LETTER.search(match[1])]
    if len(marks) != 1:
        raise LexselError(
            f"expected one word in [brackets] but found {len(marks)} in {line!r:.80}; "
            r"write a literal bracket as \[, or name the word with --word"
        )
    before, word, after = parts = line[: marks[0].start()], marks[0][1], line[marks[0].end() :]
    if "\\" in line:
        before, word, after = (part.replace(r"\[", "[").replace(r"\]", "]") for part in parts)
    return before + word + after, (len(before), len(before) + len(word))


def _readable(
    word: str, translations: list[Translation], influences: list[Influence] | None
) -> str:
    if not translations:
        return f"{printable(word)}: no translation"
    rows = [
        ("" if rank else word, translation, f"{probability:.1%}")
        for rank, (translation, probability) in enumerate(translations)
    ]
    shown = table(rows, "<<>")
    if influences is None:
        return shown
    shifts = [
        ("", item.word, f"{item.shift:+.1%}") for item in influences if abs(item.shift) > 5e-3
    ]
    heading = f"Words that moved the probability of {printable(translations[0].word)}:"
    return f"{shown}\n\n{heading}\n{table(shifts or [('', 'none', '')], '<<>')}"
