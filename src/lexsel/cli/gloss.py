"""`lexsel gloss`."""

from argparse import ArgumentParser, Namespace
from functools import partial

from lexsel.cli.display import table
from lexsel.cli.queries import (
    add_query_arguments,
    input_batches,
    json_text,
    json_translations,
    open_model,
)
from lexsel.model.results import Gloss


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("texts", nargs="*", metavar="TEXT", help="default: lines of standard input")
    add_query_arguments(parser, k=3)


def run(arguments: Namespace) -> None:
    gloss = partial(
        open_model(arguments).gloss,
        k=arguments.k,
        method=arguments.method,
        min_probability=arguments.min_probability,
    )
    show = _json if arguments.json else _readable
    for texts in input_batches(arguments.texts, arguments.encoding):
        print("\n".join([show(text, gloss(text)) for text in texts]), flush=True)


def _json(text: str, glosses: list[Gloss]) -> str:
    records = [
        f'{{"word": {json_text(word)}, "start": {start}, "end": {end}, '
        f'"translations": {json_translations(translations)}}}'
        for word, start, end, translations in glosses
    ]
    return f'{{"text": {json_text(text)}, "glosses": [{", ".join(records)}]}}'


def _readable(text: str, glosses: list[Gloss]) -> str:
    rows = [
        (gloss.word, ", ".join([f"{word} {share:.0%}" for word, share in gloss.translations]))
        for gloss in glosses
    ]
    return table(rows, "<<")
