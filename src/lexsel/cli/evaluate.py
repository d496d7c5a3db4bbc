"""`lexsel evaluate`."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING

from lexsel.cli.display import progress_bars, table
from lexsel.cli.options import add_encoding, add_quiet, add_threads
from lexsel.errors import check_choice
from lexsel.evaluation.plots import check_plot, save_plot

if TYPE_CHECKING:
    from lexsel.evaluation.comparison import Comparison
    from lexsel.model.model import Model
    from lexsel.text.dictionaries import Example


def add_arguments(parser: ArgumentParser) -> None:
    text = parser.add_mutually_exclusive_group(required=True)
    text.add_argument(
        "--examples", nargs="+", metavar="FILE", help="a table of sentence, start, end and targets"
    )
    text.add_argument(
        "--bitext", nargs=2, metavar=("SOURCE", "TARGET"), help="held-out parallel text to align"
    )
    parser.add_argument("--model", metavar="FILE", help="default: the English-Spanish starter")
    parser.add_argument("--methods", nargs="+", metavar="NAME", help="default: all of the model's")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    parser.add_argument("--plot", metavar="FILE", help="also draw a chart, as .svg, .png or .pdf")
    add_encoding(parser)
    add_threads(parser)
    add_quiet(parser)


def run(arguments: Namespace) -> None:
    from lexsel.evaluation.comparison import compare_methods  # Not needed for --help.
    from lexsel.model.model import load

    if arguments.plot:
        check_plot(arguments.plot)
    model = load(arguments.model)
    for method in arguments.methods or ():  # Before any aligning.
        check_choice("method", method, model.methods)
    examples = _examples(arguments, model)
    comparison = compare_methods(model, examples, arguments.methods, threads=arguments.threads)
    print(json.dumps(asdict(comparison), indent=2) if arguments.json else _table(comparison))
    if arguments.plot:
        from lexsel.evaluation.comparison_plot import plot_comparison

        save_plot(plot_comparison(comparison), arguments.plot)


def _examples(arguments: Namespace, model: "Model") -> list["Example"]:
    if arguments.examples:
        from lexsel.text.dictionaries import read_examples

        paths = arguments.examples
        return [example for path in paths for example in read_examples(path, arguments.encoding)]

    from lexsel.evaluation.held_out import label_bitext
    from lexsel.workspace import Workspace

    with progress_bars(arguments.quiet) as progress:
        return label_bitext(
            *arguments.bitext,
            source_lang=model.source_lang,
            target_lang=model.target_lang,
            encoding=arguments.encoding,
            workspace=Workspace(arguments.threads, progress=progress),
        )


def _table(comparison: "Comparison") -> str:
    saved = f"bits saved against {comparison.baseline}"
    rows = [["context seen", "words", "method", "bits", "accuracy", "applies", saved]]
    for result in comparison.results:
        is_first = result.method == comparison.results[0].method
        band = [result.seen, f"{result.words:,}"] if is_first else ["", ""]
        figures = [f"{result.bits:.3f}", f"{result.accuracy:.1%}", f"{result.applies:.1%}"]
        margin = "" if result.margin is None else f" ± {result.margin:.4f}"
        saving = "" if result.method == comparison.baseline else f"{result.saved:+.4f}{margin}"
        rows.append([*band, result.method, *figures, saving])
    return table(rows, "<><>>>>")
