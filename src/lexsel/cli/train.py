"""`lexsel train`."""

from argparse import ArgumentParser, Namespace
from itertools import chain
from pathlib import Path

from lexsel.cli.display import note
from lexsel.cli.options import add_encoding, check_outputs
from lexsel.cli.resources import add_resources, resources
from lexsel.context.counts.options import CountOptions
from lexsel.errors import LexselError
from lexsel.files import is_stream, read_lines

FILE_OPTIONS = {
    "--dictionary": "a table of source, target and optionally pos, gloss and count",
    "--lemmas": "a table of the target language's form and lemma",
    "--examples": "a table of sentence, start, end and targets",
    "--source-text": "more text in the source language, for word vectors",
    "--target-text": "more text in the target language, for frequencies and word vectors",
}
COUNT_OPTIONS = {
    "smoothing": "the prior's weight in the counting methods; 0 is none",
    "substitute_count": "how often transfer must have seen a substitute",
    "substitute_distance": "how far its translations may differ, from 0 to 1",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--bitext",
        nargs="+",
        action="append",
        required=True,
        metavar="FILE",
        help="a source and a target file, or one TMX, PO, zip, TSV, CSV or ||| file; repeatable",
    )
    parser.add_argument("--source-lang", required=True, metavar="CODE", help="such as en")
    parser.add_argument("--target-lang", required=True, metavar="CODE", help="such as es")
    parser.add_argument("-o", "--output", required=True, metavar="MODEL")
    parser.add_argument("--weights", nargs="+", type=float, metavar="W", help="one for each corpus")
    for option, description in FILE_OPTIONS.items():
        parser.add_argument(
            option, nargs="+", action="extend", default=[], metavar="FILE", help=description
        )
    parser.add_argument(
        "--methods", nargs="+", default=["senses"], metavar="NAME", help="the first is the default"
    )
    parser.add_argument("--dim", type=int, default=128, help="of word vectors (default: 128)")
    parser.add_argument(
        "--max-rows", type=int, default=200_000, metavar="N", help="the most sense vectors to learn"
    )
    for name, description in COUNT_OPTIONS.items():
        default = getattr(CountOptions, name)
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=type(default),
            default=default,
            metavar="N",
            help=f"{description} (default: {default:g})",
        )
    parser.add_argument(
        "--temperature", type=float, default=1.0, metavar="T", help="above 1, senses is less sure"
    )
    parser.add_argument("--notice", metavar="FILE", help="licence text to keep in the model")
    parser.add_argument("--seed", type=int, default=1)
    add_encoding(parser)
    parser.add_argument(
        "--table-encoding",
        metavar="NAME",
        help="of dictionaries, lemmas and examples, if it differs",
    )
    add_resources(parser)


def run(arguments: Namespace) -> None:
    from lexsel.model.training import train  # Not needed for --help.
    from lexsel.text.parallel_text import holds_both_sides

    for files in arguments.bitext:
        if len(files) > 2 or (len(files) == 2 and any(map(holds_both_sides, files))):
            raise LexselError(f"give --bitext once for each corpus, not once for {' '.join(files)}")
    if is_stream(arguments.output):
        raise LexselError("a model cannot go to a device or pipe; name a file")
    tables = arguments.dictionary, arguments.lemmas, arguments.examples, [arguments.notice]
    texts = *arguments.bitext, arguments.source_text, arguments.target_text
    check_outputs([arguments.output], chain(*tables, *texts))
    with resources(arguments) as options:
        model = train(
            [tuple(files) if files[1:] else files[0] for files in arguments.bitext],
            source_lang=arguments.source_lang,
            target_lang=arguments.target_lang,
            weights=arguments.weights,
            dictionaries=arguments.dictionary,
            lemmas=arguments.lemmas,
            examples=arguments.examples,
            source_text=arguments.source_text,
            target_text=arguments.target_text,
            methods=arguments.methods,
            dim=arguments.dim,
            max_rows=arguments.max_rows,
            temperature=arguments.temperature,
            count_options=CountOptions(**{name: vars(arguments)[name] for name in COUNT_OPTIONS}),
            notice="\n".join(read_lines(arguments.notice)) if arguments.notice else "",
            encoding=arguments.encoding,
            table_encoding=arguments.table_encoding,
            seed=arguments.seed,
            **options,
        )
    model.save(arguments.output)
    for reason, count in model.skipped.items():
        note(f"lexsel: skipped {count:,} sentence pairs because {reason}")
    if not arguments.quiet:
        pairs = model.contents.settings["sentence_pairs"]
        megabytes = Path(arguments.output).stat().st_size / 1e6
        note(f"Saved {arguments.output} ({megabytes:.1f} MB), from {pairs:,} sentence pairs.")
