"""`lexsel semeval run`, `score` and `sweep`."""

import json
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from lexsel.cli.display import note, printable, table
from lexsel.cli.options import add_encoding
from lexsel.context.mapper import PRESETS, Mapper
from lexsel.errors import LexselError
from lexsel.evaluation import semeval
from lexsel.evaluation.plots import check_plot
from lexsel.evaluation.semeval.answers import SEPARATORS
from lexsel.evaluation.semeval.scoring import UNITS
from lexsel.files import check_writable
from lexsel.model.model import Model, load
from lexsel.text.dictionaries import read_dictionary
from lexsel.text.language_codes import base_language
from lexsel.vectors._scoring import SCORINGS, SIMILARITIES
from lexsel.vectors.vectors import Vectors


def limit(text: str) -> int | None:
    return None if text == "all" else int(text)


_FLAG = {"action": BooleanOptionalAction}
_LIMIT = {"type": limit, "metavar": "N|all"}
MAPPER_OPTIONS: dict[str, dict[str, Any]] = {
    "scoring": {"choices": SCORINGS, "help": "SEMLAYER"},
    "similarity": {"choices": SIMILARITIES, "help": "SIM"},
    "normalize": {**_FLAG, "help": "NORM: scale word vectors to length 1"},
    "average": {**_FLAG, "help": "AVG: average the context instead of adding it"},
    "max_answers": {**_LIMIT, "help": "MAXO: answers for the best measure"},
    "max_candidates": {**_LIMIT, "help": "MAXTRNS: candidates kept"},
    "min_score": {"type": float, "metavar": "X", "help": "MINSIM: no answer below this score"},
    "window": {**_LIMIT, "help": "HWINDOW: context words on each side"},
}


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    for name, summary, add, action in [
        ("run", "answer a task's items", _add_run, _run),
        ("score", "score answer files, and compare them", _add_score, _score),
        ("sweep", "score the paper's system with 1, 2, 3 and all candidates", _add_sweep, _sweep),
    ]:
        subparser = actions.add_parser(name, help=summary, description=summary)
        add(subparser)
        add_encoding(subparser)
        subparser.set_defaults(action=action)


def run(arguments: Namespace) -> None:
    arguments.action(arguments)


def _add_task(parser: ArgumentParser, needs_gold: bool) -> None:
    parser.add_argument("items", nargs="+", metavar="XML", help="the task's sentences")
    _add_gold(parser, needs_gold)
    parser.add_argument("--model", metavar="FILE", help="default: the English-Spanish starter")


def _add_gold(parser: ArgumentParser, required: bool) -> None:
    parser.add_argument(
        "--gold", nargs="+", required=required, metavar="FILE", help="the annotators' translations"
    )


def _add_mapper(parser: ArgumentParser, sweeps: bool) -> None:
    group = parser.add_argument_group("the paper's system")
    group.add_argument(
        "--vectors", required=sweeps, metavar="FILE", help="word vectors of the target language"
    )
    group.add_argument("--preset", choices=PRESETS, help="the paper's settings for such vectors")
    for name, settings in MAPPER_OPTIONS.items():
        if not (sweeps and name == "max_candidates"):
            group.add_argument(f"--{name.replace('_', '-')}", default=SUPPRESS, **settings)


def _add_run(parser: ArgumentParser) -> None:
    _add_task(parser, needs_gold=False)
    parser.add_argument("-o", "--output", metavar="STEM", help="write STEM.best and STEM.oot")
    parser.add_argument("--task", choices=["2010", "2013"], help="default: the gold's, or 2010")
    parser.add_argument(
        "--repeat", action="store_true", help="fill out-of-ten with one answer, as the paper did"
    )
    parser.add_argument("--method", help="one of the model's (default: its first)")
    _add_mapper(parser, sweeps=False)
    group = parser.add_argument_group("the baselines")
    group.add_argument("--dictionary", metavar="FILE", help="DICT: answer in this file's order")
    group.add_argument(
        "--corpus", nargs="+", metavar="FILE", help="DICTCORP: reorder by frequency in this text"
    )


def _add_score(parser: ArgumentParser) -> None:
    parser.add_argument("answers", nargs="+", metavar="ANSWERS", help="for best or out-of-ten")
    _add_gold(parser, required=True)
    parser.add_argument(
        "--against", metavar="ANSWERS", help="compare with this run by paired bootstrap"
    )
    parser.add_argument("--unit", choices=UNITS, default=UNITS[0], help="what the bootstrap draws")
    parser.add_argument("--json", action="store_true", help="print a JSON object for each file")


def _add_sweep(parser: ArgumentParser) -> None:
    _add_task(parser, needs_gold=True)
    parser.add_argument("--plot", metavar="FILE", help="draw the scores as .png, .svg or .pdf")
    _add_mapper(parser, sweeps=True)


def _run(arguments: Namespace) -> None:
    if not (arguments.output or arguments.gold):
        raise LexselError("name the answer files with --output, or a --gold to score against")
    _check_system(arguments)
    paths = [f"{arguments.output}.{measure}" for measure in SEPARATORS if arguments.output]
    for path in paths:
        check_writable(path)
    items = semeval.read_items(arguments.items)
    gold = semeval.read_gold(arguments.gold, arguments.encoding) if arguments.gold else None
    model = load(arguments.model)
    task = _task(arguments.task, gold, model)
    if not arguments.dictionary:
        _check_language(task, model)
    runs = semeval.run(_system(arguments, model, task), items, task, repeat=arguments.repeat)
    for path, answers in zip(paths, runs, strict=False):
        semeval.write_answers(path, answers)
    if gold:
        scores = [semeval.score(answers, gold) for answers in runs]
        _warn_if_unanswered("the run", scores[0])
        print("\n\n".join(map(_report, scores)))


