"""Picks the translation of a word that fits its sentence, in microseconds."""

from importlib import import_module
from typing import TYPE_CHECKING

from lexsel.errors import LexselError as LexselError

if TYPE_CHECKING:
    from lexsel.alignment.aligner import Aligner as Aligner
    from lexsel.alignment.aligner import align as align
    from lexsel.context.classes.training import train_word_classes as train_word_classes
    from lexsel.context.classes.word_classes import WordClasses as WordClasses
    from lexsel.context.counts.options import CountOptions as CountOptions
    from lexsel.context.mapper import Mapper as Mapper
    from lexsel.model.model import Model as Model
    from lexsel.model.model import load as load
    from lexsel.model.results import Explanation as Explanation
    from lexsel.model.results import Gloss as Gloss
    from lexsel.model.results import Influence as Influence
    from lexsel.model.results import Translation as Translation
    from lexsel.model.results import TranslationArrays as TranslationArrays
    from lexsel.model.training import train as train
    from lexsel.text._tokenizer import tokenize as tokenize
    from lexsel.vectors.training import train_vectors as train_vectors
    from lexsel.vectors.vectors import Vectors as Vectors

__version__ = "0.1.0"

# Each name is imported on first use, so that a program pays only for the stages that it runs.
_HOMES = {
    "tokenize": "lexsel.text._tokenizer",
    "Aligner": "lexsel.alignment.aligner",
    "align": "lexsel.alignment.aligner",
    "CountOptions": "lexsel.context.counts.options",
    "WordClasses": "lexsel.context.classes.word_classes",
    "train_word_classes": "lexsel.context.classes.training",
    "Vectors": "lexsel.vectors.vectors",
    "train_vectors": "lexsel.vectors.training",
    "Mapper": "lexsel.context.mapper",
    "Explanation": "lexsel.model.results",
    "Gloss": "lexsel.model.results",
    "Influence": "lexsel.model.results",
    "Model": "lexsel.model.model",
    "Translation": "lexsel.model.results",
    "TranslationArrays": "lexsel.model.results",
    "load": "lexsel.model.model",
    "train": "lexsel.model.training",
}

__all__ = ["LexselError"]
__all__ += list(_HOMES)


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # A visible __getattr__ would make type checkers accept any name.

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'lexsel' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_HOMES[name]), name)
        return value
