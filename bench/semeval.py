"""Reruns the first paper: its three presets, the baselines and a model's methods, in one table.

python -m bench.semeval TASK.xml --gold GOLD --text SPANISH... --dictionary TSV --vectors FOLDER

The presets' vectors are trained on the text and kept in the folder, unless they are there already.
"""

import argparse
from pathlib import Path

import lexsel
from lexsel.evaluation import semeval
from lexsel.text.dictionaries import read_dictionary

TRAINING_WINDOWS = {"cbow": 5, "skipgram": 10, "glove": 10}  # The paper's MWINDOW.
METHODS = ("prior", "h1", "h2", "senses")
COLUMNS = ("best", "best mode", "out-of-ten", "out-of-ten, repeated", "best less `prior`'s (95%)")


def preset_vectors(name, text, folder):
    path = folder / f"{name}.vectors"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        lexsel.train_vectors(text, name, window=TRAINING_WINDOWS[name]).save(path)
    return lexsel.Vectors.load(path)


def markdown(header, rows):
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def results(systems, items, gold):
    prior = semeval.run(systems["`prior`"], items, gold.task).best
    rows = []
    for name, system in systems.items():
        runs = semeval.run(system, items, gold.task)
        repeated = semeval.run(system, items, gold.task, repeat=True).oot
        best, *others = (semeval.score(run, gold) for run in (*runs, repeated))
        figures = best.recall, best.mode_recall, *(score.recall for score in others)
        gain = "{:+.2f} ({:+.1f} to {:+.1f})".format(*semeval.compare(runs.best, prior, gold))
        rows.append([name, *(f"{figure:.2f}" for figure in figures), gain * (runs.best != prior)])
    return markdown(["system", *COLUMNS], rows)


def sweep_table(sweeps):
    rows = [
        [f"{name}, {source} candidates"]
        + [f"{point.best.recall:.2f}" for point in points if point.candidates == source]
        for source in ("system", "gold")
        for name, points in sweeps.items()
    ]
    return markdown(["`max_candidates`", "1", "2", "3", "all"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("items", nargs="+")
    parser.add_argument("--gold", nargs="+", required=True)
    parser.add_argument("--text", nargs="+", type=Path, required=True)
    parser.add_argument("--dictionary", required=True)
    parser.add_argument("--vectors", type=Path, required=True)
    parser.add_argument("--model")
    parser.add_argument("--plot")
    arguments = parser.parse_args()

    items, gold = semeval.read_items(arguments.items), semeval.read_gold(arguments.gold)
    model = lexsel.load(arguments.model)
    dictionary = read_dictionary(arguments.dictionary, model.source_lang, model.target_lang)
    mappers = {
        name: lexsel.Mapper.preset(
            name, preset_vectors(name, arguments.text, arguments.vectors), model
        )
        for name in TRAINING_WINDOWS
    }
    systems = {f"preset `{name}`": semeval.mapper_system(each) for name, each in mappers.items()}
    systems["DICT"] = semeval.dict_system(dictionary)
    systems["DICTCORP"] = semeval.dictcorp_system(dictionary, arguments.text)
    systems |= {f"`{name}`": semeval.model_system(model, name) for name in METHODS}
    sweeps = {name: semeval.sweep(mapper, items, gold) for name, mapper in mappers.items()}
    print(results(systems, items, gold), sweep_table(sweeps), sep="\n\n")
    if arguments.plot:
        semeval.plot_sweeps(arguments.plot, sweeps)


if __name__ == "__main__":
    main()