def _task(year: str | None, gold: semeval.Gold | None, model: Model) -> semeval.Task:
    if gold is None:
        return semeval.Task(base_language(model.target_lang) if year == "2013" else None)
    if year and (year == "2013") != bool(gold.task.language):
        raise LexselError(f"--task is {year}, but the gold is for {gold.task}")
    return gold.task


def _check_language(task: semeval.Task, model: Model) -> None:
    if task.language not in (None, base_language(model.target_lang)):
        raise LexselError(
            f"the gold is for {task}, but the model translates into {model.target_lang}"
        )


def _check_system(arguments: Namespace) -> None:
    if sum(map(bool, [arguments.method, arguments.vectors, arguments.dictionary])) > 1:
        raise LexselError("--method, --vectors and --dictionary each name a system; give one")
    if (arguments.preset or _mapper_changes(arguments)) and not arguments.vectors:
        raise LexselError("the paper's system needs --vectors")
    if arguments.corpus and not arguments.dictionary:
        raise LexselError("--corpus orders the entries of a --dictionary; give one")


def _system(arguments: Namespace, model: Model, task: semeval.Task) -> semeval.System:
    if arguments.vectors:
        return semeval.mapper_system(_mapper(arguments, model))
    if not arguments.dictionary:
        return semeval.model_system(model, arguments.method)
    languages = model.source_lang, task.language or model.target_lang
    dictionary = read_dictionary(arguments.dictionary, *languages, arguments.encoding)
    if not arguments.corpus:
        return semeval.dict_system(dictionary)
    return semeval.dictcorp_system(dictionary, map(Path, arguments.corpus), arguments.encoding)


def _mapper_changes(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(arguments).items() if name in MAPPER_OPTIONS}


def _mapper(arguments: Namespace, model: Model) -> Mapper:
    settings = PRESETS.get(arguments.preset, {}) | _mapper_changes(arguments)
    return Mapper(Vectors.load(arguments.vectors), model, **settings)


def _score(arguments: Namespace) -> None:
    gold = semeval.read_gold(arguments.gold, arguments.encoding)
    other = arguments.against and semeval.read_answers(arguments.against, arguments.encoding)
    reports = []
    for path in arguments.answers:
        answers = semeval.read_answers(path, arguments.encoding)
        score = semeval.score(answers, gold)
        gain = semeval.compare(answers, other, gold, unit=arguments.unit) if other else None
        _warn_if_unanswered(path, score)
        if arguments.json:
            figures = score._asdict() | (gain._asdict() if gain else {})
            reports.append(json.dumps({"file": path, **figures}))
        else:
            reports.append(_report(score, path) + (_describe(gain) if gain else ""))
    print(("\n" if arguments.json else "\n\n").join(reports))


def _warn_if_unanswered(name: str, score: semeval.Score) -> None:
    if not score.attempted:
        note(f"lexsel: warning: {name} answers none of the gold's items")


def _report(score: semeval.Score, path: str = "") -> str:
    """The official script's lines, so that whatever reads its output can read this."""
    lines = [f"Scoring '{score.measure}' {printable(path)}".rstrip()]
    if score.measure == "oot" and score.repeating:
        lines.append(f"NB OOT file contains duplicates on {score.repeating} lines")
    mode = "Mode " if score.measure == "best" else ""
    lines += [
        f"Total = {score.items}, attempted = {score.attempted}",
        f"precision = {score.precision:.2f}, recall = {score.recall:.2f}",
        f"Total with mode {score.mode_items} attempted {score.mode_attempted}",
        f"{mode}precision = {score.mode_precision:.2f}, {mode}recall = {score.mode_recall:.2f}",
    ]
    return "\n".join(lines)


def _describe(gain: semeval.Comparison) -> str:
    return (
        f"\nDifference in recall = {gain.difference:+.2f}, "
        f"95% interval {gain.low:+.2f} to {gain.high:+.2f}, p = {gain.p_value:.4f}"
    )


def _sweep(arguments: Namespace) -> None:
    if arguments.plot:
        check_plot(arguments.plot)
    items = semeval.read_items(arguments.items)
    gold = semeval.read_gold(arguments.gold, arguments.encoding)
    model = load(arguments.model)
    _check_language(gold.task, model)
    points = semeval.sweep(_mapper(arguments, model), items, gold)
    _warn_if_unanswered("the sweep", points[0].best)
    rows = [["candidates", "kept", "best", "best mode", "oot", "oot mode"]]
    for source, kept, best, oot in points:
        recalls = best.recall, best.mode_recall, oot.recall, oot.mode_recall
        rows.append([source, str(kept or "all"), *(f"{recall:.2f}" for recall in recalls)])
    print(table(rows, "<>>>>>"))
    if arguments.plot:
        semeval.plot_sweeps(arguments.plot, {arguments.preset or "": points})
