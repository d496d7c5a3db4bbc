"""Trains vectors with lexsel and each installed peer in turn, and writes the table and the chart.

Each row's vectors and figures stay in the work folder, so --only can run some rows again.
"""

import argparse
import json
import re
from dataclasses import replace
from fnmatch import fnmatch
from itertools import product
from pathlib import Path

from matplotlib.figure import Figure

from bench.measure import Usage
from bench.vector_tools import TITLES, TOOLS, Job, tokenized_lines, usual_job
from lexsel import Vectors
from lexsel.evaluation.word_similarity import analogies, word_similarity

DIMS = (100, 300)
SHORT_SECONDS = 45
ONE_THREAD = "lexsel, one thread"
TABLE = re.compile(r"(?<=<!-- training table -->\n).*(?=<!-- end of training table -->)", re.DOTALL)

Results = dict[str, dict[str, float]]


def contenders(method: str, dim: int) -> dict[str, tuple[str, Job]]:
    """The tool and the job behind each label."""
    job = usual_job(method, dim)
    peers = {name: (name, job) for name, tool in TOOLS.items() if method in tool.methods}
    return {"lexsel": peers["lexsel"], ONE_THREAD: ("lexsel", replace(job, threads=1))} | peers


def typical_run(tool: str, job: Job, text: Path, output: Path) -> Usage:
    """A short job is at the mercy of the machine's other load, so it gets the median of three."""
    runs = [TOOLS[tool].run(job, text, output)]
    if runs[0].seconds < SHORT_SECONDS:
        runs += [TOOLS[tool].run(job, text, output) for _ in range(2)]
    return sorted(runs)[len(runs) // 2]


def run_rows(arguments: argparse.Namespace) -> Results:
    work = arguments.work
    work.mkdir(parents=True, exist_ok=True)
    text, saved = work / "text.txt", work / "results.json"
    if not text.exists():
        text.write_text("".join(tokenized_lines(arguments.text)), encoding="utf-8")
    results = json.loads(saved.read_text()) if saved.exists() else {}
    for method, dim in product(TITLES, DIMS):
        for label, (tool, job) in contenders(method, dim).items():
            name = f"{method}-{dim}-{label}"
            if TOOLS[tool].installed and any(fnmatch(name, pattern) for pattern in arguments.only):
                results[name] = typical_run(tool, job, text, work / f"{name}.bin")._asdict()
                saved.write_text(json.dumps(results, indent=1))
                print(name, results[name], flush=True)
    for name, row in results.items():
        if arguments.similarity and "similarity" not in row:
            vectors = Vectors.load(work / f"{name}.bin")
            row["similarity"] = word_similarity(vectors, arguments.similarity).value
            row["analogies"] = analogies(vectors, arguments.analogies).value
            saved.write_text(json.dumps(results, indent=1))
    return results


def measured(results: Results, method: str, dim: int) -> Results:
    names = {label: f"{method}-{dim}-{label}" for label in contenders(method, dim)}
    return {label: results[name] for label, name in names.items() if name in results}


def table(results: Results) -> str:
    lines = [
        "| method | dimensions | tool | seconds | ratio | peak MB | similarity | analogies |",
        "|---|--:|---|--:|--:|--:|--:|--:|",
    ]
    for method, dim in product(TITLES, DIMS):
        rows = measured(results, method, dim)
        for label, row in rows.items():
            ratio = f"{row['seconds'] / rows['lexsel']['seconds']:.2f}" if "lexsel" in rows else ""
            cells = [TITLES[method], str(dim), label, f"{row['seconds']:.1f}", ratio]
            cells.append(f"{row['peak_megabytes']:,.0f}")
            is_scored = "similarity" in row
            cells += (
                [f"{row['similarity']:.3f}", f"{row['analogies']:.1%}"] if is_scored else ["", ""]
            )
            lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def chart(results: Results) -> Figure:
    """A panel for each job that at least two tools have done."""
    races = {}
    for job in product(TITLES, DIMS):
        rows = measured(results, *job)
        seconds = {label: row["seconds"] for label, row in rows.items() if label != ONE_THREAD}
        if len(seconds) > 1:
            races[job] = seconds
    figure = Figure(figsize=(9, 0.5 + 1.1 * len(TITLES)), layout="constrained")
    for (method, dim), seconds in races.items():
        place = len(DIMS) * list(TITLES).index(method) + DIMS.index(dim) + 1
        panel = figure.add_subplot(len(TITLES), len(DIMS), place)
        colours = ["#1f6feb" if label == "lexsel" else "#afb8c1" for label in seconds]
        panel.bar_label(
            panel.barh(list(seconds), seconds.values(), color=colours), fmt=" {:,.1f} s"
        )
        panel.set_title(f"{TITLES[method]}, {dim} dimensions", loc="left", fontsize=11)
        panel.set(xticks=[], xmargin=0.3)
        panel.invert_yaxis()
        panel.tick_params(length=0)
        panel.spines[["top", "right", "bottom"]].set_visible(False)
    figure.suptitle("From text file to vectors on two threads; shorter is better")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="raw text, a sentence a line")
    parser.add_argument("--work", type=Path, required=True, help="a folder for this text's results")
    parser.add_argument("--similarity", type=Path, help="word pairs with ratings")
    parser.add_argument("--analogies", type=Path, help="analogy questions")
    parser.add_argument("--only", nargs="*", default=["*"], help="rows, such as 'cbow-100-*'")
    parser.add_argument(
        "--page", type=Path, help="the page to put the table in and the chart beside"
    )
    arguments = parser.parse_args()
    if bool(arguments.similarity) != bool(arguments.analogies):
        parser.error("--similarity and --analogies go together")

    results = run_rows(arguments)
    print(table(results))
    if page := arguments.page:
        page.write_text(TABLE.sub(table(results), page.read_text()))
        chart(results).savefig(page.with_suffix(".svg"), metadata={"Date": None})


if __name__ == "__main__":
    main()
