"""Everything that a model holds, and how that becomes the arrays and JSON of its file.

The file mirrors the dataclasses, so renaming a field changes the format. docs/formats.md has more.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexsel.context.tables import Scorer
from lexsel.files import StrPath
from lexsel.lexicon.lexicon import Lexicon
from lexsel.model.trees import flatten, rebuild
from lexsel.storage import Format, Origin, require

FORMAT = Format("model", version=1)


@dataclass(frozen=True)
class Contents:
    source_lang: str
    target_lang: str
    lexicon: Lexicon
    scorers: dict[str, Scorer]  # The first is the default.
    settings: dict[str, int] = field(default_factory=dict)
    skipped: dict[str, int] = field(default_factory=dict)
    sources: tuple[str, ...] = ()
    notice: str = ""
    glossary: Lexicon | None = None

    def __post_init__(self) -> None:
        require(self.scorers, "it has no method")
        for scorer in self.scorers.values():
            scorer.check(self.lexicon)


def write_contents(path: StrPath, contents: Contents) -> None:
    tree, arrays = flatten(contents, "model")
    FORMAT.save(path, {name: _narrowed(array) for name, array in arrays.items()}, tree)


def read_contents(path: StrPath) -> tuple[Contents, Origin]:
    with FORMAT.open(path) as (arrays, tree):
        return rebuild(Contents, tree, arrays), arrays.origin


def _narrowed(array: NDArray[Any]) -> NDArray[Any]:
    """Indices in 16 bits if they fit, which saves megabytes and costs a millisecond to undo."""
    for kind in (np.int16, np.uint16) if array.dtype == np.int32 else ():
        if np.array_equal(array, array.astype(kind)):
            return array.astype(kind)
    return array
