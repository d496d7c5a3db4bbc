"""`lexsel classes`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lexsel.cli.display import note
from lexsel.cli.options import add_encoding, check_outputs
from lexsel.cli.resources import add_resources, resources
from lexsel.files import check_readable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", type=Path, help="a sentence a line; - is standard input")
    parser.add_argument(
        "-o", "--output", default="-", metavar="FILE", help="default: standard output"
    )
    parser.add_argument("-c", "--classes", type=int, default=100, metavar="N", help="default: 100")
    parser.add_argument(
        "--min-count", type=int, default=5, metavar="N", help="leave out rarer words (default: 5)"
    )
    parser.add_argument("--tokenized", action="store_true", help="split at spaces and keep case")
    add_encoding(parser)
    add_resources(parser)


def run(arguments: Namespace) -> None:
    from lexsel.context.classes.training import train_word_classes  # Not needed for --help.

    for path in arguments.text:
        check_readable(path)
    check_outputs([arguments.output], arguments.text)
    with resources(arguments) as options:
        classes = train_word_classes(
            arguments.text,
            arguments.classes,
            min_count=arguments.min_count,
            tokenized=arguments.tokenized,
            encoding=arguments.encoding,
            **options,
        )
    classes.save(arguments.output)
    if not arguments.quiet:
        note(f"{len(classes):,} words, {classes.mutual_information:.3f} bits of mutual information")
