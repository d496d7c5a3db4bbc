"""`lexsel align`."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from lexsel.alignment._symmetrize import METHODS
from lexsel.alignment.aligner import Aligner, folded, read_parallel
from lexsel.alignment.bitext import EMPTY, Bitext
from lexsel.alignment.decoding import METHOD, THRESHOLD, LinkRule
from lexsel.alignment.links import Links
from lexsel.cli import options
from lexsel.cli.display import note
from lexsel.cli.resources import add_resources, resources
from lexsel.errors import LexselError
from lexsel.evaluation.alignment import GoldLinks, read_gold_links, score_alignment
from lexsel.text.corpus import Corpus
from lexsel.text.joined import write_joined
from lexsel.text.reading import TextReader
from lexsel.workspace import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", help="a sentence a line, or alone 'source ||| target'; - is standard input")
    add("target", nargs="?", help="the translation of each line")
    add("-o", "--output", default="-", metavar="FILE", help="default: standard output")
    add("--method", choices=METHODS, default=METHOD, help="default: %(default)s")
    add(
        "--threshold",
        type=float,
        default=THRESHOLD,
        metavar="P",
        help="the probability that a link must exceed under 'posterior' (default: %(default)s)",
    )
    add(
        "--no-attach",
        dest="attach",
        action="store_false",
        help="leave unlinked an article or preposition that has no counterpart",
    )
    add("--probabilities", action="store_true", help="write i-j:probability")
    add(
        "--tokenized",
        action=BooleanOptionalAction,
        help="count the words between white space (the default), or else lexsel's own tokens",
    )
    add("--tokens", metavar="FILE", help="write the tokens that the links count, with |||")
    add("--model", metavar="FILE", help="use this saved aligner and do not train")
    add("--save", metavar="FILE", help="save the aligner")
    add("--lexicon", metavar="FILE", help="write the word pairs, with counts and probabilities")
    add("--gold", metavar="FILE", help="report the error rate; N lines belong to the last N pairs")
    options.add_encoding(parser)
    add_resources(parser)


def run(arguments: Namespace) -> None:
    rule = LinkRule(arguments.method, arguments.threshold, arguments.attach)
    options.check_outputs(
        [arguments.output, arguments.save, arguments.lexicon, arguments.tokens],
        [arguments.source, arguments.target, arguments.model, arguments.gold],
    )
    gold = read_gold_links(arguments.gold, arguments.encoding) if arguments.gold else None
    aligner = Aligner.load(arguments.model) if arguments.model else None
    tokenized = arguments.tokenized
    if tokenized is None:
        tokenized = aligner.tokenized if aligner else True

    with resources(arguments) as allowed:
        workspace = Workspace(**allowed)
        reader = TextReader(workspace, arguments.encoding, tokenized)
        sides = read_parallel(arguments.source, arguments.target, reader)
        if gold is not None:
            _check_gold(arguments.gold, gold, *sides)
        if arguments.tokens:
            write_joined(arguments.tokens, *sides)
        sides = folded(sides, workspace)
        aligner = aligner or Aligner.from_corpora(sides, tokenized, workspace)
        links = aligner.align_corpora(sides, rule, workspace)

    if arguments.save:
        aligner.save(arguments.save)
    if arguments.lexicon:
        aligner.write_lexicon(arguments.lexicon)
    links.write(arguments.output, probabilities=arguments.probabilities)
    _report_empty_pairs(*sides)
    if gold is not None:
        _report_score(links, gold)


def _check_gold(path: str, gold: list[GoldLinks], source: Corpus, target: Corpus) -> None:
    """Catches gold links that are for other text, or that count from one."""
    if not 0 < len(gold) <= len(source):
        raise LexselError(f"{path} has {len(gold):,} lines, for {len(source):,} sentence pairs")
    if len(gold) < len(source) and not any(gold[-1]):
        raise LexselError(
            f"{path}, line {len(gold)}: the last line has no links, and a stray one would shift "
            "all the others; remove it, or give a line for every sentence pair"
        )
    last = len(source) - len(gold), len(source)
    lengths = (side.part(*last).lengths().tolist() for side in (source, target))
    for number, (links, rows, columns) in enumerate(zip(gold, *lengths, strict=True), start=1):
        for i, j in links.sure | links.possible:
            if i >= rows or j >= columns:
                raise LexselError(
                    f"{path}, line {number}: {i}-{j} lies outside a pair of {rows} and {columns} "
                    "words; positions count from zero, and the gold pairs must end the text"
                )


def _report_empty_pairs(source: Corpus, target: Corpus) -> None:
    if empty := Bitext(source, target).skipped().get(EMPTY):
        note(
            f"lexsel: {empty.pairs:,} of {len(source):,} sentence pairs got no links because "
            f"{EMPTY} (the first is line {empty.first_line})"
        )


def _report_score(links: Links, gold: list[GoldLinks]) -> None:
    score = score_alignment(links[-len(gold) :], gold)
    note(
        f"alignment error rate {score.error_rate:.2%}, precision {score.precision:.2%}, "
        f"recall {score.recall:.2%}, on the last {len(gold):,} pairs"
    )
