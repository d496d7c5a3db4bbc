"""`lexsel info`."""

from argparse import ArgumentParser, Namespace

from lexsel import __version__, _simd
from lexsel.cli.display import printable, table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", nargs="?", metavar="MODEL", help="default: the starter")
    parser.add_argument("--notice", action="store_true", help="print the model's licence notice")


def run(arguments: Namespace) -> None:
    from lexsel.model.model import load  # Not needed for --help.

    model = load(arguments.model)
    contents, lexicon = model.contents, model.contents.lexicon
    if arguments.notice:
        print(*map(printable, contents.notice.splitlines()), sep="\n")
        return
    rows = [
        ("lexsel", __version__),
        ("kernels", f"{_simd.active()} (this CPU runs {', '.join(_simd.available())})"),
        ("model", arguments.model or "the starter"),
        ("languages", f"{model.source_lang} to {model.target_lang}"),
        ("methods", ", ".join(model.methods)),
        ("source forms", f"{len(lexicon.source.forms):,}"),
        ("target words", f"{len(lexicon.targets):,}"),
        ("candidates", f"{len(lexicon.candidate_targets):,}"),
        *((name.replace("_", " "), f"{value:,}") for name, value in contents.settings.items()),
        ("trained on", ", ".join(contents.sources) or "text in memory"),
    ]
    print(table(rows, "<<"))
