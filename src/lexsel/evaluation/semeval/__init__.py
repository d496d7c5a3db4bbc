"""The cross-lingual SemEval tasks: 2010 task 2 and 2013 task 10."""

from lexsel.evaluation.semeval.answers import Run, read_answers, write_answers
from lexsel.evaluation.semeval.baselines import dict_system, dictcorp_system
from lexsel.evaluation.semeval.gold import Gold, read_gold
from lexsel.evaluation.semeval.items import Item, Key, read_items
from lexsel.evaluation.semeval.scoring import Comparison, Score, compare, score
from lexsel.evaluation.semeval.sweeps import Point, plot_sweeps, sweep
from lexsel.evaluation.semeval.systems import Runs, System, mapper_system, model_system, run
from lexsel.evaluation.semeval.task import Task

__all__ = [
    "Comparison",
    "Gold",
    "Item",
    "Key",
    "Point",
    "Run",
    "Runs",
    "Score",
    "System",
    "Task",
    "compare",
    "dict_system",
    "dictcorp_system",
    "mapper_system",
    "model_system",
    "plot_sweeps",
    "read_answers",
    "read_gold",
    "read_items",
    "run",
    "score",
    "sweep",
    "write_answers",
]
