"""Everything that a model holds, and how that becomes the arrays and JSON of its file.

The file mirrors the dataclasses, so renaming a field changes the format. docs/formats.md has more.
"""

from dataclasses import dataclass, field, fields, is_dataclass
from types import UnionType
from typing import Any, TypeAlias, get_args, get_origin

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_128_digest

from lexsel.context.tables import Scorer
from lexsel.files import StrPath
from lexsel.lexicon.lexicon import Lexicon
from lexsel.storage import Arrays, Format, require
from lexsel.text._vocabulary import Vocabulary

FORMAT = Format("model", version=1)

_Stored: TypeAlias = dict[object, tuple[str, NDArray[Any]]]  # Named arrays, by their content.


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
    arrays: _Stored = {}
    tree = _flatten(contents, "model", arrays)
    FORMAT.save(path, dict(arrays.values()), tree)


def read_contents(path: StrPath) -> Contents:
    with FORMAT.open(path) as (arrays, tree):
        contents: Contents = _rebuild(Contents, tree, arrays)
    return contents


def _flatten(value: Any, name: str, arrays: _Stored) -> Any:
    """JSON for `value`, with names in place of arrays. Equal arrays are kept once."""
    if isinstance(value, np.ndarray):
        content = value.dtype, value.shape, xxh3_128_digest(value.tobytes())
        return arrays.setdefault(content, (name, _narrowed(value)))[0]
    if isinstance(value, Vocabulary):
        return _flatten(value.to_array(), name, arrays)
    if is_dataclass(value):
        value = {member.name: getattr(value, member.name) for member in fields(value)}
    if isinstance(value, dict):
        return {key: _flatten(item, f"{name}.{key}", arrays) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_flatten(item, f"{name}.{index}", arrays) for index, item in enumerate(value)]
    return value


def _narrowed(array: NDArray[Any]) -> NDArray[Any]:
    """Indices in 16 bits if they fit, which saves megabytes and costs a millisecond to undo."""
    for kind in (np.int16, np.uint16) if array.dtype == np.int32 else ():
        if np.array_equal(array, array.astype(kind)):
            return array.astype(kind)
    return array


def _rebuild(kind: Any, tree: Any, arrays: Arrays) -> Any:
    """The inverse of `_flatten`, which checks each value against its field's type."""
    origin, parameters = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if tree is None else _rebuild(parameters[0], tree, arrays)
    if origin is np.ndarray:
        array = arrays[tree]
        is_flat = array.ndim == 1 or (array.ndim == 2 and tree.endswith(".codes"))
        dtype = get_args(parameters[1])[0]
        require(is_flat and np.can_cast(array.dtype, dtype), f"{tree} has the wrong type")
        return array.astype(dtype, copy=False)
    if kind is Vocabulary:
        return Vocabulary.from_array(arrays[tree])
    if isinstance(kind, type) and is_dataclass(kind):
        stored = [member for member in fields(kind) if member.name in tree]  # Others have defaults.
        return kind(**{f.name: _rebuild(f.type, tree[f.name], arrays) for f in stored})
    if origin is dict:
        return {key: _rebuild(parameters[1], item, arrays) for key, item in dict(tree).items()}
    if origin is tuple:
        return tuple(_rebuild(parameters[0], item, arrays) for item in tree)
    require(isinstance(tree, int | float if kind is float else kind), f"{tree!r} is out of place")
    return tree
