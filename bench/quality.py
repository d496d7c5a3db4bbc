"""Scores a model on labelled news and on SemEval, with its ingredients added one at a time.

python -m bench.quality NEWS.tsv TASK.xml GOLD [--model MODEL] [--plain MODEL]
"""

import argparse
from dataclasses import replace

import lexsel
from bench.semeval import markdown
from lexsel.evaluation import semeval
from lexsel.evaluation.likelihood import predict
from lexsel.text.dictionaries import read_examples

NEWS = ["bits", "right", "answered", "among candidates", "calibration error"]
SEMEVAL = ["best, no `pos`", "best", "out-of-ten"]


def with_scorer(model, scorer):
    return lexsel.Model(replace(model.contents, scorers={"only": scorer}))


def steps(model, plain):
    if plain is not None:
        for name in "prior", "senses":
            yield f"Parallel text alone: `{name}`", with_scorer(plain, plain.contents.scorers[name])
    senses = model.contents.scorers["senses"]
    yield "All sources: `prior`", with_scorer(model, model.contents.scorers["prior"])
    yield "+ neighbouring lemmas (`b`)", with_scorer(model, replace(senses, dense=()))
    yield "+ sense vectors: `senses`", model


def figures(model, examples, items, gold):
    news = predict(model, examples)
    shares = news.accuracy, news.answered, news.covered

    def unaided(item):
        return [answer.word for answer in model.translate(item.sentence, item.span, 64)]

    without_class = semeval.run(semeval.System(unaided), items, gold.task).best
    runs = [without_class, *semeval.run(semeval.model_system(model), items, gold.task)]
    return [
        f"{news.bits:.3f}",
        *(f"{share:.1%}" for share in shares),
        f"{news.calibration_error:.3f}",
        *(f"{semeval.score(run, gold).recall:.2f}" for run in runs),
    ]


def share_inside_phrases(model, examples):
    """The rows that count as wrong only because the label is one word of the phrase answered."""
    count = 0
    for sentence, start, end, targets in examples:
        for best, _ in model.translate(sentence, (start, end), k=1):
            count += best.lower() not in targets and not set(best.split()).isdisjoint(targets)
    return count / len(examples)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "news", "items", "gold":
        parser.add_argument(name)
    parser.add_argument("--model", help="default: the starter")
    parser.add_argument("--plain", help="a model of the same parallel text and nothing else")
    arguments = parser.parse_args()
    model = lexsel.load(arguments.model)
    plain = arguments.plain and lexsel.load(arguments.plain)
    examples = list(read_examples(arguments.news))
    task = semeval.read_items(arguments.items), semeval.read_gold(arguments.gold)
    rows = [[name, *figures(step, examples, *task)] for name, step in steps(model, plain)]
    print(markdown(["", *NEWS, *SEMEVAL], rows))
    print(f"\nLabels that are one word of the answer: {share_inside_phrases(model, examples):.1%}")


if __name__ == "__main__":
    main()
