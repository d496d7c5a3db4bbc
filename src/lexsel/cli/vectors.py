"""`lexsel vectors`: train, nearest, convert and evaluate."""

import json
from argparse import SUPPRESS, ArgumentParser, Namespace
from dataclasses import asdict, fields
from pathlib import Path

from lexsel.cli.display import note, table
from lexsel.cli.options import add_encoding, add_threads, check_outputs
from lexsel.cli.resources import add_resources, resources
from lexsel.errors import LexselError
from lexsel.files import check_readable
from lexsel.vectors.formats import FORMATS, format_for
from lexsel.vectors.settings import METHODS, Settings
from lexsel.vectors.training import train_vectors
from lexsel.vectors.vectors import UNICODE_ERRORS, Vectors


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    for name, summary, add, action in (
        ("train", "train vectors on text", _add_train, _train),
        ("nearest", "list the words nearest to a word", _add_nearest, _nearest),
        ("convert", "write vectors in another format", _add_convert, _convert),
        ("evaluate", "score vectors on word similarity and analogies", _add_evaluate, _evaluate),
    ):
        command = actions.add_parser(name, help=summary, description=summary)
        add(command)
        command.set_defaults(action=action)


def run(arguments: Namespace) -> None:
    arguments.action(arguments)


def _add_train(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", type=Path, help="a sentence a line; - is standard input")
    parser.add_argument("-o", "--output", required=True, metavar="FILE")
    _add_format(parser)
    parser.add_argument("--method", choices=METHODS, default=METHODS[0], help="default: skipgram")
    for option, kind, summary in (
        ("--dim", int, "numbers in a vector (default: 100)"),
        ("--window", int, "words of context on each side (default: 5; GloVe 10)"),
        ("--epochs", int, "passes over the data (default: 5; GloVe 15)"),
        ("--min-count", int, "leave out rarer words (default: 5)"),
        ("--rate", float, "first learning rate (default: 0.05; skip-gram 0.025)"),
        ("--negatives", int, "word2vec's negative samples (default: 5)"),
        ("--sample", float, "word2vec thins words above this share; 0 is off (default: 0.001)"),
        ("--x-max", float, "the count at which GloVe gives full weight (default: 10)"),
        ("--seed", int, "default: 1"),
    ):
        parser.add_argument(option, type=kind, default=SUPPRESS, metavar="N", help=summary)
    parser.add_argument("--tokenized", action="store_true", help="split at spaces and keep case")
    parser.add_argument(
        "--checkpoint", metavar="FILE", help="save after each epoch; resume if it exists"
    )
    add_encoding(parser)
    add_resources(parser)


def _train(arguments: Namespace) -> None:
    for path in arguments.text:
        check_readable(path)
    format = format_for(arguments.output, arguments.format)
    check_outputs([arguments.output, arguments.checkpoint], arguments.text)
    given = vars(arguments)
    settings = {field.name: given[field.name] for field in fields(Settings) if field.name in given}

    def report(epoch: int, loss: float) -> None:
        note(f"epoch {epoch}: loss {loss:.6g}")

    with resources(arguments) as options:
        vectors = train_vectors(
            arguments.text,
            **settings,
            tokenized=arguments.tokenized,
            encoding=arguments.encoding,
            checkpoint=arguments.checkpoint,
            on_epoch=None if arguments.quiet else report,
            **options,
        )
    vectors.save(arguments.output, format)
    if not arguments.quiet:
        note(f"wrote {len(vectors):,} vectors of {vectors.dim} dimensions to {arguments.output}")


def _add_nearest(parser: ArgumentParser) -> None:
    _add_input(parser)
    parser.add_argument("words", nargs="*", metavar="WORD", help="each is a query of its own")
    parser.add_argument("--positive", nargs="+", default=[], metavar="WORD", help="words to add")
    parser.add_argument(
        "--negative", nargs="+", default=[], metavar="WORD", help="words to subtract"
    )
    parser.add_argument("-k", type=int, default=10, help="neighbours to list (default: 10)")
    parser.add_argument("--approximate", action="store_true", help="build and search an HNSW graph")
    parser.add_argument("--json", action="store_true", help="print a JSON object for each query")
    add_threads(parser)


def _nearest(arguments: Namespace) -> None:
    words, positive, negative = arguments.words, arguments.positive, arguments.negative
    if not (words or positive or negative):
        raise LexselError("name a word to search for, or give --positive and --negative words")
    vectors = _load(arguments)
    options = {name: getattr(arguments, name) for name in ("k", "approximate", "threads")}
    if positive or negative:
        queries = [" - ".join([" + ".join(words + positive), *negative]).strip()]
        results = [vectors.nearest(positive=words + positive, negative=negative, **options)]
    else:
        queries, results = words, vectors.nearest(words, **options)
    for query, neighbours in zip(queries, results, strict=True):
        if arguments.json:
            print(json.dumps({"query": query, "neighbours": neighbours}))
        elif neighbours:
            print(table([(query, word, f"{cosine:.3f}") for word, cosine in neighbours], "<<>"))


def _add_convert(parser: ArgumentParser) -> None:
    _add_input(parser)
    parser.add_argument("output", metavar="OUTPUT")
    _add_format(parser)


def _convert(arguments: Namespace) -> None:
    format = format_for(arguments.output, arguments.format)
    check_outputs([arguments.output], [arguments.vectors])
    _load(arguments).save(arguments.output, format)


def _add_evaluate(parser: ArgumentParser) -> None:
    _add_input(parser)
    for option, summary in (
        ("--similarity", "lines of two words and a rating"),
        ("--analogies", "lines of four words"),
    ):
        parser.add_argument(
            option, nargs="+", action="extend", default=[], metavar="FILE", help=summary
        )
    parser.add_argument("--json", action="store_true", help="print a JSON object for each file")
    add_threads(parser)


def _evaluate(arguments: Namespace) -> None:
    from lexsel.evaluation.word_similarity import analogies, word_similarity  # Imports FAISS.

    if not (arguments.similarity or arguments.analogies):
        raise LexselError("name a test set with --similarity or --analogies")
    vectors = _load(arguments)
    results = [(path, "spearman", word_similarity(vectors, path)) for path in arguments.similarity]
    for path in arguments.analogies:
        results.append((path, "accuracy", analogies(vectors, path, threads=arguments.threads)))
    if arguments.json:
        for path, measure, score in results:
            print(json.dumps({"file": path, "measure": measure, **asdict(score)}))
        return
    rows = [
        (path, measure, f"{score.value:.4f}", f"{score.covered:,} of {score.total:,}")
        for path, measure, score in results
    ]
    print(table([("file", "measure", "score", "covered"), *rows], "<<>>"))


def _add_format(parser: ArgumentParser) -> None:
    summary = "of the output (default: text for .txt and .vec, binary for .bin, else lexsel)"
    parser.add_argument("--format", choices=FORMATS, help=summary)


def _add_input(parser: ArgumentParser) -> None:
    parser.add_argument(
        "vectors", metavar="VECTORS", help="a file in any format, compressed or not"
    )
    parser.add_argument("--input-format", choices=FORMATS, help="default: told from the content")
    parser.add_argument("--limit", type=int, metavar="N", help="read only the first N vectors")
    parser.add_argument(
        "--encoding", default="utf-8", help="of the vectors' words (default: UTF-8)"
    )
    parser.add_argument(
        "--unicode-errors",
        choices=UNICODE_ERRORS,
        default=UNICODE_ERRORS[0],
        help="what to do with a word that cannot be decoded (default: strict, an error)",
    )


def _load(arguments: Namespace) -> Vectors:
    return Vectors.load(
        arguments.vectors,
        arguments.input_format,
        limit=arguments.limit,
        encoding=arguments.encoding,
        unicode_errors=arguments.unicode_errors,
    )
